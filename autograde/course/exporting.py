"""`autograde export`: totals and feedback, handed to a platform's writer."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from autograde import atomic, lms
from autograde.course import files
from autograde.course.course import Course
from autograde.course.files import CourseError
from autograde.course.results import Record, records
from autograde.course.views import publish
from autograde.course.worksheet_times import take_times
from autograde.report.notebooks import for_student
from autograde.report.overview import Overview
from autograde.report.standing import Standing

HANDED_IN_AGAIN = "Moodle has newer work than was graded: download it, and grade with --roster"


@dataclass(frozen=True)
class ExportOptions:
    platform: str
    assignment: str | None = None
    template: Path | None = None
    column: str | None = None
    overwrite: bool = False
    scale: bool = False


@dataclass(frozen=True)
class Upload:
    files: list[Path]
    problems: list[lms.Problem]
    steps: tuple[str, ...]
    deadlines: list[str]


def export(course: Course, options: ExportOptions) -> dict[str, Upload]:
    """By assignment. People's marks are read afresh, and penalties worked out afresh."""
    platform, only = options.platform, options.assignment
    if platform not in lms.PLATFORMS:
        raise CourseError(f"Cannot export to {platform!r}: choose from {', '.join(lms.PLATFORMS)}.")
    graded = sorted({record.assignment for record in records(course.folder)})
    names = [course.named(only).name] if only else graded
    if not graded or not set(names) <= set(graded):
        raise CourseError(f"Nothing has been graded{f' for {only}' if only else ''} yet.")
    if len(names) > 1 and (options.template or options.column):
        raise CourseError(f"Say which grades to fill in: --assignment {' or '.join(graded)}.")
    for name in names:
        _require_unedited(course, name, options)
    marks: dict[str, list[lms.Mark]] = {name: [] for name in names}
    warnings: dict[str, list[lms.Problem]] = {name: [] for name in names}
    newer: set[str] = set()
    if platform == "moodle" and options.template:
        newer, notes = take_times(course, course.named(names[0]), options.template)
        warnings[names[0]] += [lms.Problem("", note) for note in notes]
    with tempfile.TemporaryDirectory() as scratch:

        def collect(record: Record, standing: Standing) -> None:
            if record.assignment in marks:
                folder = Path(scratch, record.assignment, record.folder)
                books = _notebooks(standing, folder) if platform == "canvas" else ()
                mark = _mark(course, record, standing, books)
                withheld = HANDED_IN_AGAIN if record.student in newer else mark.withheld
                marks[record.assignment].append(replace(mark, withheld=withheld))
                warnings[record.assignment] += [
                    lms.Problem(record.student, text) for text in standing.warnings
                ]

        overviews = [each for each in publish(course, collect) if each.assignment in names]
        return {
            each.assignment: _upload(
                course, each, marks[each.assignment], warnings[each.assignment], options
            )
            for each in overviews
        }


def _folder(course: Course, name: str, options: ExportOptions) -> Path:
    return course.folder.root / "export" / name / options.platform


def _require_unedited(course: Course, name: str, options: ExportOptions) -> None:
    """Neither a new file without the edits nor an old one with them would be right to upload."""
    out, template = _folder(course, name, options), options.template
    if template and template.resolve().parent == out and template.name.startswith(f"{name}-"):
        raise CourseError(f"Export would overwrite its template, {template}: move that first.")
    for path in course.outputs.written_in(out):
        if course.outputs.is_edited(path):
            raise CourseError(
                f"{path} has been changed since it was exported, and a new export would erase "
                "that. Move it or delete it, then export again."
            )


def _upload(
    course: Course,
    overview: Overview,
    marks: list[lms.Mark],
    warnings: list[lms.Problem],
    options: ExportOptions,
) -> Upload:
    name = overview.assignment
    record = course.folder.hidden / "exported" / f"{name}.json"
    sent = lms.Sent(files.read_json(record)["sent"] if record.exists() else {})
    made = lms.export(
        options.platform,
        marks,
        assignment=name,
        maximum=course.assignments[name].maximum,
        template=options.template,
        column=options.column,
        sent=sent,
        overwrite=options.overwrite,
        scale=options.scale,
    )
    files.write_json(record, {"sent": sent.values})
    out = _folder(course, name, options)
    paths = [out / file for file in made.files]
    for path, content in zip(paths, made.files.values(), strict=True):
        course.outputs.put(path, content)
    # An earlier export's file would be uploaded beside marks that it no longer agrees with.
    for path in {*course.outputs.written_in(out), out / f"{name}-feedback.zip"} - {*paths}:
        course.outputs.remove(path)
    return Upload(paths, [*made.problems, *warnings], made.steps, overview.deadlines)


def _notebooks(standing: Standing, folder: Path) -> tuple[tuple[str, Path], ...]:
    parts = [part for part in standing.parts if part.file]
    for part in parts:
        atomic.write(folder / f"{part.lesson}.ipynb", for_student(standing, part))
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
        extra=sum(item.extra for item in standing.items),
    )
