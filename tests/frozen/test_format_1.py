"""What users stored with format 1 opens with the same marks."""

import hashlib
import json
import tarfile
from pathlib import Path

import pytest

from autograde.build import materials
from tests.build.test_secrecy import everything_leaked
from tests.course.staff import LESSON, autograde, grades, page, rows
from tests.lms.downloads import exported_totals

ARCHIVE = Path(__file__).with_name("format-1.tar.xz")
TOTALS = {"7711": 14, "7712": 10.5, "7713": 11.2, "7714": 0, "7715": 9.5, "7716": 14}
TOTALS |= {"7717": None, "7718": None}


@pytest.fixture
def frozen(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="tar")
    return tmp_path


def test_the_archive_is_the_one_that_was_frozen():
    assert hashlib.sha256(ARCHIVE.read_bytes()).hexdigest().startswith("0babc159c0ab9e16")


def test_the_course_keeps_its_marks_through_every_command(frozen):
    course, downloads = frozen / "course", frozen / "downloads"
    before, worksheet = rows(course / "grades.csv"), downloads / "worksheet-02.csv"
    assert grades(course) == TOTALS | {"8811": 40.68, "8812": 25.35}
    for command in (
        ["report"],
        ["release"],
        ["sheets"],
        ["grade", course],
        ["grade", downloads / "moodle-02.zip", "--roster", worksheet],
        ["export", "--to", "moodle", "--template", worksheet, "--assignment", LESSON],
    ):
        autograde(*command, "--course", course)
        assert rows(course / "grades.csv") == before, command
    upload = course / "export" / LESSON / "moodle" / f"{LESSON}-grades.csv"
    assert exported_totals("moodle", upload) == TOTALS
    assert "Shown in the tutorial." in page(course, "7712")
    assert "A made-up comment: say why." in page(course, "7715")
    assert "Staff gave this file" in page(course)


def test_a_learners_notebooks_keep_their_marks(frozen):
    folder = frozen / "learner"
    before = {path: path.read_bytes() for path in folder.iterdir()}
    autograde("lab", folder, "--no-open")
    results = json.loads(autograde("check", "--json", folder, expect=1))
    assert [result["score"] for result in results] == [6, 7, 2, 0, 0, 0, 0, 0, 0]
    assert {path: path.read_bytes() for path in before} == before


def test_the_first_command_takes_back_what_leaked(frozen):
    course = frozen / "course"
    assert "sigmoid" in everything_leaked(course)
    autograde("report", "--course", course)
    assert everything_leaked(course) <= {*materials.references(LESSON)}  # whose deadline is past
    assert not list((course / "gradescope").iterdir())
    assert course.stat().st_mode & 0o077 == 0
    assert (course / "release" / "networks" / "04_mlp_forward.ipynb").is_file()
