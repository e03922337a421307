"""What users stored with format 1 opens with the same marks."""

import csv
import hashlib
import io
import json
import tarfile
from pathlib import Path

import pytest

from autograde.build.materials import OURS
from autograde.course import migration
from tests.build.test_secrecy import everything_leaked
from tests.course.staff import LESSON, autograde, contents, grades, page, rows
from tests.lms.downloads import exported_totals, write_folder, write_table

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
    before = [row | {"held": ""} for row in rows(course / "grades.csv")]
    worksheet = downloads / "worksheet-02.csv"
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
        assert [row | {"held": ""} for row in rows(course / "grades.csv")] == before, command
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
    assert [result["score"] for result in results] == [0, 6, 7, 2, *[0] * 7]
    assert {path: path.read_bytes() for path in before} == before


def test_the_first_command_takes_back_what_leaked(frozen):
    course = frozen / "course"
    assert "sigmoid" in everything_leaked(course)
    autograde("report", "--course", course)
    assert everything_leaked(course) <= {*OURS.references(LESSON)}  # whose deadline is past
    assert not list((course / "gradescope").iterdir())
    assert course.stat().st_mode & 0o077 == 0
    assert (course / "release" / "networks" / "04_mlp_forward.ipynb").is_file()


def test_a_migration_that_is_stopped_leaves_the_folder_as_it_was(frozen, monkeypatch):
    course, before = frozen / "course", grades(frozen / "course")
    theirs = contents(course)

    def stop(*args):
        raise KeyboardInterrupt

    for step in ("_results", "Totals", "clear_away"):
        with monkeypatch.context() as patch:
            patch.setattr(migration, step, stop)
            autograde("report", "--course", course, expect=130)
        assert (course / "record").exists() == (step == "clear_away")
        assert all(path.read_bytes() == theirs[path] for path in theirs if path.name[0] != ".")
    autograde("report", "--course", course)
    assert grades(course) == before


def test_a_sheet_that_went_out_in_format_1_comes_back(frozen):
    course = frozen / "course"
    for path in course.glob(f"marking/{LESSON}-*.csv"):
        table = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"), newline="")))
        for row in (row for row in table[5:] if row[0] == "7711"):
            row[2] = "1"
        autograde("marks", write_table(frozen / "in.csv", table), "--course", course, "--overwrite")
    assert grades(course) == TOTALS | {"7711": 12, "8811": 40.68, "8812": 25.35}


def test_what_staff_keep_in_a_folder_named_handins_stays(frozen):
    course = frozen / "course"
    for name in ("7711/emailed.ipynb", "later/notes.json"):
        write_folder(course / "handins", {name: b"{}"})
        autograde("report", "--course", course)
        assert (course / "handins" / name).exists()
    assert len(contents(course / "handins")) == 2
