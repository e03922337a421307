"""An export replaces only what it wrote itself, and is whole or as it was."""

import zipfile
from dataclasses import replace

import pytest

from autograde import atomic
from tests.course.staff import (
    FILE,
    LESSON,
    NO_QUESTIONS,
    autograde,
    contents,
    give_mark,
    new_course,
    refusal,
    saved,
    solved,
)
from tests.lms.downloads import Person, canvas_template, canvas_zip, exported_totals

PEOPLE = [Person(id, "Made-up", id, {FILE: saved(solved())}) for id in ("1", "2")]


@pytest.fixture
def course(tmp_path):
    course = new_course(tmp_path, NO_QUESTIONS)
    autograde("grade", canvas_zip(tmp_path / "s.zip", PEOPLE), "--course", course)
    canvas_template(tmp_path / "t.csv", PEOPLE, LESSON, 10)
    export(course)
    return course


def export(course, *options, template="t.csv", command=autograde):
    template = ["--template", course.parent / template] if template else []
    return command("export", "--course", course, "--to", "canvas", *template, *options)


def output(course, kind="grades.csv"):
    return course / "export" / LESSON / "canvas" / f"{LESSON}-{kind}"


def test_rows_added_to_the_last_output_are_not_erased(course):
    with output(course).open("a", encoding="utf-8") as file:
        file.write("Added by hand,3,,,A,,8,\n")
    before = contents(course / "export")
    assert "has been changed since it was exported" in export(course, command=refusal)
    assert "overwrite its template" in export(course, template=output(course), command=refusal)
    assert contents(course / "export") == before
    export(course, template=output(course).rename(course.parent / "mine.csv"))
    assert exported_totals("canvas", output(course)) == {"1": 10, "2": 10, "3": 8}


def test_our_earlier_grade_is_replaced_and_a_typed_one_is_not(course):
    uploaded = output(course).read_text("utf-8").split("\n")
    uploaded[4] = uploaded[4].replace(",10,", ",7,")
    (course.parent / "t.csv").write_text("\n".join(uploaded), "utf-8")
    for student in "12":
        give_mark(course, student, "linear", 1)
    assert "the platform has 7" in export(course)
    assert exported_totals("canvas", output(course)) == {"1": 9, "2": 7}
    export(course, "--overwrite")
    assert exported_totals("canvas", output(course)) == {"1": 9, "2": 9}


def test_a_file_that_an_export_no_longer_writes_is_taken_away(course):
    cut = [replace(person, files={FILE: person.files[FILE][:900]}) for person in PEOPLE]
    autograde("grade", canvas_zip(course.parent / "s.zip", cut, first=9940001), "--course", course)
    export(course, template=None)
    assert [path.name for path in contents(course / "export")] == [f"{LESSON}-totals.csv"]


@pytest.mark.parametrize("step", [(zipfile.ZipFile, "writestr"), (atomic.os, "replace")])
def test_an_interrupted_export_leaves_the_last_one_whole(course, monkeypatch, step):
    give_mark(course, "2", "linear", 1)
    before, real = output(course, "feedback.zip").read_bytes(), getattr(*step)

    def interrupted(*args):
        if "_2_" in str(args[1]) or str(args[1]).endswith("feedback.zip"):
            raise KeyboardInterrupt
        return real(*args)

    with monkeypatch.context() as patch:
        patch.setattr(*step, interrupted)
        export(course, command=lambda *args: autograde(*args, expect=130))
    assert output(course, "feedback.zip").read_bytes() == before
    assert len(contents(course / "export")) == 2
    assert "hidden/edited" not in export(course)
    assert output(course, "feedback.zip").read_bytes() != before
