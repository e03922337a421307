"""What filling in any platform's grade file involves: the column, the rows and the cells."""

import html
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from .cells import format_number, from_text, parse_number
from .job import Job
from .names import squashed
from .records import Mark, PlatformError
from .table import Row, Table

Pair = tuple[Mark, Row]
Finder = Callable[[Mark], Sequence[Row]]
# Their ids are database keys, which could equal another student's number anywhere else.
PRIVATE_IDS = ("canvas", "moodle", "brightspace")
# What platforms show where there is no grade yet.
NO_GRADE = ("", "needsgrading", "needsmarking", "inprogress")
EXCUSED = ("ex", "na", "exempt")
FRESH_HOURS = 24


class Index:
    """A table's rows by the text in some of its columns, ignoring Brightspace's leading #."""

    def __init__(self, rows: Iterable[Row], *columns: int | None) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            for key in {row[column].removeprefix("#").casefold() for column in columns} - {""}:
                self._rows[key].append(row)

    def __getitem__(self, key: str) -> list[Row]:
        return self._rows.get(key.casefold(), [])

    def student(self, mark: Mark) -> list[Row]:
        """Find a student by an id that the institution gave them, or else by email."""
        private = mark.origin.get("platform") in PRIVATE_IDS
        return ([] if private else self[mark.student.id]) or self[mark.student.email]


@dataclass
class Sheet:
    """A template's student rows, with the columns that say who they are and take their marks."""

    table: Table
    rows: list[Row]
    who: Sequence[int | None]
    grade: int
    decimal_mark: str
    comment: int | None = None

    def label(self, row: Row) -> str:
        return " ".join(filter(None, (row[column] for column in self.who)))


def choose_column(job: Job, table: Table, titles: Mapping[int, str]) -> int:
    """Choose among a gradebook's columns, given the title of each that takes a mark."""
    _require_fresh(job)
    wanted = squashed(job.column or job.assignment)
    found = [c for c in titles if table.header[c] == job.column] or [
        c for c, title in titles.items() if wanted in (squashed(title), squashed(table.header[c]))
    ]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(repr(table.header[c]) for c in found or titles) or "it has none"
    raise PlatformError(
        f"{table.name} has {'several columns' if found else 'no column'} for "
        f"{job.column or job.assignment!r}. Name one of its grade columns with --column: {choices}."
    )


def check_maximum(job: Job, table: Table, cell: str) -> None:
    """Refuse to put marks out of one maximum into a column out of another."""
    try:
        theirs = parse_number(cell)
    except ValueError as error:
        raise PlatformError(f"{table.name} does not take points: its maximum {error}.") from error
    if theirs is None:
        job.report("", f"The template has no maximum: check that it is {job.maximum:g}.")
    elif not math.isclose(theirs, job.maximum, abs_tol=0.005):
        raise PlatformError(
            f"{job.assignment} is marked out of {job.maximum:g} but its column in {table.name} is "
            f"out of {theirs:g}: change the total in course.toml, or the maximum on the platform."
        )


def pair_up(job: Job, sheet: Sheet, find: Finder) -> list[Pair]:
    """Match marks with rows one to one, and report every mark and row that is left over."""
    found = [(mark, find(mark)) for mark in job.marks]
    claimants = defaultdict(list)
    for mark, rows in found:
        for row in rows:
            claimants[row.line].append(mark.student.id)
    pairs = []
    for mark, rows in found:
        if not rows:
            job.report_mark(mark, "no row of the template matches" + _zeros_hint(mark))
        elif len(rows) > 1:
            lines = ", ".join(str(row.line) for row in rows)
            job.report_mark(mark, f"ambiguous, as lines {lines} of the template all match")
        elif len(ids := claimants[rows[0].line]) > 1:
            job.report_mark(mark, f"ambiguous, as {', '.join(ids)} all match line {rows[0].line}")
        else:
            pairs.append((mark, rows[0]))
    if rest := [sheet.label(row) for row in sheet.rows if row.line not in claimants]:
        job.report("", f"Rows with no hand-in, left as they were: {'; '.join(rest)}.")
    return pairs


def _require_fresh(job: Job) -> None:
    """A gradebook's other cells go back as they are, and would undo what was entered since."""
    assert job.template
    hours = (time.time() - job.template.stat().st_mtime) / 3600
    if hours > FRESH_HOURS:
        raise PlatformError(
            f"{job.template.name} is {hours:.0f} hours old, and uploading it would undo the grades "
            "that were entered since. Download it again."
        )


def fill(job: Job, sheet: Sheet, pairs: Iterable[Pair]) -> None:
    """Write the totals and comments that there are, and save the sheet."""
    table = sheet.table
    for mark, row in pairs:
        if mark.total is not None and _put_grade(job, sheet, mark, row):
            _put_comment(job, sheet, mark, row)
    if table.above:
        job.report("", f"Delete the lines above the header (line {table.header.line}) to upload.")
    job.add_file("grades", job.template.suffix if job.template else ".csv", table.saved())


def _put_grade(job: Job, sheet: Sheet, mark: Mark, row: Row) -> bool:
    """Whether the cell now holds our total."""
    assert mark.total is not None
    id, old, theirs = mark.student.id, row[sheet.grade], None
    with suppress(ValueError):
        theirs = parse_number(old)
    if squashed(old) in EXCUSED:
        job.report_mark(mark, f"the template says {old}, which was kept")
        return False
    ours = theirs is not None and job.sent.recognises(id, theirs)
    if theirs == round(mark.total, 2):
        return True
    new = format_number(mark.total, sheet.decimal_mark)
    if squashed(old) not in NO_GRADE:
        if not ours and not job.overwrite:
            cause = f"the platform has {old}, which no export wrote; --overwrite replaces it"
            job.report_mark(mark, cause)
            return False
        job.report(id, f"{new} replaces the template's {old}.")
    sheet.table.put(row, sheet.grade, new)
    job.sent.add(id, mark.total)
    return True


def _put_comment(job: Job, sheet: Sheet, mark: Mark, row: Row) -> None:
    """An uploaded comment replaces the stored one, so one that a person has touched stays."""
    if sheet.comment is None or not mark.comment:
        return
    id, old = mark.student.id, from_text(row[sheet.comment])
    new = html.escape(f"{job.assignment}: {mark.comment}", quote=False)
    if old in ("", new) or job.sent.recognises(id, old) or job.overwrite:
        sheet.table.put(row, sheet.comment, new)
        job.sent.add(id, new)
    else:
        job.report(id, "The comment already in the template was kept.")


def _zeros_hint(mark: Mark) -> str:
    return " (has a spreadsheet dropped the leading zeros?)" * mark.student.id.startswith("0")
