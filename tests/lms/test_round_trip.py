"""From each platform's download to its upload files."""

import json
import zipfile
from dataclasses import replace
from datetime import datetime, timezone

import pytest

from autograde.lms import Mark, Student
from autograde.lms.made_up import canvas_class
from tests.lms import downloads as made
from tests.lms.downloads import MAKERS, Person, exported_totals
from tests.lms.looks import contents, marks_of, notes, said

CLASS = [
    Person("101", "Mara", "Quill", {"hw 1.ipynb": b"17.5"}),
    Person("102", "小明", "王", {"作业.ipynb": b"20"}, late=True),
    Person("103", "José", "O'Neil-Díaz", {"hw.zip": made.zipped({"a/hw.ipynb": b"0"})}),
    Person("104", "प्रिया", "शर्मा", {"hw_2_3.py": b"3.25"}),
    Person("105", "No", "Show"),
]
TOTALS = {"101": 17.5, "102": 20, "103": 0, "104": 3.25}
TEAM = [
    Person("31", "Solo", "Worker", {"hw.ipynb": b"5"}, group="Team 1.1"),
    Person("7", "Ann", "Lee", {"hw.ipynb": b"12"}, group="Team 11"),
    Person("32", "Bo", "Park", group="Team 1.1"),
    Person("9", "Cy", "Tan", group="Team 11"),
]
TEAM_TOTALS = {"31": 5, "32": 5, "7": 12, "9": 12}


def files_for(platform, tmp_path, people):
    download, template = MAKERS[platform]
    return download(tmp_path / "d.zip", people), template and template(tmp_path / "t.csv", people)


@pytest.fixture
def page(tmp_path):
    return made.write_folder(tmp_path, {"page.html": b"<p>feedback</p>"}) / "page.html"


@pytest.mark.parametrize("form", ["zip", "unzipped", "wrapped", "zipped again"])
@pytest.mark.parametrize("platform", MAKERS)
def test_every_mark_reaches_its_student(platform, form, tmp_path, read, send):
    path, template = files_for(platform, tmp_path, CLASS)
    if form == "zipped again":
        path = made.write_zip(tmp_path / "again.zip", {"d.zip": path.read_bytes()})
    elif form != "zip":
        zipfile.ZipFile(path).extractall(tmp_path / "d" / ("week 1" * (form == "wrapped")))
        path = tmp_path / "d"
    download = read(path, roster=template if platform == "moodle" else None)
    assert (download.platform, download.unplaced, notes(download)) == (platform, (), {})
    assert contents(download)[CLASS[0].id_on(platform)] == {"hw 1.ipynb": b"17.5"}
    marks = [replace(m, origin=json.loads(json.dumps(m.origin))) for m in marks_of(download)]
    exported = send(platform, marks, template)
    assert exported_totals(platform, exported.files[0]) == TOTALS | (
        {"105": None} if template else {}
    )
    assert [problem.student for problem in exported.problems] == [""]


@pytest.mark.parametrize("platform", MAKERS)
def test_a_withheld_total_is_reported_and_never_written(platform, tmp_path, read, send):
    path, template = files_for(platform, tmp_path, CLASS[:4])
    a, b, c, d = marks_of(read(path, roster=template if platform == "moodle" else None))
    marks = [
        replace(a, withheld="awaiting a manual mark"),
        replace(b, total=None),
        replace(c, total=float("nan")),
        replace(d, total=20.5),
    ]
    exported = send(platform, marks, template)
    assert exported_totals(platform, exported.files[0]) == dict.fromkeys(TOTALS)
    for mark, cause in zip(marks, ["awaiting", "ungraded", "nan", "20.5"], strict=True):
        assert cause in said(exported, mark.student.id)


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("canvas", None),
        ("moodle", "2026-03-03 02:05"),
        ("blackboard", "2026-03-03 02:05"),
        ("brightspace", "2026-03-03 02:05"),
        ("gradescope", "2026-03-02 21:05"),
    ],
)
def test_times(platform, expected, tmp_path, read):
    path, template = files_for(platform, tmp_path, CLASS)
    roster = template if platform == "moodle" else None
    first, second, *_ = read(path, roster=roster).hand_ins
    utc = expected and datetime.fromisoformat(expected).replace(tzinfo=timezone.utc)
    assert first.submitted == utc
    assert (first.late_flag, second.late_flag) == (False, platform == "canvas")
    if platform not in ("canvas", "gradescope"):
        zoneless = read(path, zone=None, roster=roster)
        assert zoneless.hand_ins[0].submitted is None
        assert "no time zone" in zoneless.notes[0]


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard"])
def test_namesakes_are_told_apart_by_id(platform, tmp_path, read, send):
    path, template = files_for(
        platform, tmp_path, [CLASS[0], replace(CLASS[0], id="7", files={"a.py": b"1"})]
    )
    download = read(path, roster=template if platform == "moodle" else None)
    exported = send(platform, marks_of(download), template)
    assert exported_totals(platform, exported.files[0]) == {"101": 17.5, "7": 1}


@pytest.mark.parametrize("files", [{}, {"a.py": b"1"}])
def test_brightspace_namesakes_get_feedback_but_no_mark(files, tmp_path, read, send, page):
    people = [CLASS[0], replace(CLASS[0], id="7", files=files), CLASS[1]]
    path, template = files_for("brightspace", tmp_path, people)
    exported = send("brightspace", marks_of(read(path), page=page), template)
    assert exported_totals("brightspace", exported.files[0]) == {"101": None, "7": None, "102": 20}
    assert "17.5 was not exported: ambiguous" in said(exported, "101")
    names = zipfile.ZipFile(exported.files[1]).namelist()
    assert "101-66120 - Mara Quill - Mar 2, 2026 905 PM/feedback.html" in names


def test_two_brightspace_namesakes_do_not_share_one_row(tmp_path, read, send):
    path = made.brightspace_zip(tmp_path / "d.zip", [CLASS[0], replace(CLASS[0], id="7")])
    template = made.brightspace_template(tmp_path / "t.csv", CLASS[:1])
    exported = send("brightspace", marks_of(read(path)), template)
    assert exported_totals("brightspace", exported.files[0]) == {"101": None}


def test_a_username_in_the_folder_settles_brightspace_namesakes(tmp_path, read, send):
    path = made.brightspace_zip(tmp_path / "d.zip", [replace(CLASS[0], first="u_7 Mara")])
    template = made.brightspace_template(tmp_path / "t.csv", [CLASS[0], replace(CLASS[0], id="7")])
    exported = send("brightspace", marks_of(read(path)), template)
    assert exported_totals("brightspace", exported.files[0]) == {"101": None, "7": 17.5}


@pytest.mark.parametrize("layout", ["/", "_"])
def test_moodle_groups_whose_ids_are_also_students_ids(layout, tmp_path, read, send, page):
    path = made.moodle_zip(tmp_path / "d.zip", TEAM, layout)
    template = made.moodle_template(tmp_path / "t.csv", TEAM)
    download = read(path, roster=template)
    assert [len(h.students) for h in download.hand_ins] == [2, 2]
    marks = marks_of(download, page=page)
    grades, feedback = send("moodle", marks, template).files
    assert exported_totals("moodle", grades) == TEAM_TOTALS
    assert set(zipfile.ZipFile(feedback).namelist()) == {
        f"{p.name}_{p.id}_assignsubmission_file_/feedback.html" for p in TEAM
    }
    assert len(send("moodle", marks).files) == 2


@pytest.mark.parametrize("layout", ["/", "_"])
def test_a_moodle_groups_number_gets_no_mark_and_no_page(layout, tmp_path, read, send, page):
    download = read(made.moodle_zip(tmp_path / "d.zip", TEAM, layout))
    assert [len(h.students) for h in download.hand_ins] == [1, 1]
    marks = marks_of(download, page=page)
    assert [file.name for file in send("moodle", marks).files] == ["MLP 1-totals.csv"]
    exported = send("moodle", marks, made.moodle_template(tmp_path / "t.csv", TEAM))
    assert exported_totals("moodle", exported.files[0]) == dict.fromkeys(TEAM_TOTALS)
    assert "no row" in said(exported, "31")


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard", "brightspace"])
def test_a_workbook_gives_what_its_csv_gives(platform, tmp_path, read, send):
    path, template = files_for(platform, tmp_path, CLASS)
    workbook = made.as_workbook(template)
    download = read(path, roster=workbook if platform == "moodle" else None)
    assert (download.hand_ins[0].submitted is None) == (platform == "canvas")
    grades = send(platform, marks_of(download), workbook).files[0]
    assert grades.suffix == ".csv"
    assert exported_totals(platform, grades) == TOTALS | {"105": None}


def test_gradescope_groups(tmp_path, read, send):
    download = read(made.gradescope_zip(tmp_path / "d.zip", TEAM))
    exported = send("gradescope", marks_of(download))
    assert len(download.hand_ins) == 2
    assert exported_totals("gradescope", exported.files[0]) == TEAM_TOTALS
    assert "hosted autograder" in said(exported)


def test_a_canvas_group_is_pointed_out(tmp_path, read, send):
    path, template = files_for("canvas", tmp_path, TEAM)
    assert "group" in said(send("canvas", marks_of(read(path)), template), "7")


def test_canvas_feedback_is_the_kind_of_file_that_was_uploaded(tmp_path, read, send):
    cells = [
        {"cell_type": "markdown", "source": ["Well\n", "done"]},
        {"cell_type": "code", "source": "x"},
    ]
    notebook = tmp_path / "feedback.ipynb"
    notebook.write_text(json.dumps({"cells": cells}))
    path, _ = files_for("canvas", tmp_path, CLASS)
    download = read(path)
    marks = [
        replace(mark, notebooks=((hand_in.files[0].name, notebook),) * (1 + hand_in.late_flag))
        for mark, hand_in in zip(marks_of(download), download.hand_ins, strict=True)
    ]
    grades, feedback = send("canvas", marks).files
    assert grades.read_text("utf-8").splitlines()[:2] == [
        "Student,ID,Section,MLP 1",
        "quillmara,101,,17.5",
    ]
    replies = zipfile.ZipFile(feedback)
    first, joined, archive, script = replies.namelist()
    assert replies.namelist() == zipfile.ZipFile(path).namelist()
    assert replies.read(first) == notebook.read_bytes()
    assert len({cell["id"] for cell in json.loads(replies.read(joined))["cells"]}) == 4
    assert zipfile.ZipFile(replies.open(archive)).namelist() == ["feedback-1-hw.ipynb"]
    assert replies.read(script) == b"# Well\n# done\n\nx\n"


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace"])
def test_work_from_a_folder_is_matched_by_login_or_student_number(platform, tmp_path, send):
    _, template = files_for(platform, tmp_path, CLASS[:3])
    ids = {"U_101": 1, "00102": 2, "103": 3}
    marks = [Mark(Student(id), {"platform": "folder"}, total) for id, total in ids.items()]
    exported = send(platform, marks, template)
    assert exported_totals(platform, exported.files[0]) == {"101": 1, "102": 2, "103": None}
    assert "no row" in said(exported, "103")


def test_one_platforms_own_ids_match_nothing_on_another(tmp_path, send):
    _, template = files_for("blackboard", tmp_path, CLASS[:1])
    exported = send("blackboard", [Mark(Student("00101"), {"platform": "moodle"}, 9)], template)
    assert exported_totals("blackboard", exported.files[0]) == {"101": None}


def test_the_demos_class(tmp_path, read, send):
    work = {Student(p.id, p.name): p.files for p in CLASS}
    path, template = canvas_class(tmp_path, work, assignment="MLP 1", maximum=20, late={"102"})
    download = read(path)
    assert [h.late_flag for h in download.hand_ins] == [False, True, False, False]
    exported = send("canvas", marks_of(download), template)
    assert exported_totals("canvas", exported.files[0]) == TOTALS | {"105": None}
