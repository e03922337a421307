"""Brightspace: a folder for each upload, the grade import file, and feedback files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from autograde.lms.claims import Claim, Level, Named, Sorting, has_work, of_upload
from autograde.lms.export_job import ExportJob
from autograde.lms.filling import GradeFile, Index, check_maximum, choose_column, fill, pair_up
from autograde.lms.names import words
from autograde.lms.records import Mark, PlatformError, Student
from autograde.lms.table.reading import Row, read_table
from autograde.lms.times import parse_time

UPLOAD = re.compile(
    r"(?P<folder>(?P<user>[0-9]+)-(?P<assignment>[0-9]+) - (?P<name>.+?) ?- "
    r"(?P<day>(?:(?!- ).)*?\d{4}(?:(?!- ).)*?)\s(?P<hour>\d\d?)(?:[_:.h]| h )?(?P<minute>\d\d)"
    r"(?P<half>\s?[AaPp]\.? ?[Mm]\.??)?)(?: ?- (?P<file>.+)|(?P<ending>(?:\.\w+)+))?"
)
GRADE_COLUMN = re.compile(r"(?P<title>.*?)\s*Points Grade\s*(<.*>)?", re.IGNORECASE | re.DOTALL)


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    found = level.matches(UPLOAD)
    if not found:
        return None
    others = level.items.keys() - found - {"index.html"}
    sorting.leave(level, others, "its name has no Brightspace user id")
    uploads = defaultdict(list)
    for match in found.values():
        uploads[match["user"], match["assignment"]].append(match)
    return [claim for matches in uploads.values() for claim in _attempts(level, matches, sorting)]


def _time(upload: re.Match[str]) -> datetime | None:
    with suppress(ValueError):
        return parse_time(upload.expand(r"\g<day> \g<hour>:\g<minute>\g<half>"))
    return None


def _attempts(level: Level, uploads: list[re.Match[str]], sorting: Sorting) -> list[Claim]:
    if len({upload["folder"] for upload in uploads}) > 1 and not all(map(_time, uploads)):
        odd = next(upload["folder"] for upload in uploads if not _time(upload))
        raise PlatformError(f"the date in {odd!r} cannot be read, so the last upload is not known")
    uploads.sort(key=lambda upload: _time(upload) or datetime.min)
    ends = {_time(upload): end for end, upload in enumerate(uploads, 1)}
    return [_claim(level, uploads[:end], sorting) for end in ends.values()]


def _claim(level: Level, uploads: list[re.Match[str]], sorting: Sorting) -> Claim:
    """An upload may hold only some of the files, so each file is taken from its last upload."""
    latest: dict[str, Named] = {}
    counted, times = [], list(map(_time, uploads))
    for upload in uploads:
        known_as = upload["file"] or (f"upload{upload['ending']}" if upload["ending"] else "")
        files = of_upload(level.files(upload.string, known_as), times.index(_time(upload)))
        for name, entry in files:
            latest.pop(name, None)
            latest[name] = name, entry
        if has_work(files):
            counted.append(upload)
    last = (counted or uploads)[-1]
    claim = Claim((Student(last["user"], last["name"]),), list(latest.values()))
    claim.origin = {"assignment": last["assignment"], "folder": uploads[-1]["folder"]}
    claim.origin["name"], claim.serial = (
        last["name"],
        int(f"{times[-1] or datetime.min:%Y%m%d%H%M}"),
    )
    if all(map(_time, uploads)):
        claim.submitted = sorting.in_zone(_time(last))
    else:
        claim.notes.append("The upload's date cannot be read, so its time is not known.")
    if older := [
        name
        for name, entry in claim.files
        if entry.is_work and not entry.parts[0].startswith(last["folder"])
    ]:
        claim.notes.append(f"Kept from an earlier upload: {', '.join(older)}.")
    return claim


def write(job: ExportJob) -> None:
    if job.template:
        _fill_grades(job, job.template)
    else:
        job.write_totals()
        job.report("", "Brightspace's zip lacks the ids for grades: give its export as --template.")
    job.write_pages((mark, mark.origin["folder"]) for mark in job.graded("brightspace"))


def _fill_grades(job: ExportJob, template: Path) -> None:
    table = read_table(template, [("OrgDefinedId", "Username")])
    names, username = table.header.find("First Name", "Last Name"), table.column("Username")
    if len(names) != 2 and job.graded("brightspace"):
        raise PlatformError(
            f"{table.name} needs the First Name and Last Name columns, which are all that it "
            "shares with Brightspace's zip: export it again with them."
        )
    columns = enumerate(map(GRADE_COLUMN.fullmatch, table.header))
    grade = choose_column(job, table, {c: found["title"] for c, found in columns if found})
    maximum = re.search(r"MaxPoints: *([\d.,]+)", table.header[grade], re.IGNORECASE)
    check_maximum(job, table, maximum[1] if maximum else "")
    keys = table.header.find("OrgDefinedId", "Username", "Email")
    sheet = GradeFile(
        table, table.rows, names + keys[:1], grade, table.decimal_mark(grade), ids=keys
    )
    by_key, by_name = Index(table.rows, *keys), defaultdict(list)
    for row in table.rows:
        name = " ".join(row[column] for column in names)
        for spelling in {words(name), words(f"{row[username]} {name}")} - {()}:
            by_name[spelling].append(row)

    def find(mark: Mark) -> Sequence[Row]:
        if mark.origin.get("platform") == "brightspace":
            return by_name.get(words(mark.student.name), [])
        return by_key.student(mark, job)

    pairs = pair_up(job, sheet, find)
    for mark, _ in pairs:
        if (mark.total or 0) > job.maximum:
            job.report(mark.student.id, 'For extra credit to count, tick "Can Exceed" on the item.')
    fill(job, sheet, pairs)
