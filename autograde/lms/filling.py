"""What filling in any platform's grade file involves: the column, the rows and the cells."""

import html
import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from autograde.lms.export_job import ExportJob
from autograde.lms.names import plain_id, squashed
from autograde.lms.records import Mark, PlatformError
from autograde.lms.table.cells import format_number, from_text, parse_number, readings
from autograde.lms.table.reading import Row, Table

Pair = tuple[Mark, Row]
Finder = Callable[[Mark], Sequence[Row]]
# Their ids are database keys, which could equal another student's number anywhere else.
PRIVATE_IDS = ("canvas", "moodle", "brightspace", "another")
# What platforms show where there is no grade yet.
NO_GRADE = ("", "needsgrading", "needsmarking", "inprogress")
EXCUSED = ("ex", "na", "exempt")
FRESH_HOURS = 24
ROUNDED = re.compile(r"\d[.,]\d+[eE]\+?\d+")


class Index:
    """A table's rows by the ids in some of its columns, whatever a spreadsheet did to those."""

    def __init__(self, rows: Iterable[Row], *columns: int | None) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(list)
        self._zeroless: dict[str, list[Row]] = defaultdict(list)
        keyed = [(row, [plain_id(row[column]).casefold() for column in columns]) for row in rows]
        # A column in which some id still begins with 0 has lost none.
        kept = {i for _, keys in keyed for i, key in enumerate(keys) if re.fullmatch(r"0\d+", key)}
        for row, keys in keyed:
            for key in set(keys) - {""}:
                self._rows[key].append(row)
            for key in {key for i, key in enumerate(keys) if key.isdigit() and i not in kept}:
                self._zeroless[key].append(row)

    def __getitem__(self, key: str) -> list[Row]:
        return self._rows.get(key.casefold()) or self._zeroless.get(key.lstrip("0"), [])

    def student(self, mark: Mark, job: ExportJob) -> list[Row]:
        """Find a student by an id that the institution gave them, or else by email."""
        private, id = mark.origin.get("platform") in PRIVATE_IDS, mark.student.id
        by_id = [] if private else self[id] or self[id.removeprefix(job.slug)]
        return by_id or self[mark.student.email]


@dataclass
class GradeFile:
    """A template's student rows, with the columns that say who they are and take their marks."""

    table: Table
    rows: list[Row]
    who: Sequence[int | None]
    grade: int
    decimal_mark: str
    comment: int | None = None
    ids: Sequence[int] = ()  # the columns by which the platform knows a row

    def label(self, row: Row) -> str:
        return " ".join(filter(None, (row[column] for column in self.who)))


def choose_column(job: ExportJob, table: Table, titles: Mapping[int, str]) -> int:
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


def check_maximum(job: ExportJob, table: Table, cell: str) -> None:
    """Marks out of one maximum go into a column out of another only if they are scaled to it."""
    if any(math.isclose(theirs, job.maximum, abs_tol=0.005) for theirs in readings(cell)):
        return
    if not cell and not job.scale:
        job.report("", f"The template has no maximum: check that it is {job.maximum:g}.")
        return
    if len(found := readings(cell)) != 1 or found[0] <= 0:
        raise PlatformError(f"{table.name} has no clear maximum in points: it says {cell!r}.")
    if not job.scale:
        raise PlatformError(
            f"{job.assignment} is marked out of {job.maximum:g} but its column in {table.name} is "
            f"out of {found[0]:g}: add --scale to convert the marks, or change the maximum there."
        )
    job.factor = found[0] / job.maximum
    job.report("", f"The marks were scaled from {job.maximum:g} points to {found[0]:g}.")


def pair_up(job: ExportJob, sheet: GradeFile, find: Finder) -> list[Pair]:
    """Match marks with rows one to one, and report every mark and row that is left over."""
    found = [(mark, find(mark)) for mark in job.marks]
    claimants = defaultdict(list)
    for mark, rows in found:
        for row in rows:
            claimants[row.line].append(mark.student.id)
    cells = (row[column] for row in sheet.rows for column in sheet.ids)
    rounded = next((cell for cell in cells if ROUNDED.fullmatch(plain_id(cell))), None)
    lost = f", as a spreadsheet has rounded its ids ({rounded}): download it again" * bool(rounded)
    pairs = []
    for mark, rows in found:
        if not rows:
            job.report_mark(mark, "no row of the template matches" + lost)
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


def _require_fresh(job: ExportJob) -> None:
    """A gradebook's other cells go back as they are, and would undo what was entered since."""
    assert job.template
    hours = (time.time() - job.template.stat().st_mtime) / 3600
    if hours > FRESH_HOURS:
        raise PlatformError(
            f"{job.template.name} is {hours:.0f} hours old, and uploading it would undo the grades "
            "that were entered since. Download it again."
        )


def fill(job: ExportJob, sheet: GradeFile, pairs: Sequence[Pair]) -> None:
    """Write the totals and comments that there are, and save the sheet."""
    table = sheet.table
    for mark, row in pairs:
        if mark.total is not None and _put_grade(job, sheet, mark, row):
            _put_comment(job, sheet, mark, row)
    _mend_ids(sheet, pairs)
    if table.above:
        job.report("", f"Delete the lines above the header (line {table.header.line}) to upload.")
    job.add_file("grades", table.suffix, table.saved())


def _mend_ids(sheet: GradeFile, pairs: Sequence[Pair]) -> None:
    """The platform would not know its own ids as a spreadsheet has left them."""
    ours = {row.line: mark.student.id for mark, row in pairs}
    for row, column in product(sheet.rows, sheet.ids):
        id, full = plain_id(row[column]), ours.get(row.line, "")
        id = full if id.isdigit() and id == full.lstrip("0") else id
        if id != row[column].removeprefix("#"):
            sheet.table.put(row, column, "#" * row[column].startswith("#") + id)


def _put_grade(job: ExportJob, sheet: GradeFile, mark: Mark, row: Row) -> bool:
    """Whether the cell now holds our total."""
    assert mark.total is not None
    id, old, theirs = mark.student.id, row[sheet.grade], None
    total = round(mark.total * job.factor, 2)
    with suppress(ValueError):
        theirs = parse_number(old)
    if squashed(old) in EXCUSED:
        job.report_mark(mark, f"the template says {old}, which was kept")
        return False
    ours = theirs is not None and job.sent.recognises(id, theirs)
    if theirs == total:
        return True
    new = format_number(total, sheet.decimal_mark)
    if squashed(old) not in NO_GRADE:
        if not ours and not job.overwrite:
            cause = f"the platform has {old}, which no export wrote; --overwrite replaces it"
            job.report_mark(mark, cause)
            return False
        job.report(id, f"{new} replaces the template's {old}.")
    sheet.table.put(row, sheet.grade, new)
    job.sent.add(id, total)
    return True


def _put_comment(job: ExportJob, sheet: GradeFile, mark: Mark, row: Row) -> None:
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
