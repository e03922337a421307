"""Moodle: folders named by participant or group, the grading worksheet, and feedback files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .filling import Index, Sheet, check_maximum, fill, pair_up
from .job import Job
from .moodle_worksheet import Worksheet
from .records import Mark, PlatformError, Student
from .sorting import Claim, Level, Sorting
from .table import Row
from .times import parse_time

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
        # Before Moodle 4.1, which dropped the last underscore, no folder had a group's number.
        origin = {"name": name, "number": number, "participant": bool(number and match["old"])}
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
    times = []
    for text in sorted({worksheet.cell(row, "submitted") for row in rows}):
        try:
            times.append(parse_time(text))
        except ValueError as error:
            claim.notes.append(f"The worksheet's time {text!r} was not used: {error}.")
    claim.submitted = sorting.in_zone(max(times, default=None))


def write(job: Job) -> None:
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
    sheet = Sheet(table, worksheet.rows, who, grade, mark_in_use, columns["comment"])
    by_number = Index(worksheet.rows, columns["number"], columns["email"])
    job.marks = list(_with_group_members(job.marks, worksheet))

    def find(mark: Mark) -> Sequence[Row]:
        if mark.origin.get("platform") != "moodle":
            return by_number.student(mark)
        return worksheet.participants.get(mark.student.id, []) if mark.origin["participant"] else []

    pairs = pair_up(job, sheet, find)
    for mark, row in pairs:
        if worksheet.is_locked(row):
            job.report_mark(mark, "Moodle says that this grade cannot be changed")
    if table.separator != "," or table.encoding != "utf_8":
        job.report("", "The worksheet is not UTF-8 with commas: say so on Moodle's upload form.")
    pairs = [(mark, row) for mark, row in pairs if not worksheet.is_locked(row)]
    fill(job, sheet, pairs)
    job.write_pages((mark, _folder(worksheet.student(row))) for mark, row in pairs)


def _with_group_members(marks: list[Mark], worksheet: Worksheet) -> Iterator[Mark]:
    """Find out whose the work is that was graded without the worksheet."""
    known = {mark.student.id for mark in marks if mark.origin.get("participant")}
    for mark in marks:
        origin, rows = mark.origin, []
        if origin.get("platform") == "moodle" and not origin["participant"]:
            rows = worksheet.owners(origin["number"], origin["name"])
        if not rows:
            yield mark
        for student in dict.fromkeys(map(worksheet.student, rows)):
            # A member who was graded again with the worksheet has a mark of their own.
            if student.id not in known:
                yield replace(mark, student=student, origin=origin | {"participant": True})


def _write_without_worksheet(job: Job) -> None:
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
