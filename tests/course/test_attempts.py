"""No attempt is lost, and which one counts does not depend on the order of grading."""

from dataclasses import replace
from datetime import datetime

import pytest

from tests.course.staff import (
    FILE,
    LESSON,
    PARTLY,
    autograde,
    blank,
    grades,
    new_course,
    page,
    refusal,
    rows,
    saved,
    set_policy,
    solved,
)
from tests.lms.downloads import (
    MAKERS,
    Person,
    blackboard_zip,
    canvas_zip,
    moodle_template,
    moodle_zip,
)

NEXT = "03_activations"
POLICY = f"""time_zone = "America/New_York"
late_penalty = 10
written = false
[assignments.{NEXT}]
deadline = "2026-03-09 23:59"
[assignments.{LESSON}]
deadline = "2026-03-02 23:59"
"""
RIGHT, WRONG = saved(solved()), saved(solved(changes=PARTLY))
ON_TIME = Person("7711", "Mara", "Quill", {FILE: WRONG})
LATE = replace(ON_TIME, files={FILE: RIGHT}, when=datetime(2026, 3, 3, 9))
IN = ["--assignment", LESSON]


def grade(course, platform, people, *options):
    path = course.parent / "download.zip"
    if platform == "canvas":
        canvas_zip(path, people, first=int(f"{people[0].when:%m%d%H%M}"))
    else:
        MAKERS[platform][0](path, people)
    if platform == "moodle":
        options = *options, "--roster", moodle_template(course.parent / "w.csv", people)
    return autograde("grade", path, "--course", course, *options)


def totals(course, assignment=LESSON):
    found = (row for row in rows(course / "grades.csv") if row["assignment"] == assignment)
    return [float(row["total"]) if row["total"] else None for row in found]


@pytest.mark.parametrize("alone", [[], ["--student", "u_1"]])
def test_a_notebook_attached_to_the_next_homework_changes_nothing(tmp_path, alone):
    course = new_course(tmp_path, POLICY)
    people = [Person(id, "Made-up", id, {FILE: RIGHT}) for id in "123"]
    grade(course, "blackboard", people)
    third, week = {"hw3.ipynb": saved(solved(NEXT))}, datetime(2026, 3, 9, 20)
    people = [replace(p, files=third | (p.files if p.id < "3" else {}), when=week) for p in people]
    blackboard_zip(tmp_path / "3.zip", people, "MLP_3", zone="EDT")
    assert "moved" not in autograde("grade", tmp_path / "3.zip", "--course", course, *alone)
    assert totals(course) == [10] * 3
    assert len(totals(course, NEXT)) == (1 if alone else 3)


@pytest.mark.parametrize("platform", MAKERS)
@pytest.mark.parametrize("order", [1, -1])
def test_the_later_attempt_counts_whichever_is_graded_last(tmp_path, platform, order):
    course = new_course(tmp_path, POLICY)
    for person in [ON_TIME, LATE][::order]:
        grade(course, platform, [person])
    assert totals(course) == [10 if platform == "canvas" else 9]
    said = autograde("history", ON_TIME.id_on(platform), "--course", course)
    assert "7 automatic points\n" in said
    assert "10 automatic points, counts" in said


def test_an_empty_file_replaces_nothing(tmp_path):
    course = new_course(tmp_path, POLICY)
    grade(course, "blackboard", [ON_TIME])
    grade(course, "blackboard", [replace(LATE, files={FILE: b""})])
    assert totals(course) == [7]
    assert (course / "submitted" / ON_TIME.username / LESSON / FILE).read_bytes() == WRONG


def test_a_damaged_resubmission_waits_for_a_person(tmp_path):
    course = new_course(tmp_path, POLICY)
    said = grade(course, "blackboard", [ON_TIME, replace(LATE, files={FILE: RIGHT[:900]})])
    assert "An earlier attempt would stand" in said
    assert totals(course) == [None]
    autograde("accept", ON_TIME.username, "--course", course, *IN)
    assert totals(course) == [7]
    (tmp_path / "mended.ipynb").write_bytes(RIGHT)
    autograde("grade", tmp_path / "mended.ipynb", "--student", LATE.username, "--course", course)
    assert totals(course) == [9]


@pytest.mark.parametrize("platform", ["blackboard", "brightspace"])
def test_two_notebooks_sent_a_minute_apart_both_count(tmp_path, platform):
    course = new_course(tmp_path, 'written = false\n[assignments.hw]\nlessons = ["02", "03"]')
    first = replace(ON_TIME, files={FILE: RIGHT})
    second = replace(
        first, files={"3.ipynb": saved(solved(NEXT))}, when=datetime(2026, 3, 2, 21, 6)
    )
    grade(course, platform, [first, second])
    assert grades(course) == grades(course, "max_score")


def test_last_weeks_worksheet_removes_no_penalty(tmp_path):
    course = new_course(tmp_path, POLICY)
    grade(course, "moodle", [LATE])
    for earlier in (ON_TIME, replace(ON_TIME, files={})):
        old = moodle_template(tmp_path / "old.csv", [earlier])
        autograde(
            "grade", moodle_zip(tmp_path / "m.zip", [LATE]), "--course", course, "--roster", old
        )
        assert totals(course) == [9]


def test_staff_choose_which_attempt_counts(tmp_path):
    course = new_course(tmp_path, POLICY)
    last = replace(LATE, files={FILE: saved(blank())}, when=datetime(2026, 3, 3, 10))
    grade(course, "blackboard", [ON_TIME, LATE, last])
    assert totals(course) == [0]
    for rule, total in [("Best", 9), ("last on time", 7)]:
        set_policy(course, f'{POLICY}attempt = "{rule}"')
        assert "other work counts" in autograde("report", "--course", course)
        assert totals(course) == [total]
    choose = ["choose", ON_TIME.username, "--course", course, *IN, "--attempt"]
    for which, total in [(2, 9), ("last", 0), ("default", 7)]:
        autograde(*choose, which)
        assert totals(course) == [total]
    assert "This is attempt 1 of 3." in page(course, ON_TIME.username)
    assert "takes 1, 2, 3, last" in refusal(*choose, 4)
