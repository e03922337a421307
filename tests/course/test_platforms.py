"""From a made-up download of each platform to the files that go back to it."""

import json
import zipfile
from dataclasses import replace
from datetime import datetime

import nbformat
import pytest

from autograde.lms.platforms.moodle_worksheet import Worksheet
from tests.course.staff import (
    FILE,
    LESSON,
    NO_QUESTIONS,
    PARTLY,
    autograde,
    blank,
    give_mark,
    grades,
    nbgrader_book,
    new_course,
    page,
    result,
    rows,
    saved,
    set_policy,
    solved,
)
from tests.lms import downloads
from tests.lms.downloads import MAKERS, Person, exported_totals, zipped

POLICY = f"""time_zone = "America/New_York"
late_penalty = 10
{NO_QUESTIONS}deadline = "2026-03-02 23:59"
"""
RIGHT, WRONG = saved(solved()), saved(solved(changes=PARTLY))
LATE = datetime(2026, 3, 4, 9, 30)  # in the second day after the deadline
PEOPLE = [
    Person("7711", "Mara", "Quill", {FILE: RIGHT}),
    Person("7712", "Zoë", "Ñandú", {"hw (1).ipynb": WRONG}),
    Person("7713", "小明", "王", {"work.zip": zipped({f"hw/{FILE}": RIGHT})}, LATE, late=True),
    Person("7714", "Ivo", "Reed", {FILE: saved(blank())}),
    Person("7715", "Tam", "Ash", {FILE: RIGHT[:900]}),
    Person("7716", "Una", "Birch"),
]


def exported(course, platform, kind):
    return next((course / "export" / LESSON / platform).glob(f"*-{kind}.*"))


def moodle(folder, people):
    worksheet = downloads.moodle_template(folder / "sheet.csv", people, maximum=10)
    return downloads.moodle_zip(folder / "moodle.zip", people), worksheet


@pytest.mark.parametrize("platform", MAKERS)
def test_download_to_upload(tmp_path, platform):
    course, (make_zip, make_template) = new_course(tmp_path, POLICY), MAKERS[platform]
    download = make_zip(tmp_path / "download.zip", PEOPLE)
    template = make_template and make_template(tmp_path / "in.csv", PEOPLE, LESSON, 10)
    roster = ["--roster", template] * (platform == "moodle")
    assert f"Read as {platform}" in autograde("grade", download, "--course", course, *roster)
    options = ["--template", template] if template else []
    said = autograde("export", "--course", course, "--to", platform, *options)

    totals = exported_totals(
        platform, exported(course, platform, "grades" if options else "totals")
    )
    late = None if platform == "canvas" else 8
    expected = {"7711": 10, "7712": 7, "7713": late, "7714": 0, "7715": None, "7716": None}
    assert {"7716": None} | totals == expected
    assert f"{PEOPLE[4].id_on(platform)}: " in said
    assert "Held (unreadable)" in said
    assert ("Held (late)" in said) == (platform == "canvas")
    if platform in ("canvas", "moodle", "brightspace"):
        with zipfile.ZipFile(exported(course, platform, "feedback")) as archive:
            assert len(archive.namelist()) == (4 if late else 3)
            (name,) = [name for name in archive.namelist() if "7712" in name]
            feedback = archive.read(name).decode()
        assert "7 of 10" in feedback
        assert "B times too small" in feedback
        if platform == "canvas":
            assert name in zipfile.ZipFile(download).namelist()
            nbformat.validate(json.loads(feedback))
    if platform in ("moodle", "blackboard"):
        assert "B times too small" in exported(course, platform, "grades").read_text("utf-8")


def test_a_mended_file_keeps_the_time_and_stands_until_new_work_comes(tmp_path):
    course, people = new_course(tmp_path, POLICY), [PEOPLE[0], replace(PEOPLE[4], when=LATE)]
    download, worksheet = moodle(tmp_path, people)
    autograde("grade", download, "--course", course, "--roster", worksheet)
    (tmp_path / "7715.ipynb").write_bytes(RIGHT)
    assert "0 of 10 (held) -> 8 of 10" in autograde(
        "grade", tmp_path / "7715.ipynb", "--course", course
    )
    autograde("export", "--course", course, "--to", "moodle", "--template", worksheet)
    assert exported_totals("moodle", exported(course, "moodle", "grades")) == {
        "7711": 10,
        "7715": 8,
    }

    for again in ([download, "--roster", worksheet], [course]):
        autograde("grade", *again, "--course", course)
        assert grades(course)["7715"] == 8
        assert "Staff gave this file" in page(course)
    download, _ = moodle(
        tmp_path, [replace(PEOPLE[4], files={FILE: WRONG}, when=LATE.replace(hour=11))]
    )
    autograde("grade", download, "--course", course, "--roster", worksheet)
    assert grades(course)["7715"] == 5
    assert "Staff gave this file" not in page(course)


def test_a_regrade_from_the_course_folder_keeps_all_that_canvas_said(tmp_path):
    typed = Person("7717", "Lee", "Oak", {"answers.docx": b"PK"})
    course, people = new_course(tmp_path, POLICY), [*PEOPLE, typed]
    autograde("grade", downloads.canvas_zip(tmp_path / "s.zip", people), "--course", course)
    before = grades(course)
    set_policy(course, POLICY + "[limits]\nseconds = 9")
    assert "unchanged: 0" in autograde("grade", course, "--course", course)
    assert "Canvas says that it is late" in page(course)
    assert grades(course) == before
    assert result(course, "7712")["file"] == "hw (1).ipynb"
    autograde("export", "--course", course, "--to", "canvas")
    assert len(zipfile.ZipFile(exported(course, "canvas", "feedback")).namelist()) == 3


@pytest.mark.parametrize("first_id", ["7711", "32"])  # the second is also the other group's number
def test_a_moodle_group_passes_to_its_members_with_its_marks(tmp_path, first_id):
    people = [
        Person(first_id, "Mara", "Quill", {FILE: WRONG}, LATE, group="Red"),
        Person("7712", "Ivo", "Reed", when=LATE, group="Red"),
        Person("7713", "Tam", "Ash", {FILE: RIGHT}, group="Blue"),
    ]
    course, (download, worksheet) = new_course(tmp_path, POLICY), moodle(tmp_path, people)
    autograde("grade", download, "--course", course)
    assert grades(course, "score") == {"31": 7, "32": 10}
    give_mark(course, "31", "homogeneous", 1, "Shown in the tutorial.")
    for roster in (["--roster", worksheet], []):
        autograde("grade", download, "--course", course, *roster)
        assert grades(course) == {first_id: 6, "7712": 6, "7713": 10}
    assert "Shown in the tutorial." in page(course, "7712")
    assert "has changed" not in page(course)
    assert {path.name for path in course.glob("submitted/*")} == {first_id, "7713"}
    with nbgrader_book(course) as book:
        assert {student.id for student in book.students} == {first_id, "7713"}


def test_a_group_is_graded_once_and_a_member_can_be_removed(tmp_path):
    first, second = replace(PEOPLE[1], group="A"), replace(PEOPLE[5], group="A")
    course, download = new_course(tmp_path, POLICY), tmp_path / "export.zip"
    said = autograde(
        "grade", downloads.gradescope_zip(download, [first, second]), "--course", course
    )
    assert "Notebooks graded: 1;" in said
    assert grades(course) == {"007712": 7, "007716": 7}
    autograde("remove", "007716", "--course", course)
    assert grades(course) == {"007712": 7}


def test_another_lessons_notebook_replaces_no_earlier_work(tmp_path):
    course, people = new_course(tmp_path), [replace(PEOPLE[0], id=str(n)) for n in range(1, 5)]
    autograde("grade", downloads.canvas_zip(tmp_path / "s.zip", people), "--course", course)
    third = {"hw.ipynb": saved(blank("03_activations"))}
    people = [replace(p, files=third if p.id != "4" else {FILE: saved(blank())}) for p in people]
    said = autograde("grade", downloads.canvas_zip(tmp_path / "s.zip", people), "--course", course)
    scores = {
        r["assignment"]: r["score"] for r in rows(course / "grades.csv") if r["student"] == "4"
    }
    assert scores == {LESSON: "10", "03_activations": ""}
    assert "which is not part of 03_activations" in said


def test_of_two_hand_ins_for_one_assignment_the_later_counts(tmp_path):
    course = new_course(tmp_path)
    downloads.nbgrader_folder(tmp_path, [replace(PEOPLE[1], when=LATE)], "a-second-try")
    work = downloads.nbgrader_folder(tmp_path, [replace(PEOPLE[1], files={FILE: RIGHT})], "hw")
    autograde("grade", work, "--course", course)
    assert grades(course, "score") == {"7712": 7}
    assert "This is attempt 2 of 2." in page(course, "7712")


EXTENDED = "Submitted for grading - Extension granted until: Thursday, 5 March 2026, 11:59 PM"
STATUSES = [
    replace(PEOPLE[0], status="Draft (not submitted)"),
    replace(PEOPLE[0], id="7712", when=LATE, status="Submitted for grading - 1 day 9 hours late"),
    replace(PEOPLE[0], id="7713", when=LATE, status=EXTENDED),
]


def to_moodle(course, worksheet):
    said = autograde("export", "--course", course, "--to", "moodle", "--template", worksheet)
    return exported_totals("moodle", exported(course, "moodle", "grades")), said


@pytest.mark.parametrize("as_roster", [True, False])
def test_moodles_times_drafts_and_extensions_count_however_the_worksheet_comes(tmp_path, as_roster):
    course, (download, worksheet) = new_course(tmp_path, POLICY), moodle(tmp_path, STATUSES)
    autograde("grade", download, "--course", course, *["--roster", worksheet] * as_roster)
    totals, said = to_moodle(course, worksheet)
    assert totals == grades(course) == {"7711": None, "7712": 8, "7713": 10}
    assert "only a draft" in said
    assert "7713 has until Thursday 5 March 2026, 23:59 EST" in said
    assert "1. Choose Upload grading worksheet" in said
    autograde("accept", "--hold", "draft", "--course", course, "--assignment", LESSON)
    assert to_moodle(course, worksheet)[0]["7711"] == 10


@pytest.mark.parametrize(
    "status",
    [
        "Submitted for grading - Extension granted until: Thursday, March 5, 2026, 11:59 PM",
        "Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Donnerstag, 5. März 2026, 23:59",
        "Submetido para avaliação - Prazo prolongado até quinta-feira, 5 mar. 2026, 23:59",
        "Remis pour évaluation - Prolongation accordée jusqu'au&nbsp;: jeudi 5 mars 2026, 23:59",
    ],
)
def test_an_extension_in_any_language(tmp_path, status):
    worksheet = Worksheet(moodle(tmp_path, [replace(PEOPLE[0], status=status)])[1])
    assert worksheet.extension(worksheet.rows[0]) == datetime(2026, 3, 5, 23, 59)


def test_an_extension_on_moodle_keeps_the_answers_out_of_the_handouts(tmp_path):
    course, answer = new_course(tmp_path, POLICY), "source/04_mlp_forward/solutions/linear_layer.py"
    autograde("report", "--course", course)
    assert (course / answer).exists()
    people = [replace(PEOPLE[0], status=EXTENDED.replace("2026", "2099"))]
    download, worksheet = moodle(tmp_path, people)
    autograde("grade", download, "--course", course, "--roster", worksheet)
    assert not (course / answer).exists()


def test_a_time_in_the_template_is_not_given_to_older_work(tmp_path):
    course, (download, worksheet) = new_course(tmp_path, POLICY), moodle(tmp_path, PEOPLE[:2])
    autograde("grade", download, "--course", course, "--roster", worksheet)
    totals, said = to_moodle(
        course, moodle(tmp_path, [PEOPLE[0], replace(PEOPLE[1], when=LATE)])[1]
    )
    assert totals == {"7711": 10, "7712": None}
    assert "Moodle has newer work" in said


def test_extra_credit_from_formgrader_is_exported_and_scaled(tmp_path):
    course = new_course(tmp_path, NO_QUESTIONS)
    autograde("grade", downloads.canvas_zip(tmp_path / "s.zip", PEOPLE[:1]), "--course", course)
    with nbgrader_book(course) as book:
        book.find_grade("check-linear", LESSON, LESSON, "7711").extra_credit = 1
    template = downloads.canvas_template(tmp_path / "t.csv", PEOPLE[:1], LESSON, 100)
    autograde("export", "--course", course, "--to", "canvas", "--template", template, "--scale")
    assert exported_totals("canvas", exported(course, "canvas", "grades")) == {"7711": 110}
