"""Canvas: a flat zip named by user id, the gradebook CSV, and re-uploaded submissions."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograde.lms.claims import Claim, Level, Sorting, of_upload
from autograde.lms.export_job import ExportJob
from autograde.lms.filling import GradeFile, Index, check_maximum, choose_column, fill, pair_up
from autograde.lms.names import plain_id, squashed
from autograde.lms.platforms.canvas_feedback import replies
from autograde.lms.platforms.canvas_names import UPLOAD, Attachment, uploads
from autograde.lms.records import Mark, PlatformError, Student
from autograde.lms.table.cells import as_csv, format_number
from autograde.lms.table.reading import Row, read_table

ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    found = level.matches(UPLOAD)
    if not found:
        return None
    students = defaultdict(list)
    for upload in sorted(uploads(found.values(), _users(sorting)), key=lambda u: u.attachment):
        students[upload.user].append(upload)
    if not _plausible(list(students.values())):
        return None
    for user, own in students.items():
        if len(names := sorted({upload.name for upload in own})) > 1:
            raise PlatformError(f"Canvas's user {user} has two names, {names[0]} and {names[1]}")
    sorting.leave(level, level.items.keys() - found, "its name has no Canvas user id")
    sorting.note("Canvas gives no time of submission, only a LATE flag.")
    sorting.note("Canvas lists a group's work under one member only: list groups in course.toml.")
    return [_claim(level, own) for own in students.values()]


def _users(sorting: Sorting) -> set[str]:
    if not sorting.roster:
        return set()
    table = read_table(sorting.roster, ["ID", "Section"])
    id = table.column("ID")
    return {plain_id(row[id]) for row in table.rows}


def _plausible(students: list[list[Attachment]]) -> bool:
    """`ann_2026_03_hw` and `hw_1_2_ann` fit the pattern too, and a class would become one user."""
    names = sum(len({upload.name for upload in own}) for own in students)
    files = {(u.user, u.attachment, u.file) for own in students for u in own}
    return 2 * len(students) > names and 2 * len({file[:2] for file in files}) > len(files)


def _claim(level: Level, own: list[Attachment]) -> Claim:
    last = own[-1]
    claim = Claim(
        (Student(last.user, last.name),), late_flag=last.late, serial=int(last.attachment)
    )
    claim.origin = {"uploads": {}, "name": last.name, "anonymous": last.user.startswith("anon_")}
    repeats: Counter[str] = Counter()
    for upload in own:  # Canvas numbers a file whose name it has had before
        first_name = re.sub(r"-\d+(?=\.\w+$)", "", upload.file)
        claim.files += of_upload(level.files(upload.item, upload.file), repeats[first_name])
        repeats[first_name] += 1
    return claim


def write(job: ExportJob) -> None:
    if any(mark.origin.get("anonymous") for mark in job.graded("canvas")):
        job.report("", "Canvas imports nothing for anonymous work: enter the totals by hand.")
        job.write_totals()
        return
    if job.template:
        _fill_gradebook(job, job.template)
    else:
        _write_gradebook(job)
    job.write_feedback({k: v for mark in job.graded("canvas") for k, v in replies(mark).items()})


def _fill_gradebook(job: ExportJob, template: Path) -> None:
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
    logins = table.header.find("SIS User ID", "SIS Login ID", "Integration ID")
    ids = [*table.header.find("ID"), *logins]
    sheet = GradeFile(table, rows, names, grade, table.decimal_mark(grade), ids=ids)
    by_id, by_login = Index(rows, id), Index(rows, *logins)

    def find(mark: Mark) -> Sequence[Row]:
        if mark.origin.get("platform") == "canvas":
            return by_id[mark.student.id]
        return by_login.student(mark, job)

    pairs = pair_up(job, sheet, find)
    for mark, row in pairs:
        name = mark.student.name if mark.origin.get("platform") == "canvas" else ""
        if name and names and sorted(_plain(name)) != sorted(_plain(sheet.label(row))):
            cause = f"The files of {sheet.label(row)} are named {name!r}"
            job.report(mark.student.id, f"{cause}: if that is a group, list it in course.toml.")
    if table.separator not in ",;" or table.encoding != "utf_8":
        job.report("", "Canvas needs UTF-8 with commas or semicolons: save the grades that way.")
    fill(job, sheet, pairs)


def _plain(name: str) -> str:
    return "".join(filter(str.isascii, squashed(name)))


def _write_gradebook(job: ExportJob) -> None:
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
