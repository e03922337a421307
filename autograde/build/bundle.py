"""What students are handed beside their notebooks, as a folder, a zip or one cell."""

import base64
import io
import zipfile
from dataclasses import replace

from autograde.build import code, materials, notebook
from autograde.build.requirements import requirements
from autograde.judge import catalog, key
from autograde.judge.key import Sheet
from autograde.judge.mistake import Function

Files = dict[str, bytes]  # by path, with forward slashes

PACKAGE = catalog.LESSONS.parent
SUPPORT_CELL = """\
# @title Support code: run this cell, and leave it as it is { display-mode: "form" }
import base64, io, sys, tempfile, zipfile

sys.path.insert(0, tempfile.mkdtemp(prefix="mlp-course-"))
zipfile.ZipFile(io.BytesIO(base64.b64decode("%s"))).extractall(sys.path[0])"""


def revealed(sheets: list[Sheet]) -> list[Function]:
    """The references of earlier assignments that these lessons cannot do without."""
    own = {sheet.lesson for sheet in sheets}
    return code.with_helpers(
        materials.references(home)[name]
        for sheet in sheets
        for name, home in sheet.earlier.items()
        if home not in own
    )


def support(sheets: list[Sheet], earlier_checks: bool = True) -> Files:
    """With the checks of earlier assignments, a notebook can tell that the student's own
    functions from those pass, and use them."""
    engine = [*PACKAGE.glob("judge/*.py"), *PACKAGE.glob("lab/**/*.py")]
    paths = [PACKAGE / "__init__.py", catalog.LESSONS / "__init__.py", *engine]
    homes = {home for sheet in sheets for home in sheet.earlier.values()} if earlier_checks else ()
    shipped = {home: replace(catalog.sheet(home), hints={}) for home in homes}
    files: Files = {}
    for lesson, sheet in (shipped | {sheet.lesson: sheet for sheet in sheets}).items():
        paths += materials.public_modules(lesson)
        stored = f"autograde/lessons/{catalog.folder(lesson).name}/{catalog.STORED}"
        files[stored] = key.dumps(replace(sheet, answers={})).encode()
    files |= {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    library = {"__init__": '"""References from earlier assignments."""\n'}
    for module, source in (library | code.library(revealed(sheets))).items():
        files[f"solutions/{module}.py"] = source.encode()
    return files


def handout(sheets: list[Sheet], edition: notebook.Edition) -> Files:
    books = {f"{s.lesson}.ipynb": notebook.dumps(notebook.notebook(s, edition)) for s in sheets}
    needed = requirements([sheet.lesson for sheet in sheets])
    texts = books | {"requirements.txt": "".join(f"{line}\n" for line in needed)}
    return {name: text.encode() for name, text in texts.items()} | support(sheets)


def zipped(files: Files, folder: str = "") -> bytes:
    """The same files give the same bytes. One that starts with `#!` can be run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(folder + name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def single_file(sheet: Sheet, assignment: list[Sheet]) -> str:
    """For Colab, which forgets uploads: the notebook carries its support code in one cell."""
    so_far = [other for other in assignment if other.lesson <= sheet.lesson]
    files = support(so_far, earlier_checks=False)
    source = SUPPORT_CELL % base64.b64encode(zipped(files)).decode("ascii")
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    cell = notebook.cell("code", "support", source) | {"metadata": hidden}
    book = notebook.notebook(sheet)
    opening, *rest = book["cells"]
    return notebook.dumps(book | {"cells": [opening, cell, *rest]})
