"""Made-up downloads and grade templates, laid out as each platform lays them out.

A download's maker takes the path of the zip to write and a list of `Person`; a template's maker
takes the path of the table. Each returns its path. `MAKERS` pairs them by platform.
"""

import csv
import io
import re
import tarfile
import zipfile
from dataclasses import dataclass, field
from datetime import datetime

import openpyxl


@dataclass
class Person:
    """`id` is the platform's own number. `when` is the clock time, which is UTC on Gradescope."""

    id: str
    first: str
    last: str
    files: dict[str, bytes] = field(default_factory=dict)
    when: datetime = datetime(2026, 3, 2, 21, 5)
    late: bool = False
    group: str = ""
    status: str = "Submitted for grading"  # in Moodle's worksheet

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def username(self):
        return f"u_{self.id}"

    @property
    def sid(self):
        return f"00{self.id}"

    @property
    def email(self):
        return f"{self.username}@example.edu"

    def id_on(self, platform):
        """The id that `read_download` gives this person."""
        return {"blackboard": self.username, "gradescope": self.sid}.get(platform, self.id)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarball(files, method="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{method}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def as_workbook(path):
    """The table, as a spreadsheet opens it and saves it: whatever looks like a number is one."""
    book = openpyxl.Workbook()
    book.create_sheet("Notes", 0).append(["Not the table"])
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.reader(file):
            book["Sheet"].append([float(c) if re.fullmatch(r"[\d.]+", c) else c for c in row])
    book.save(path.with_suffix(".xlsx"))
    return path.with_suffix(".xlsx")


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def write_table(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def _uploads(people):
    return [(p, name, content) for p in people for name, content in p.files.items()]


def _clock(when):
    return f"{when.hour % 12 or 12}:{when:%M}", "AM" if when.hour < 12 else "PM"


def canvas_zip(path, people, first=9930001):
    """Canvas counts its attachments upwards, here from `first`."""
    files = {}
    for attachment, (p, name, content) in enumerate(_uploads(people), first):
        owner = re.sub(r"\W", "", p.group or p.last + p.first).lower() + "_LATE" * p.late
        files[f"{owner}_{p.id}_{attachment}_{name}"] = content
    return write_zip(path, files)


def canvas_template(path, people, assignment="MLP 1", maximum=20, **saved):
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*header, "Quiz (55020)", f"{assignment} (55021)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "5.00", f"{maximum:.2f}", "(read only)"],
    ]
    for p in people:
        rows.append([f"{p.last}, {p.first}", p.id, p.sid, p.username, "A", "4.50", "", "90.00"])
    return write_table(path, rows, **saved)


def moodle_zip(path, people, after_plugin="/"):
    """`after_plugin` is "/" from Moodle 4.1, "_/" from 3.1, and "_" without folders."""
    groups = list(dict.fromkeys(p.group for p in people if p.group))
    files = {}
    for p, name, content in _uploads(people):
        owner = f"{p.group}_{31 + groups.index(p.group)}" if p.group else f"{p.name}_{p.id}"
        files[f"{owner}_assignsubmission_file{after_plugin}{name}"] = content
    return write_zip(path, files)


def moodle_template(path, people, assignment="MLP 1", maximum=20, **saved):
    """The grading worksheet, which is also the roster. It does not name its assignment."""
    header = ["Identifier", "Full name", "Email address", "Status", "Group", "Grade"]
    header += ["Maximum Grade", "Grade can be changed", "Last modified (submission)"]
    rows = [[*header, "Last modified (grade)", "Feedback comments"]]
    for p in people:
        when = f"{p.when:%A, %B} {p.when.day}, {p.when.year}, {' '.join(_clock(p.when))}"
        when, status = (when, p.status) if p.files or p.group else ("-", "No submission")
        who = [f"Participant {p.id}", p.name, p.email, status, p.group]
        rows.append([*who, "", f"{maximum:.2f}", "Yes", when, "-", ""])
    if not any(p.group for p in people):
        rows = [row[:4] + row[5:] for row in rows]
    return write_table(path, rows, **{"encoding": "utf-8-sig", "lineterminator": "\n", **saved})


def blackboard_zip(path, people, assignment="MLP_1", zone="EST"):
    """List a person again, with another time, for a second attempt."""
    files = {}
    for p in (p for p in people if p.files):
        stem = f"{assignment}_{p.username}_attempt_{p.when:%Y-%m-%d-%H-%M-%S}"
        clock, half = _clock(p.when)
        receipt = (
            f"Name: {p.name} ({p.username})\nAssignment: {assignment}\nDate Submitted: "
            f"{p.when:%A, %B} {p.when.day}, {p.when.year} {clock}:{p.when:%S} {half} {zone}\n"
            "Current Grade: Needs Grading\n\nSubmission Field:\nNone.\n\n"
            "Comments:\nName: Someone Else (other)\n\nFiles:\n"
        )
        for name, content in p.files.items():
            saved = f"{stem}_{name.replace(' ', '20')}"
            receipt += f"\tOriginal filename: {name}\n\tFilename: {saved}\n\n"
            files[saved] = content
        files[f"{stem}.txt"] = receipt.encode()
    return write_zip(path, files)


def blackboard_template(path, people, assignment="MLP 1", maximum=20, **saved):
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    header += [f"{assignment} [Total Pts: {maximum:g} Score] |880412"]
    rows = [[*header, "Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]]
    for p in people:
        grade = "Needs Grading" if p.files else ""
        rows.append([p.last, p.first, p.username, p.sid, "", "Yes", grade, "", "", "", ""])
    return write_table(path, rows, **{"quoting": csv.QUOTE_ALL, **saved})


def brightspace_zip(path, people):
    """List a person again, with another time, for a second upload."""
    files = {"index.html": b"<html></html>"}
    for p, name, content in _uploads(people):
        time = " ".join(_clock(p.when)).replace(":", "")
        when = f"{p.when:%b} {p.when.day}, {p.when.year} {time}"
        files[f"{p.id}-66120 - {p.name} - {when}/{name}"] = content
    return write_zip(path, files)


def brightspace_template(path, people, assignment="MLP 1", maximum=20, **saved):
    column = f"{assignment} Points Grade <Numeric MaxPoints:{maximum:g}>"
    rows = [
        ["OrgDefinedId", "Username", "Last Name", "First Name", column, "End-of-Line Indicator"]
    ]
    rows += [[f"#{p.sid}", f"#{p.username}", p.last, p.first, "", "#"] for p in people]
    return write_table(path, rows, **saved)


def gradescope_zip(path, people):
    files, metadata = {}, "---\n"
    for number, p in enumerate((p for p in people if p.files), 5510001):
        metadata += f"submission_{number}:\n  :submitters:\n"
        for member in [m for m in people if m.group == p.group] if p.group else [p]:
            metadata += f"  - :name: {member.name}\n    :sid: {member.sid}\n"
            metadata += f"    :email: {member.email}\n"
        metadata += f"  :created_at: {p.when:%Y-%m-%d %H:%M:%S}.000000000 Z\n  :score: 0.0\n"
        files |= {f"submission_{number}/{name}": content for name, content in p.files.items()}
    files["submission_metadata.yml"] = metadata.encode()
    return write_zip(path, {f"assignment_77_export/{n}": data for n, data in files.items()})


def nbgrader_folder(path, people, assignment="mlp1"):
    """Write `path/submitted` and return that."""
    files = {}
    for p, name, content in _uploads(people):
        files[f"{p.id}/{assignment}/{name}"] = content
        files[f"{p.id}/{assignment}/timestamp.txt"] = f"{p.when:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    return write_folder(path / "submitted", files)


MAKERS = {
    "canvas": (canvas_zip, canvas_template),
    "moodle": (moodle_zip, moodle_template),
    "blackboard": (blackboard_zip, blackboard_template),
    "brightspace": (brightspace_zip, brightspace_template),
    "gradescope": (gradescope_zip, None),
}


def exported_totals(platform, path):
    """Read an exported grade file with the csv module: {Person.id: total, or None if unmarked}."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    key, grade = {
        "canvas": ("ID", r".* \(55021\)"),
        "moodle": ("Identifier", "Grade"),
        "blackboard": ("Student ID", r".*\|880412"),
        "brightspace": ("OrgDefinedId", ".* Points Grade.*"),
        "gradescope": ("id", "total"),
    }[platform]
    [column] = [c for c, heading in enumerate(header) if re.fullmatch(grade, heading)]
    cells = {re.sub(r"^(Participant |#?00)", "", r[header.index(key)]): r[column] for r in rows}
    return {id: None if c in ("", "Needs Grading") else float(c) for id, c in cells.items() if id}
