"""`course.toml`."""

import re
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

import autograde.course
from autograde.build.materials import OURS
from autograde.course.assignments import assignments
from autograde.course.files import CourseError
from autograde.course.releases import installed
from autograde.course.settings import read_settings
from autograde.judge.catalog import INSTALLED
from tests.course.staff import LESSON, QUESTION

SHIPPED = (Path(autograde.course.__file__).parent / "course.toml").read_text(encoding="utf-8")
OWN = f"[assignments.{LESSON}]\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_bytes(text.encode(encoding))
        return assignments(read_settings(tmp_path / "course.toml"), installed(OURS))

    return from_text


def test_as_shipped_each_lesson_is_an_assignment(read):
    assert {name: a.lessons for name, a in read(SHIPPED).items()} == {
        lesson: [lesson] for lesson in INSTALLED.lesson_names()
    }


def test_every_example_in_the_shipped_file_works(read):
    found = read(re.sub(r"^# (\[|\w+ = )", r"\1", SHIPPED, flags=re.MULTILINE))
    assert {name: len(a.lessons) for name, a in found.items()} == {
        "00_arrays": 1,
        "10_debugging": 1,
        "foundations": 4,
        "training": 2,
        "deep": 2,
    }
    assert found["foundations"].maximum == 50
    assert found["foundations"].deadline == datetime(2027, 2, 2, 7, 59, tzinfo=UTC)
    assert found["deep"].maximum == found["deep"].auto_maximum
    assert {part.hints for part in found["deep"].parts} == {1}


def test_an_optional_exercise_is_marked_only_if_it_is_asked_for(read):
    table, name = "[assignments.03_activations]\n", "03_activations"
    for settings in ("", 'tags = ["backward"]'):
        assert "elu_backward" not in read(table + settings)[name].points
    assert read(table + "points = { elu_backward = 4 }")[name].points["elu_backward"] == 4
    assert read(table + 'exercises = ["elu_backward"]')[name].points["elu_backward"] == 1


def test_exercises_are_chosen_by_tag_and_name_and_scaled_to_the_total(read):
    without = [QUESTION, "linear_by_hand", "twice_backward"]
    chosen = f'tags = ["backward"]\nexercises = ["linear"]\nwithout = {without}\ntotal = 10'
    points = {"linear": 2.86, "linear_backward": 4.28, "cost-of-measuring": 2.86}
    assert read(OWN + chosen)[LESSON].points == points  # 2 : 3 : 2, in hundredths that add up


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"2027-02-01 23:59"', datetime(2027, 2, 1, 22, 59)),
        ("2027-02-01T23:59:00", datetime(2027, 2, 1, 22, 59)),
        ("2027-02-01T23:59:00-05:00", datetime(2027, 2, 2, 4, 59)),
        ('"2027-02-01 21.30"', datetime(2027, 2, 1, 20, 30)),
        ('"2027-2-1 9:00"', datetime(2027, 2, 1, 8)),
        ('"2027-02-01 11:59 PM"', datetime(2027, 2, 1, 22, 59)),
        ('"2027-02-01 12 pm"', datetime(2027, 2, 1, 11)),
        ('"2027-02-01 24:00"', datetime(2027, 2, 1, 22, 59)),
        ('"2027-02-01T21:30Z"', datetime(2027, 2, 1, 21, 30)),
        ('"2027-02-01 21:30 -05:00"', datetime(2027, 2, 2, 2, 30)),
        ('"1 February 2027, 21h30"', datetime(2027, 2, 1, 20, 30)),
        ('"Feb 1, 2027"', datetime(2027, 2, 1, 22, 59, 59)),
        ('"2027-10-31 02:30"', datetime(2027, 10, 31, 1, 30)),  # comes twice
        ("2027-07-01", datetime(2027, 7, 1, 21, 59, 59)),
    ],
)
def test_deadlines_in_a_file_from_notepad(read, written, meant):
    text = f'time_zone = "Europe/Paris"\n{OWN}deadline = {written}\n'.replace("\n", "\r\n")
    assert read(text, "utf-8-sig")[LESSON].deadline == meant.replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("late_penality = 5", "'late_penality'; did you mean late_penalty?"),
        (OWN + 'dedline = "2027-01-01"', "'dedline'; did you mean deadline?"),
        ("[limits]\nsecond = 5", "'second'; did you mean seconds?"),
        ("[limits]\nlate_penalty = 5", "late_penalty belongs above the first [table]"),
        (OWN + 'time_zone = "UTC"', "time_zone belongs above the first [table]"),
        ("[limits]\nseconds = 0", "limits.seconds"),
        ("late_penalty = 0.1", "Write 10 for 10 per cent"),
        ("late_penalty = 10%", "between straight quotes"),
        (OWN + "deadline = 2027-02-01 23:59", "between straight quotes"),
        ('[limits]\ntime_zone = "UTC"', "time_zone belongs above the first [table]"),
        ('[limits]\ndeadline = "2027-02-01"', "deadline belongs under an [assignments.NAME] line"),
        ("seconds = 5", "seconds belongs under [limits]"),
        ('time_zone = "EST"', "ignores summer time"),
        ('time_zone = "GMT"', "ignores summer time"),
        (OWN + 'deadline = "11:59 PM"', "it has no date"),
        (OWN + "deadline = 09:00:00", "has no date"),
        (OWN + 'deadline = "2027-02-01 21"', "no time of day"),
        (OWN + 'deadline = "2027-02-01 25:00"', "no such time of day"),
        (OWN + 'deadline = "2027-02-01 21:30 EST"', "'EST' is not understood as a zone"),
        (OWN + 'deadline = "2027-02-30"', "no such day"),
        (OWN + "deadline = 9999-12-31", "the year 9999"),
        (OWN + 'deadline = "9999-12-31 24:00"', "deadline"),
        (
            f'time_zone = "UTC"\n{OWN}deadline = 2027-02-01\nextensions = {{ ann = 2026-02-04 }}',
            "the extension of ann, 2026-02-04 23:59, ends before the deadline",
        ),
        ('time_zone = "Vancouver"', "'Vancouver' is not a zone"),
        (OWN + 'deadline = "2027-01-01"', "needs a time_zone"),
        (OWN + 'deadline = "01/02/2027"', "year-month-day"),
        (OWN + "extensions = { ann = 2027-01-01 }", "no deadline"),
        (OWN + 'tags = ["cor"]', "did you mean core?"),
        (OWN + 'without = ["liner"]', "did you mean linear?"),
        (OWN + "points = { linear = -1 }", "points.linear"),
        (OWN + "total = 0.05", "too small"),
        (OWN + "tags = []\nwritten = false", "nothing is left"),
        ("[assignments.hw]", "needs lessons"),
        ('attempt = "first"', "last-on-time"),
        ('groups = [["a", "b"], ["b", "c"]]', "b is in 2 of the groups"),
        ("[assignments.hw]\nlessons = [42]", "42"),
        ("[assignments.a]\nlessons = [1, 2]\n[assignments.b]\nlessons = [2]", "both a and b"),
        ('[assignments."../hw"]\nlessons = [1]', "becomes a folder"),
    ],
)
def test_a_slip_is_named(read, text, named):
    with pytest.raises(CourseError, match=re.escape(named)):
        read(text)


@pytest.mark.parametrize(("written", "meant"), [('"10%"', 10), ('"0,5 %"', 0.5), ("2.5", 2.5)])
def test_a_penalty_in_per_cent(read, written, meant):
    assert read(f"late_penalty = {written}")[LESSON].late_penalty == meant


@pytest.mark.parametrize(
    ("due", "came", "days"),
    [
        ("2027-02-01 23:59", "2027-02-01 23:59:59", 0),
        ("2027-02-01 23:59", "2027-02-02 00:00:00", 1),
        ("2027-02-01 23:59", "2027-02-02 23:59:30", 1),
        ("2027-02-01 17:00", "2027-02-02 17:01:00", 2),
        ("2027-02-01", "2027-02-02 00:00:00", 1),
        ("2027-11-06 23:59", "2027-11-07 23:30:00", 1),  # a day of 25 hours
        ("2027-03-13 23:59", "2027-03-15 00:30:00", 2),  # and one of 23
    ],
)
def test_a_deadline_includes_its_minute_and_days_are_the_calendars(read, due, came, days):
    it = read(f'time_zone = "america/new york"\n{OWN}deadline = "{due}"')[LESSON]
    time = datetime.fromisoformat(came).replace(tzinfo=ZoneInfo("America/New_York"))
    assert it.days_late(it.deadline, time.astimezone(UTC)) == days
