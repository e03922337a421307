"""A made-up class for `autograde demo`, and made-up marks for its written answers."""

import random
from pathlib import Path

from autograde import atomic
from autograde.build import notebook
from autograde.build.made_up import ANSWERS, made_up
from autograde.course.course import Course
from autograde.course.files import CourseError
from autograde.course.opening import is_course, require_vacant
from autograde.course.people import value_of
from autograde.course.rows import Attempt
from autograde.judge.catalog import INSTALLED
from autograde.lms import Student
from autograde.lms.made_up import canvas_class
from autograde.lms.names import squashed
from autograde.lms.table.reading import read_table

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


STUDENTS = [Student(str(1001 + i), f"Made-up student {i + 1:02}") for i in range(SIZE)]


def claim(root: Path) -> None:
    """Mark a folder that can become a course as the demo's."""
    if is_course(root) and not (root / MARKER).is_dir():
        raise CourseError(f"{root} is in use, and the demo would add made-up students to it.")
    if not is_course(root):
        require_vacant(root)
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        (root / MARKER).mkdir(exist_ok=True)


def _require_made_up(course: Course) -> None:
    """The demo grades without confinement and enters marks, so it must meet no real work."""
    names = {student.id: squashed(student.name) for student in STUDENTS}
    for attempt in course.record.all(Attempt):
        student = value_of(attempt.entry)
        if attempt.by_staff or attempt.origin.get("name", names.get(student)) != names.get(
            student, 0
        ):
            raise CourseError(
                f"{course.folder.root} holds work that the demo did not make up, such as "
                f"{student}'s. Give the demo a new folder, with --course."
            )


def write_class(course: Course) -> tuple[Path, Path]:
    """Return a Canvas-style zip and its gradebook."""
    _require_made_up(course)
    edition, rng = course.editions[LESSON], random.Random(0)
    blank, solved, name = edition.notebook(), edition.notebook("solved"), f"{LESSON}.ipynb"
    books = [solved, blank] + [
        notebook.answered(blank, made_up(course.materials, LESSON, rng, rng.uniform(0.35, 1)))
        for _ in range(SIZE - 2)
    ]
    # Some of the accidents of a real class.
    first, *_, last = (item.id for item in edition.of_kind("function"))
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
    work, it = dict(zip(STUDENTS, uploads, strict=True)), course.assignment_of(LESSON)
    folder = course.folder.root / MARKER
    return canvas_class(folder, work, assignment=it.name, maximum=it.maximum, late={"1009"})


def fill_in(root: Path) -> list[Path]:
    """Mark as a TA would what has no mark yet, and leave the last answer of each for later."""
    paths = {
        root / "marking" / f"{LESSON}-{id}.csv": points
        for id, points in INSTALLED.sheet(LESSON).questions.items()
    }
    for path in filter(Path.exists, paths):
        table = read_table(path, ["answer", "mark", "comment"])
        answer, mark, comment = (table.header.find(n)[0] for n in ("answer", "mark", "comment"))
        for row in (row for row in table.rows[:-1] if not row[mark] and not row[comment]):
            vague = row[answer] in ANSWERS
            table.put(row, mark, f"{paths[path] / (4 if vague else 1):g}")
            table.put(row, comment, "A made-up comment: say why." if vague else "")
        atomic.write(path, table.saved())
    return list(filter(Path.exists, paths))
