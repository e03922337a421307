"""A made-up class for `autograde demo`, and made-up marks for its written answers."""

import random
from pathlib import Path

from autograde.build import notebook
from autograde.build.made_up import ANSWERS, made_up
from autograde.course import files
from autograde.course.files import CourseError
from autograde.judge import catalog
from autograde.lms import Student
from autograde.lms.made_up import canvas_class
from autograde.lms.table import read_table

SIZE = 30
LESSON = "07_batch_norm"
MARKER = "made-up"  # the folder that holds the download, and shows that a course is the demo's
SETTINGS = f"""# A made-up course's policy. `autograde release` writes one that explains each key.
time_zone = "UTC"
late_penalty = 10

[limits]
seconds = 2

[assignments.{LESSON}]
deadline = "2027-02-01 23:59"
"""


def write_class(root: Path) -> tuple[Path, Path]:
    """Return a Canvas-style zip and its gradebook."""
    if root.is_dir() and any(root.iterdir()) and not (root / MARKER).is_dir():
        raise CourseError(f"{root} is in use, and the demo would add made-up students to it.")
    sheet, rng = catalog.sheet(LESSON), random.Random(0)
    blank, name = notebook.notebook(sheet), f"{LESSON}.ipynb"
    solved = notebook.notebook(sheet, "solved")
    books = [solved, blank] + [
        notebook.answered(blank, made_up(LESSON, rng, rng.uniform(0.35, 1)))
        for _ in range(SIZE - 2)
    ]
    # Some of the accidents of a real class.
    first, *_, last = sheet.points
    books[2] = notebook.answered(
        books[2], {last: f"def {last}(*args):\n    while True:\n        pass"}
    )
    books[3] = notebook.answered(
        books[3], {first: f"def {first}(x, gamma, beta, eps)\n    return x"}
    )
    bare = [cell | {"id": f"c{i}", "metadata": {}} for i, cell in enumerate(books[4]["cells"])]
    books[4] |= {"metadata": {}, "cells": bare}
    books[5] |= {"cells": [*books[5]["cells"], *(c for c in blank["cells"] if c["id"] == first)]}
    uploads = [{name: notebook.dumps(book).encode()} for book in books]
    uploads[4] = {"Untitled (2).ipynb": uploads[4][name]}
    uploads[6] = {"first try.ipynb": uploads[6][name][:2000]} | uploads[6]
    uploads[7] = {name: uploads[7][name][:2000]}
    students = [Student(str(1001 + i), f"Made-up student {i + 1:02}") for i in range(SIZE)]
    maximum = sum((sheet.points | sheet.questions).values())
    work = dict(zip(students, uploads, strict=True))
    paths = canvas_class(root / MARKER, work, assignment=LESSON, maximum=maximum, late={"1009"})
    if not (root / "course.toml").exists():
        files.write(root / "course.toml", SETTINGS)
    return paths


def fill_in(root: Path) -> None:
    """Mark as a TA would, in the sheets, and leave the last answer of each for later."""
    for id, points in catalog.sheet(LESSON).questions.items():
        path = root / "marking" / f"{LESSON}-{id}.csv"
        table = read_table(path, ["answer", "mark", "comment"])
        answer, mark, comment = (
            table.header.find(name)[0] for name in ("answer", "mark", "comment")
        )
        for row in table.rows[:-1]:
            vague = row[answer] in ANSWERS
            table.put(row, mark, f"{points / 4 if vague else points:g}")
            table.put(row, comment, "A made-up comment: say why." if vague else "")
        table.write(path)
