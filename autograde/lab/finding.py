"""A lesson's notebooks in a folder, found by what they hold, whatever they are called."""

import glob
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from autograde.judge.catalog import INSTALLED
from autograde.lab.outline import starters
from autograde.submission.cells import Document, Unreadable
from autograde.submission.choosing import SPARE
from autograde.submission.given import is_given
from autograde.submission.identify import BEGIN
from autograde.submission.read.files import read_cells
from autograde.submission.slicer import Program

GLANCE = 2**20  # bytes at each end of a file, where its set-up cell and its metadata are


def notebooks_of(lesson: str, folder: Path) -> list[Path]:
    """Those directly in the folder that can be read, the likeliest to be the work first."""
    found = {path: each for path, each in _files(lesson, folder) if isinstance(each, Document)}
    if len(found) < 2:
        return list(found)
    return sorted(found, key=lambda path: _merit(lesson, path, found[path]), reverse=True)


def damaged(lesson: str, folder: Path) -> dict[Path, str]:
    """The files that seem to be this lesson's and cannot be read, each with the cause."""
    return {p: each.cause for p, each in _files(lesson, folder) if isinstance(each, Unreadable)}


def _files(lesson: str, folder: Path) -> Iterator[tuple[Path, Document | Unreadable]]:
    exercises = _exercises(lesson)
    for name in sorted(glob.glob("*.ipynb", root_dir=folder)):
        path = folder / name
        if not os.path.isfile(path):
            continue
        ends = _ends(path)
        begun = re.findall(r"""lab\.begin\(\s*\\?["'](\w+)""", ends)
        tagged = re.findall(r'"lesson":\s*"(\w+)"', ends)
        if lesson not in name and not _is_marked(lesson, begun + tagged, exercises, ends):
            continue  # and so is never read in full
        try:
            document = read_cells(path)
        except Unreadable as error:
            if lesson in (begun or tagged or [lesson]):
                yield path, error
            continue
        code = "\n".join(cell.source for cell in document.cells if cell.kind == "code")
        named = BEGIN.findall(code) or tagged or [lesson] * (lesson in name)
        if _is_marked(lesson, named, exercises, code):
            yield path, document


def _is_marked(lesson: str, named: list[str], exercises: Collection[str], text: str) -> bool:
    """It names the lesson or, if it names none, has most of that lesson's checks."""
    if named:
        return lesson in named
    checked = set(re.findall(r"""check\(\\?["'](\w+)""", text))
    return 2 * len(checked.intersection(exercises)) > len(exercises)


def _ends(path: Path) -> str:
    data = b""
    with suppress(OSError), path.open("rb") as file:
        data = file.read(GLANCE)
        file.seek(max(file.tell(), file.seek(0, os.SEEK_END) - GLANCE))
        data += file.read(GLANCE)
    return data.replace(b"\0", b"").decode("latin-1")  # without its zeros, UTF-16 reads as ASCII


def _exercises(lesson: str) -> Collection[str]:
    return INSTALLED.lesson(lesson).exercises if lesson in INSTALLED.lesson_names() else ()


def _merit(lesson: str, path: Path, document: Document) -> tuple[float, ...]:
    """For the grader's reasons, in its order. Of files without an answer, the usual name wins."""
    given = [cell.source for cell in document.cells if is_given(cell)]
    given += starters(INSTALLED.sheet(lesson)) if _exercises(lesson) else []
    program = Program(document.cells, _exercises(lesson), given)
    answers = sum(map(program.defines, program.exercises))
    unwritten = sum(cell.source.strip() == "YOUR ANSWER HERE" for cell in document.cells)
    saved = 0.0
    with suppress(OSError):
        saved = path.stat().st_mtime * bool(answers)
    return answers, -unwritten, not SPARE.search(path.stem.lower()), saved, path.stem == lesson
