"""What a download leaves to the course: which attempt counts, and whose a Moodle folder is."""

import zipfile
from dataclasses import replace
from datetime import datetime

import pytest

from tests.course.staff import (
    FILE,
    NO_QUESTIONS,
    PARTLY,
    autograde,
    blank,
    grades,
    new_course,
    page,
    saved,
    solved,
)
from tests.lms import downloads as made
from tests.lms.downloads import MAKERS, Person, exported_totals

TEN, SEVEN, NONE = ({FILE: saved(book)} for book in (solved(), solved(changes=PARTLY), blank()))
TEAM = [  # Moodle numbers these groups 31 and 32
    Person("31", "Solo", "Worker", SEVEN, group="Team 1.1"),
    Person("7", "Ann", "Lee", TEN, group="Team 11"),
    Person("32", "Bo", "Park", group="Team 1.1"),
    Person("9", "Cy", "Tan", group="Team 11"),
]


def to_moodle(folder, people, listed, layout="/"):
    """Grades without the worksheet, and exports with it: totals, pages, and what it said."""
    course = new_course(folder, NO_QUESTIONS)
    autograde("grade", made.moodle_zip(folder / "d.zip", people, layout), "--course", course)
    worksheet = made.moodle_template(folder / "t.csv", listed, maximum=10)
    said = autograde("export", "--course", course, "--to", "moodle", "--template", worksheet)
    (table,), zips = (course.glob(f"export/*/moodle/*.{ending}") for ending in ("csv", "zip"))
    pages = {name for path in zips for name in zipfile.ZipFile(path).namelist()}
    return exported_totals("moodle", table), pages, said


def pages_of(people):
    return {f"{p.name}_{p.id}_assignsubmission_file_/feedback.html" for p in people}


def test_moodles_marks_reach_namesakes_and_names_in_any_script(tmp_path):
    people = [
        Person("101", "Mara", "Quill", TEN),
        Person("7", "Mara", "Quill", SEVEN),
        Person("102", "小明", "王", NONE),
        Person("103", "José", "O'Neil-Díaz", TEN),
        Person("104", "प्रिया", "शर्मा", SEVEN),
        Person("105", "No", "Show"),
    ]
    totals, pages, _ = to_moodle(tmp_path, people, people)
    assert totals == {"101": 10, "7": 7, "102": 0, "103": 10, "104": 7, "105": None}
    assert pages == pages_of(people[:-1])


@pytest.mark.parametrize("layout", ["/", "_"])
def test_moodle_groups_whose_ids_are_also_students_ids(tmp_path, layout):
    totals, pages, _ = to_moodle(tmp_path, TEAM, TEAM, layout)
    assert totals == {"31": 7, "32": 7, "7": 10, "9": 10}
    assert pages == pages_of(TEAM)


@pytest.mark.parametrize(
    ("people", "listed"),
    [([replace(TEAM[1], group="Renamed")], TEAM), (TEAM, [replace(p, group="") for p in TEAM])],
    ids=["renamed", "no groups in the worksheet"],
)
def test_an_unknown_moodle_group_is_not_the_student_with_its_number(tmp_path, people, listed):
    totals, pages, said = to_moodle(tmp_path, people, listed, "_")
    assert (totals, pages) == ({p.id: None for p in TEAM}, set())
    assert "no row" in said


@pytest.mark.parametrize("platform", ["blackboard", "brightspace", "gradescope"])
def test_the_last_attempt_with_a_notebook_counts_with_its_time(tmp_path, platform):
    policy = 'time_zone = "America/New_York"\nlate_penalty = 10\n'
    course = new_course(tmp_path, f"{policy}{NO_QUESTIONS}deadline = 2026-03-03T23:59:00\n")
    first = Person("101", "Mara", "Quill", TEN)
    second = replace(first, files=SEVEN, when=datetime(2026, 3, 3, 12, 30))
    third = replace(first, files={"a.pdf": b"%PDF-1.7"}, when=datetime(2026, 3, 6))
    download = MAKERS[platform][0](tmp_path / "d.zip", [third, second, first])
    autograde("grade", download, "--course", course)
    assert grades(course) == {first.id_on(platform): 7}
    assert "Mara Quill" in page(course, first.id_on(platform))
