"""Canvas: a flat zip named by user id, the gradebook CSV, and re-uploaded submissions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from .canvas_feedback import replies
from .cells import as_csv, format_number
from .filling import Index, Sheet, check_maximum, choose_column, fill, pair_up
from .job import Job
from .names import squashed
from .records import Mark, PlatformError, Student
from .sorting import Claim, Level, Sorting
from .table import Row, read_table

UPLOAD = re.compile(
    r"(?:(?P<anonymous>(?:LATE_)?anon_[A-Za-z0-9]{5})|(?P<name>[^\s.A-Z-]*?)(?:_LATE|_late)?"
    r"_(?P<user>[0-9]+))_(?:(?P<attachment>[0-9]+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
LATE = re.compile(r"^LATE_|_(LATE|late)_[0-9]+$")
ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    found = level.matches(UPLOAD)
    uploads = defaultdict(list)
    for match in sorted(found.values(), key=lambda match: int(match["attachment"] or 0)):
        uploads[match["user"] or match["anonymous"].removeprefix("LATE_")].append(match)
    if not found or not _plausible(list(uploads.values())):
        return None
    sorting.leave(level, level.items.keys() - found, "its name has no Canvas user id")
    sorting.note("Canvas gives no time of submission, only a LATE flag.")
    sorting.note("Canvas lists a group's work under one member only: enter the others' marks.")
    return [_claim(level, id, matches) for id, matches in uploads.items()]


def _plausible(students: list[list[re.Match[str]]]) -> bool:
    """`ann_2026_03_hw` and `hw_1_2_ann` fit the pattern too, and a class would become one user."""
    names = sum(len({match["name"] for match in own}) for own in students)
    files = {(m["user"], m["attachment"], m["file"]) for own in students for m in own}
    return 2 * len(students) > names and 2 * len({file[:2] for file in files}) > len(files)


def _claim(level: Level, id: str, uploads: list[re.Match[str]]) -> Claim:
    claim = Claim((Student(id, uploads[-1]["name"] or ""),))
    claim.origin = {"uploads": {}, "anonymous": not uploads[-1]["user"]}
    for match in uploads:
        claim.files += level.files(match.string, match["file"] or match["typed"])
    last = uploads[-1]
    claim.late_flag = bool(LATE.search(last.string[: max(last.end("user"), last.end("anonymous"))]))
    return claim


def write(job: Job) -> None:
    if any(mark.origin.get("anonymous") for mark in job.graded("canvas")):
        job.report("", "Canvas imports nothing for anonymous work: enter the totals by hand.")
        job.write_totals()
        return
    if job.template:
        _fill_gradebook(job, job.template)
    else:
        _write_gradebook(job)
    job.write_feedback({k: v for mark in job.graded("canvas") for k, v in replies(mark).items()})


def _fill_gradebook(job: Job, template: Path) -> None:
    table = read_table(template, ["ID", "Section"])
    id, names = table.column("ID"), table.header.find("Student", "LastName", "FirstName")
    points = next((row for row in table.rows if "pointspossible" in map(squashed, row)), None)
    titles = {
        column: found[1]
        for column, heading in enumerate(table.header)
        if (found := ASSIGNMENT.fullmatch(heading))
        and not (points and squashed(points[column]) == "readonly")
    }
    if not titles:
        raise PlatformError(f"{table.name} has no assignment column, such as 'MLP 1 (55021)'.")
    grade = choose_column(job, table, titles)
    check_maximum(job, table, points[grade] if points else "")
    rows = [row for row in table.rows if row[id]]
    sheet = Sheet(table, rows, names, grade, table.decimal_mark(grade))
    by_id = Index(rows, id)
    by_login = Index(rows, *table.header.find("SIS User ID", "SIS Login ID", "Integration ID"))

    def find(mark: Mark) -> Sequence[Row]:
        if mark.origin.get("platform") == "canvas":
            return by_id[mark.student.id]
        return by_login.student(mark)

    pairs = pair_up(job, sheet, find)
    for mark, row in pairs:
        name = mark.student.name if mark.origin.get("platform") == "canvas" else ""
        if name and names and sorted(_plain(name)) != sorted(_plain(sheet.label(row))):
            cause = f"The files of {sheet.label(row)} are named {name!r}"
            job.report(mark.student.id, f"{cause}: if that is a group, enter the others' marks.")
    if table.separator not in ",;" or table.encoding != "utf_8":
        job.report("", "Canvas needs UTF-8 with commas or semicolons: save the grades that way.")
    fill(job, sheet, pairs)


def _plain(name: str) -> str:
    return "".join(filter(str.isascii, squashed(name)))


def _write_gradebook(job: Job) -> None:
    """Rows without a total are left out: a blank would clear a score that Canvas holds."""
    graded, title = job.graded("canvas"), job.column or job.assignment
    if len(graded) < sum(mark.total is not None for mark in job.marks) or not graded:
        job.report("", "Work that did not come from Canvas needs its gradebook as --template.")
        job.write_totals()
    if graded:
        rows = [[m.student.name, m.student.id, "", format_number(m.total or 0)] for m in graded]
        header = ["Student", "ID", "Section", title]
        job.add_file("grades", ".csv", as_csv([header, *rows], bom=False))
        for mark in graded:
            job.sent.add(mark.student.id, mark.total or 0)
        job.report("", f"No template: check that Canvas has {title!r}, out of {job.maximum:g}.")
