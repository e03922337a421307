"""Blackboard Learn: a flat zip of attempts with receipts, and the Grade Center's offline file."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone

from autograde.lms.archive.entries import read_text
from autograde.lms.claims import Claim, Level, Named, Sorting
from autograde.lms.export_job import ExportJob
from autograde.lms.filling import GradeFile, Index, check_maximum, choose_column, fill, pair_up
from autograde.lms.records import MB, Mark, PlatformError, Student
from autograde.lms.table.reading import Row, read_table
from autograde.lms.times import parse_time

UPLOAD = re.compile(
    # The word in front of the time is "attempt", in the course's language.
    r"(?P<owner>.+?_.+?)_[^\W\d_]+_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
NAME_LINE = re.compile(r"[^:]*: *(?P<name>.*?) *\((?P<user>[^()]+)\)\s*")
FILE_LINES = re.compile(r"^\t[^:\n]*: (.+?)\r?\n\t[^:\n]*: (.+?)\r?$", re.MULTILINE)
RECEIPT_TIME = re.compile(r"(?P<time>.*?)(?:\s+(?P<zone>[A-Z]{2,4}T|UTC))?")
GRADE_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<points>[^][]*)\])?\s*\|\d+", re.DOTALL)


@dataclass
class _Attempt:
    receipt: str = ""
    files: dict[str, str] = field(default_factory=dict)


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    found = level.matches(UPLOAD)
    if not found:
        return None
    sorting.leave(level, level.items.keys() - found, "its name has no Blackboard username")
    owners: dict[str, dict[str, _Attempt]] = defaultdict(lambda: defaultdict(_Attempt))
    for item, match in found.items():
        attempt = owners[match["owner"]][match["stamp"]]
        if match["file"]:
            attempt.files[item] = match["file"]
        else:
            with suppress(PlatformError):  # The student is then noted as having no receipt.
                attempt.receipt = read_text(level.items[item][0], 10 * MB)
    students = {owner: _student(owner, attempts) for owner, attempts in owners.items()}
    titles = {owner.removesuffix(student.id) for owner, student in students.items() if student}
    titles = titles or {os.path.commonprefix(list(owners)).rpartition("_")[0] + "_"}
    claims = []
    for owner, attempts in owners.items():
        student, notes = students[owner], []
        if student is None:
            title = max((title for title in titles if owner.startswith(title)), key=len, default="")
            student = Student(owner.removeprefix(title))
            notes.append("No receipt gives a username, so the id is from the file's name.")
        for stamp, attempt in attempts.items():
            claim = Claim((student,), _files(level, attempt), notes=[*notes])
            claim.origin["assignment"] = owner.removesuffix(student.id).removesuffix("_")
            claim.serial = int(stamp.replace("-", ""))
            try:
                claim.submitted = _time(stamp, attempt.receipt, sorting)
            except ValueError as error:
                claim.notes.append(f"The time of submission was not used: {error}.")
            claims.append(claim)
    return claims


def _student(owner: str, attempts: dict[str, _Attempt]) -> Student | None:
    """Only a receipt's first lines are trusted: further down, students write what they like."""
    for attempt in attempts.values():
        found = NAME_LINE.fullmatch(attempt.receipt.partition("\n")[0])
        if found and owner.endswith("_" + found["user"]):
            return Student(found["user"], found["name"])
    return None


def _files(level: Level, attempt: _Attempt) -> list[Named]:
    originals = {saved: original for original, saved in FILE_LINES.findall(attempt.receipt)}
    names = [(item, originals.get(item, name)) for item, name in attempt.files.items()]
    return [file for item, name in names for file in level.files(item, name)]


def _time(stamp: str, receipt: str, sorting: Sorting) -> datetime | None:
    time, zone = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S"), ""
    for line in receipt.splitlines()[2:3]:
        # Its zone holds for the time in the name too, should its date be unreadable.
        found = RECEIPT_TIME.fullmatch(line.partition(":")[2].strip())
        zone = found["zone"] or "" if found else ""
        with suppress(ValueError):
            time = parse_time(found["time"]) if found else time
    if zone in ("GMT", "UTC"):
        return time.replace(tzinfo=timezone.utc)
    local = sorting.in_zone(time)
    if local is None or not re.fullmatch(r"[A-Z]{2,4}T", zone):
        return local
    # The abbreviation also settles the hour that comes twice when the clocks go back.
    for reading in (local, local.replace(fold=1)):
        if reading.tzname() == zone or not str(reading.tzname()).isalpha():
            return reading
    raise ValueError(f"the receipt says {zone} but the course's time zone is {local.tzname()}")


def write(job: ExportJob) -> None:
    if job.template is None:
        job.write_totals()
        job.report("", "Blackboard needs its own column ids: give its download as --template.")
        return
    table = read_table(job.template, ["Username"])
    columns = {c: m for c, name in enumerate(table.header) if (m := GRADE_COLUMN.fullmatch(name))}
    # Running totals, which Blackboard works out itself, are out of "up to" so many points.
    titles = {c: m["title"] for c, m in columns.items() if "up to" not in m.string.lower()}
    grade = choose_column(job, table, titles)
    points = columns[grade]["points"] or ""
    if re.search("percent|letter|complete", points, re.IGNORECASE):
        raise PlatformError(f"{table.name} shows [{points}]: set the column to display a score.")
    check_maximum(job, table, "".join(re.findall(r"\d(?:[\d.,\s]*\d)?", points)[:1]))
    own = range(grade + 1, min((c for c in columns if c > grade), default=len(table.header.raw)))
    comment = next((c for c in table.header.find("Feedback to Learner") if c in own), None)
    who = table.header.find("First Name", "Last Name", "Username")
    ids = table.header.find("Username", "Student ID")
    sheet = GradeFile(table, table.rows, who, grade, table.decimal_mark(grade), comment, ids)
    by_username, by_any = Index(table.rows, table.column("Username")), Index(table.rows, *ids)

    def find(mark: Mark) -> list[Row]:
        own = mark.origin.get("platform") == "blackboard"
        return (by_username if own else by_any).student(mark, job)

    pairs = pair_up(job, sheet, find)
    for column in (c for c in table.header.find("Feedback Format") if c in own):
        for mark, row in pairs:
            if mark.comment and mark.total is not None and not row[column]:
                table.put(row, column, "SMART_TEXT")
    if comment is None and any(mark.comment for mark in job.marks):
        job.report("", "No comments were written: download this column alone, with its comments.")
    fill(job, sheet, pairs)
