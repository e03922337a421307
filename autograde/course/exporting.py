"""`autograde export`: totals and feedback, handed to a platform's writer."""

import tempfile
from pathlib import Path

from autograde import lms
from autograde.course import files
from autograde.course.files import CourseError
from autograde.course.opening import Course
from autograde.course.publishing import publish
from autograde.course.results import Record, records
from autograde.report.notebooks import for_student
from autograde.report.standing import Standing


def export(
    course: Course, platform: str, only: str | None, template: Path | None, column: str | None
) -> dict[str, lms.Exported]:
    """By assignment. People's marks are read afresh, and penalties worked out afresh."""
    if platform not in lms.PLATFORMS:
        raise CourseError(f"Cannot export to {platform!r}: choose from {', '.join(lms.PLATFORMS)}.")
    graded = sorted({record.assignment for record in records(course.folder)})
    names = [course.named(only).name] if only else graded
    if not graded or not set(names) <= set(graded):
        raise CourseError(f"Nothing has been graded{f' for {only}' if only else ''} yet.")
    if len(names) > 1 and (template or column):
        raise CourseError(f"Say which grades to fill in: --assignment {' or '.join(graded)}.")
    marks: dict[str, list[lms.Mark]] = {name: [] for name in names}
    warnings: dict[str, list[lms.Problem]] = {name: [] for name in names}
    with tempfile.TemporaryDirectory() as scratch:

        def collect(record: Record, standing: Standing) -> None:
            if record.assignment in marks:
                folder = Path(scratch, record.assignment, record.folder)
                books = _notebooks(standing, folder) if platform == "canvas" else ()
                marks[record.assignment].append(_mark(course, record, standing, books))
                warnings[record.assignment] += [
                    lms.Problem(record.student, text) for text in standing.warnings
                ]

        publish(course, collect)
        done = {}
        for name in names:
            out = course.folder.root / "export" / name / platform
            maximum = course.assignments[name].maximum
            made = lms.export(
                platform,
                marks[name],
                assignment=name,
                maximum=maximum,
                out=out,
                template=template,
                column=column,
            )
            done[name] = lms.Exported(made.files, (*made.problems, *warnings[name]))
    return done


def _notebooks(standing: Standing, folder: Path) -> tuple[tuple[str, Path], ...]:
    parts = [part for part in standing.parts if part.file]
    for part in parts:
        files.write(folder / f"{part.lesson}.ipynb", for_student(standing, part))
    return tuple((part.file, folder / f"{part.lesson}.ipynb") for part in parts)


def _mark(
    course: Course, record: Record, standing: Standing, books: tuple[tuple[str, Path], ...]
) -> lms.Mark:
    return lms.Mark(
        student=lms.Student(record.student, record.name, record.email),
        origin=record.origin,
        total=standing.total,
        withheld=standing.withheld,
        comment=standing.in_brief,
        page=course.folder.feedback(record.folder, record.assignment),
        notebooks=books,
    )
