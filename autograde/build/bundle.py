"""What students are handed beside their notebooks, as a folder, a zip or one cell."""

import base64
import io
import zipfile
from collections.abc import Collection
from dataclasses import replace

from autograde.build import code, materials, notebook
from autograde.build.requirements import requirements
from autograde.judge import answer_key, catalog
from autograde.judge.answer_key import Sheet
from autograde.judge.authoring.exercise import module_of
from autograde.judge.authoring.mistake import Function

Files = dict[str, bytes]  # by path, with forward slashes

PACKAGE = catalog.LESSONS.parent
FOR_STUDENTS = ("judge", "lab", "submission")
SUPPORT_CELL = """\
# @title Support code: run this cell, and leave it as it is { display-mode: "form" }
import base64, io, sys, tempfile, zipfile

sys.path.insert(0, tempfile.mkdtemp(prefix="mlp-course-"))
zipfile.ZipFile(io.BytesIO(base64.b64decode("%s"))).extractall(sys.path[0])"""


def revealed(sheets: list[Sheet], given_away: Collection[str]) -> list[Function]:
    """The references that these lessons build on and may have: those of the lessons that are
    `given_away`, unless they call one of another lesson."""
    modules = {f"solutions.{module_of(lesson)}" for lesson in given_away}
    wanted = (
        materials.references(home)[name]
        for sheet in _with_earlier(sheets)
        for name, home in sheet.earlier.items()
    )
    families = (code.with_helpers([function]) for function in wanted)
    free = (family for family in families if {f.__module__ for f in family} <= modules)
    return list(dict.fromkeys(function for family in free for function in family))


def _with_earlier(sheets: list[Sheet]) -> list[Sheet]:
    """These, and without their hints all the lessons that they build on, directly or not."""
    found = list(sheets)
    for sheet in found:
        homes = set(sheet.earlier.values()) - {each.lesson for each in found}
        found += [replace(catalog.sheet(home), hints={}) for home in sorted(homes)]
    return found


def support(sheets: list[Sheet], given_away: Collection[str]) -> Files:
    """With the checks of earlier lessons, a notebook can tell that the student's own functions
    from those pass, and use them."""
    engine = [path for name in FOR_STUDENTS for path in (PACKAGE / name).rglob("*.py")]
    paths = [PACKAGE / "__init__.py", catalog.LESSONS / "__init__.py", *engine]
    files: Files = {}
    for sheet in _with_earlier(sheets):
        paths += materials.public_modules(sheet.lesson)
        stored = f"autograde/lessons/{catalog.folder(sheet.lesson).name}/{catalog.STORED}"
        files[stored] = answer_key.dumps(replace(sheet, answers={})).encode()
    files |= {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    library = {"__init__": '"""Answers of assignments that are closed."""\n'}
    for module, source in (library | code.library(revealed(sheets, given_away))).items():
        files[f"solutions/{module}.py"] = source.encode()
    return files


def beside(sheets: list[Sheet], given_away: Collection[str]) -> Files:
    """All of an assignment's folder but its notebooks."""
    needed = "".join(f"{line}\n" for line in requirements([sheet.lesson for sheet in sheets]))
    return {"requirements.txt": needed.encode()} | support(sheets, given_away)


def handout(sheets: list[Sheet], given_away: Collection[str]) -> Files:
    books = {f"{s.lesson}.ipynb": notebook.dumps(notebook.notebook(s)).encode() for s in sheets}
    return books | beside(sheets, given_away)


def zipped(files: Files, folder: str = "") -> bytes:
    """The same files give the same bytes. One that starts with `#!` can be run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(folder + name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def single_file(sheet: Sheet, given_away: Collection[str]) -> str:
    """For Colab, which forgets uploads: the notebook carries its support code in one cell."""
    files = support([sheet], given_away)
    source = SUPPORT_CELL % base64.b64encode(zipped(files)).decode("ascii")
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    cell = notebook.cell("code", "support", source) | {"metadata": hidden}
    book = notebook.notebook(sheet)
    opening, *rest = book["cells"]
    return notebook.dumps(book | {"cells": [opening, cell, *rest]})
