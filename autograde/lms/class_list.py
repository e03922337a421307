"""The people in a platform's class list or grade file."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.lms.names import plain_id
from autograde.lms.platforms.moodle_worksheet import HEADINGS, Worksheet
from autograde.lms.table.cells import from_text
from autograde.lms.table.reading import read_table

IDS = [
    *("ID", "SID", "Student ID", "Student number", "SIS User ID", "SIS Login ID", "Integration ID"),
    *("Username", "Login", "OrgDefinedId", "GitHub username", *HEADINGS["number"].split("|")),
]
EMAILS = ["Email", "E-mail", *HEADINGS["email"].split("|")]
FULL_NAMES = ["Student", "Name", *HEADINGS["name"].split("|")]


@dataclass(frozen=True)
class Listed:
    name: str
    email: str
    ids: tuple[str, ...]  # logins and student numbers
    canvas: str = ""
    participant: str = ""  # in one of Moodle's assignments


def read_class_list(path: Path) -> list[Listed]:
    table = read_table(path, [IDS + EMAILS])
    find = table.header.find
    canvas = find("ID") if find("Section") and find("Student", "LastName") else []
    ids, emails = [column for column in find(*IDS) if column not in canvas], find(*EMAILS)
    names = find("First name") + find("Last name", "Surname") or find(*FULL_NAMES)[:1]
    people = [
        Listed(
            " ".join(from_text(row[column]) for column in names).strip(),
            row[emails[0]] if emails else "",
            tuple(plain_id(row[column]) for column in ids),
            plain_id(row[canvas[0]]) if canvas else "",
        )
        for row in table.rows
    ]
    return [each for each in _telling(people) if each.email or each.ids or each.canvas]


def listed_in_worksheet(worksheet: Worksheet) -> list[Listed]:
    students = ((row, worksheet.student(row)) for row in worksheet.rows)
    return _telling(
        [
            Listed(s.name, s.email, (plain_id(worksheet.cell(row, "number")),), participant=s.id)
            for row, s in students
        ]
    )


def _telling(people: list[Listed]) -> list[Listed]:
    """Without what several people share, such as "n/a", and what is no id at all."""
    counts = Counter(value for each in set(people) for value in {each.email, *each.ids})

    def is_own(value: str) -> bool:
        return counts[value] == 1 and any(map(str.isalnum, value))

    return [
        replace(
            each,
            email=each.email if "@" in each.email and is_own(each.email) else "",
            ids=tuple(filter(is_own, each.ids)),
        )
        for each in people
    ]
