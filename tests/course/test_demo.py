import csv
import io
import zipfile

import pytest

from autograde.course import demo
from tests.course.staff import (
    autograde,
    contents,
    grades,
    hand_in,
    new_course,
    page,
    refusal,
    result,
    saved,
    solved,
)
from tests.lms.downloads import exported_totals, write_table


def test_the_demo_goes_from_a_canvas_zip_to_the_upload_and_can_be_run_again(tmp_path):
    course = tmp_path / "demo"
    said = autograde("demo", "--course", course)
    assert "Read as canvas" in said
    assert "29/29" in said
    assert f"Class page: {course.resolve() / 'report.html'}" in said
    with zipfile.ZipFile(course / "made-up" / "submissions.zip") as download:
        assert sum(name.endswith(".ipynb") for name in download.namelist()) >= 30

    solved_one, blank_one = (result(course, id, demo.LESSON) for id in ("1001", "1002"))
    assert (solved_one["score"], blank_one["score"]) == (solved_one["max_score"], 0)
    for shown in (
        "cannot be read",
        "Time-outs",
        "Repairs",
        "Lateness that is",
        "unbiased-variance",
    ):
        assert shown in page(course)
    totals, out = grades(course), course / "export" / demo.LESSON / "canvas"
    assert len(totals) == 30
    assert 20 < sum(total is not None for total in totals.values()) < 30
    assert exported_totals("canvas", out / f"{demo.LESSON}-grades.csv") == totals

    sheet = course / "marking" / f"{demo.LESSON}-batch-of-one.csv"
    table = list(csv.reader(io.StringIO(sheet.read_text("utf-8-sig"))))
    table[5][2] = "0.25"
    autograde("marks", write_table(tmp_path / "mine.csv", table), "--course", course, "--overwrite")
    assert grades(course)["1001"] == totals["1001"] - 1.75
    totals = grades(course)
    assert "graded: 0; unchanged: 29" in autograde("demo", "--course", course)
    assert grades(course) == totals


def test_the_demo_keeps_out_of_a_real_course(tmp_path):
    course = new_course(tmp_path)
    autograde("grade", hand_in(tmp_path / "work", ann=solved()), "--course", course)
    assert "is in use" in refusal("demo", "--course", course)


@pytest.mark.parametrize("student", ["ann", "1008"])
def test_the_demo_does_not_run_again_over_real_work(tmp_path, student):
    course, work = tmp_path / "demo", tmp_path / f"{student}.ipynb"
    autograde("demo", "--course", course)
    work.write_bytes(saved(solved(demo.LESSON)))
    autograde("grade", work, "--course", course)
    before = contents(course)
    assert f"such as {student}'s" in refusal("demo", "--course", course)
    assert contents(course) == before
