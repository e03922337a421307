"""Moodle: folders named by participant or group, the grading worksheet, and feedback files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from autograde.lms.claims import Claim, Level, Sorting
from autograde.lms.export_job import ExportJob
from autograde.lms.filling import GradeFile, Index, check_maximum, fill, pair_up
from autograde.lms.platforms.moodle_worksheet import Worksheet
from autograde.lms.records import Mark, PlatformError, Student
from autograde.lms.table.reading import Row, Table
from autograde.lms.times import parse_time

UPLOAD = re.compile(
    r"(?P<name>.*?)_(?:(?P<number>[0-9]+)_|_)?assignsubmission_[a-z]+(?P<old>_(?P<file>.*))?"
)


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    found = level.matches(UPLOAD)
    if not found:
        return None
    sorting.leave(level, level.items.keys() - found, "its name has no Moodle participant id")
    claims: dict[tuple[str, str], Claim] = {}
    for item, match in found.items():
        name, number = match["name"], match["number"] or ""
        # The number may be a group's, except in the folders of 3.1 to 4.0, which end in `_`.
        participant = bool(number and match["old"] == "_")
        origin = {"name": name, "number": number, "participant": participant}
        blank = Claim((Student(number or name, name),), origin=origin)
        claims.setdefault((number, name), blank).files += level.files(item, match["file"] or "")
    if sorting.roster is None:
        sorting.note("Moodle's times and group members are in its worksheet, which was not given.")
        return list(claims.values())
    worksheet = Worksheet(sorting.roster)
    owners = {key: worksheet.owners(*key) for key in claims}
    if not any(owners.values()):
        raise PlatformError(f"{sorting.roster.name} lists none of its students.")
    for key, claim in claims.items():
        _complete(claim, owners[key], worksheet, sorting)
    return list(claims.values())


def _complete(claim: Claim, rows: list[Row], worksheet: Worksheet, sorting: Sorting) -> None:
    if not rows:
        claim.notes.append("Not in the worksheet, so the time of submission is unknown.")
        return
    claim.students = tuple(dict.fromkeys(map(worksheet.student, rows)))
    claim.origin["participant"] = True
    claim.submitted = submitted(worksheet, rows, sorting, claim.notes)


def submitted(
    worksheet: Worksheet, rows: list[Row], sorting: Sorting, notes: list[str]
) -> datetime | None:
    times = []
    for text in sorted({worksheet.cell(row, "submitted") for row in rows}):
        try:
            times.append(sorting.in_zone(parse_time(text)))
        except ValueError as error:
            notes.append(f"The worksheet's time {text!r} was not used: {error}.")
    return max(filter(None, times), default=None)


def write(job: ExportJob) -> None:
    if job.template is None:
        _write_without_worksheet(job)
        return
    worksheet = Worksheet(job.template)
    table, columns = worksheet.table, worksheet.columns
    grade = columns["grade"]
    if grade is None or columns["scale"] is not None:
        raise PlatformError(f"{table.name} is graded on a scale: set the assignment to points.")
    for maximum in sorted({worksheet.cell(row, "maximum") for row in worksheet.rows}):
        check_maximum(job, table, maximum)
    mark_in_use = table.decimal_mark(columns["maximum"], grade)
    who = [columns["name"] if columns["name"] is not None else columns["id"]]
    ids = [] if columns["number"] is None else [columns["number"]]
    sheet = GradeFile(table, worksheet.rows, who, grade, mark_in_use, columns["comment"], ids)
    by_number = Index(worksheet.rows, columns["number"], columns["email"])
    job.marks = [_capped(job, mark) for mark in job.marks]

    def find(mark: Mark) -> Sequence[Row]:
        if mark.origin.get("platform") != "moodle":
            return by_number.student(mark, job)
        return worksheet.participants.get(mark.student.id, []) if mark.origin["participant"] else []

    pairs = pair_up(job, sheet, find)
    for mark, row in pairs:
        if worksheet.is_locked(row):
            job.report_mark(mark, "Moodle says that this grade cannot be changed")
    pairs = [(mark, row) for mark, row in pairs if not worksheet.is_locked(row)]
    for row in (row for mark, row in pairs if mark.total is not None):
        # Moodle skips a row that is older than its grade, and reads this date only in English.
        with suppress(ValueError):
            time = parse_time(worksheet.cell(row, "graded"))
            table.put(row, columns["graded"] or 0, f"{time:%Y-%m-%d %H:%M}")
    fill(job, sheet, pairs)
    job.write_pages((mark, _folder(worksheet.student(row))) for mark, row in pairs)
    job.steps = _steps(job, table)


def _steps(job: ExportJob, table: Table) -> list[str]:
    grades, *feedback = job.files
    form = ""
    if table.separator != "," or table.encoding != "utf_8":
        encoding = table.encoding.replace("cp", "windows-").replace("_", "-").upper()
        form = f" There, set the encoding to {encoding} and the separator to {table.separator!r}."
    first = f"Choose Upload grading worksheet, and give it {grades}.{form}"
    then = (
        "Only then choose Upload multiple feedback files, and give it {}. If that went up first, "
        "Moodle skips the worksheet as out of date: download the worksheet and export again."
    )
    return [first, *map(then.format, feedback)]


def _capped(job: ExportJob, mark: Mark) -> Mark:
    """Moodle would skip the row."""
    if mark.total is None or mark.total <= job.maximum:
        return mark
    job.report(
        mark.student.id,
        f"A Moodle assignment takes no more than its maximum, so {mark.total:g} went in as full "
        "marks. Enter the extra credit in the gradebook.",
    )
    return replace(mark, total=job.maximum)


def _write_without_worksheet(job: ExportJob) -> None:
    job.write_totals()
    graded = job.graded("moodle")
    sure = [mark for mark in graded if mark.origin["participant"]]
    job.write_pages((mark, _folder(mark.student)) for mark in sure)
    job.report("", "Moodle takes grades only in its grading worksheet: give that as --template.")
    if len(sure) < len(graded):
        job.report("", "Feedback needs the worksheet too, to tell a group's id from a student's.")


def _folder(student: Student) -> str:
    # Moodle splits at underscores, and skips names that start with a dot or a tilde.
    name = student.name.replace("_", " ").lstrip(".~ ") or "Participant"
    return f"{name}_{student.id}_assignsubmission_file_"
