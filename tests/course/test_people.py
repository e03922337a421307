"""One person has one line, whatever ids their work came under."""

from dataclasses import replace
from datetime import datetime

import pytest

from tests.course.staff import (
    FILE,
    LESSON,
    autograde,
    grades,
    hand_in,
    new_course,
    refusal,
    rows,
    saved,
    solved,
)
from tests.lms.downloads import (
    MAKERS,
    Person,
    canvas_template,
    canvas_zip,
    exported_totals,
    moodle_template,
    moodle_zip,
    write_table,
)

POLICY = f"""time_zone = "UTC"
late_penalty = 10
written = false
[assignments.{LESSON}]
deadline = "2026-03-02 23:59"
"""
MARA = Person("7711", "Mara", "Quill", {FILE: saved(solved())})
IVO = replace(MARA, id="7712", first="Ivo", last="Reed")


def exported(course, platform, template):
    autograde("export", "--course", course, "--to", platform, "--template", template)
    return exported_totals(platform, next(course.glob(f"export/*/{platform}/*-grades.csv")))


@pytest.mark.parametrize("with_worksheet", [True, False])
def test_moodles_numbers_for_each_assignment_are_one_person(tmp_path, with_worksheet):
    course = new_course(tmp_path, "written = false")
    for lesson, numbers in [(LESSON, ["11", "12"]), ("03_activations", ["12", "25"])]:
        files = {"hw.ipynb": saved(solved(lesson))}
        people = [replace(p, id=n, files=files) for p, n in zip([MARA, IVO], numbers, strict=True)]
        sheet = moodle_template(tmp_path / "w.csv", people)
        text = sheet.read_text("utf-8")
        for person in people:
            text = text.replace(person.email, f"{person.first}@example.edu")
        sheet.write_text(text, "utf-8")
        roster = ["--roster", sheet] * with_worksheet
        autograde("grade", moodle_zip(tmp_path / "m.zip", people), "--course", course, *roster)
    term = rows(course / "term.csv")
    assert sorted(row["name"] for row in term) == [IVO.name, MARA.name]
    assert all(row[LESSON] and row["03_activations"] for row in term)


@pytest.mark.parametrize("key", [MARA.email.upper(), MARA.sid, MARA.id])
def test_an_extension_under_any_of_a_students_ids(tmp_path, key):
    course = new_course(tmp_path, f'{POLICY}extensions = {{ "{key}" = 2026-03-05 }}')
    people = [replace(each, when=datetime(2026, 3, 4, 9)) for each in (MARA, IVO)]
    listed = [["Student number", "Name", "Email"], *([p.sid, p.name, p.email] for p in people)]
    sheet = moodle_template(tmp_path / "w.csv", people, maximum=10)
    autograde(
        "grade", moodle_zip(tmp_path / "m.zip", people), "--course", course, "--roster", sheet
    )
    autograde("roster", write_table(tmp_path / "class.csv", listed), "--course", course)
    assert exported(course, "moodle", sheet) == {"7711": 10, "7712": 8}


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard", "brightspace"])
def test_an_emailed_file_reaches_its_students_row(tmp_path, platform):
    course, (make_zip, make_template) = new_course(tmp_path, "written = false"), MAKERS[platform]
    people = [MARA, replace(IVO, files={})]
    template = make_template(tmp_path / "t.csv", people, LESSON, 10)
    autograde("grade", make_zip(tmp_path / "d.zip", people), "--course", course)
    (tmp_path / "from the inbox.ipynb").write_bytes(IVO.files[FILE])
    id = IVO.email if platform == "moodle" else IVO.username
    autograde("grade", tmp_path / "from the inbox.ipynb", "--student", id, "--course", course)
    assert exported(course, platform, template) == {"7711": 10, "7712": 10}


def test_a_phantom_is_removed_and_can_be_put_back(tmp_path):
    course = new_course(tmp_path, "written = false")
    work = hand_in(tmp_path / "work", ann=solved(), Untitled=solved())
    autograde("grade", work, "--course", course)
    assert "10 of 10 -> no total" in autograde("remove", "Untitled", "--course", course)
    assert "with autograde remove: Untitled." in autograde("grade", work, "--course", course)
    assert grades(course) == {"ann": 10}
    assert not list(course.glob("*/Untitled"))
    autograde("remove", "Untitled", "--course", course, "--undo")
    assert grades(course) == {"ann": 10, "Untitled": 10}
    assert "Nobody in the course" in refusal("remove", "bob", "--course", course)


def test_a_canvas_group_is_declared(tmp_path):
    people = [replace(MARA, group="Red"), replace(IVO, files={})]
    course = new_course(tmp_path, f'written = false\ngroups = [[7711, "{IVO.username}"]]')
    autograde("grade", canvas_zip(tmp_path / "s.zip", people), "--course", course)
    template = canvas_template(tmp_path / "t.csv", people, LESSON, 10)
    assert exported(course, "canvas", template) == {"7711": 10, "7712": 10}
