"""Which of a hand-in's files is the student's work."""

import os
from datetime import datetime

import jupytext
import nbformat
import pytest

from tests.course.staff import (
    FILE,
    PARTLY,
    autograde,
    grades,
    new_course,
    page,
    result,
    saved,
    solved,
)
from tests.lms.downloads import Person, brightspace_zip, canvas_zip, tarball, write_folder

RIGHT = saved(solved())
WRONG = saved(solved(changes={"collapse": PARTLY["collapse"]}))  # attempts as much, and earns 9


def paired(content, form):
    return jupytext.writes(nbformat.reads(content.decode(), 4), form).encode()


# Each student's files, oldest first where their times differ, and the one to mark.
CASES = {
    "paired": ({"hw.ipynb": RIGHT, "hw.md": paired(RIGHT, "md")}, "hw.ipynb"),
    "markdown": ({"hw.md": paired(RIGHT, "md")}, "hw.md"),
    "myst": ({"hw.md": paired(RIGHT, "md:myst")}, "hw.md"),
    "exported": ({"hw.ipynb": RIGHT, "hw.py": paired(WRONG, "py:percent")}, "hw.ipynb"),
    "copied": ({"hw.ipynb": RIGHT, "hw-Copy1.ipynb": WRONG}, "hw.ipynb"),
    "kept": ({"z.ipynb": RIGHT, "old/a.ipynb": WRONG}, "z.ipynb"),
    "twice": ({"a.ipynb": RIGHT, "b.ipynb": RIGHT}, None),
    "packed": ({"hw.tar.gz": tarball({f"hw/{FILE}": RIGHT})}, f"hw/{FILE}"),
    "renamed": ({"hw.ipynb.json": RIGHT}, "hw.ipynb.json"),
    "boilerplate": (
        dict.fromkeys(["requirements.txt", "submission_secret.txt", "README.md"], b"numpy")
        | {".gitignore": b"", FILE: RIGHT},
        FILE,
    ),
}


@pytest.mark.parametrize("step", [0, 3600, -3600])
def test_the_work_is_found_whatever_the_files_times(tmp_path, step):
    course, work = new_course(tmp_path), tmp_path / "work"
    for student, (files, _) in CASES.items():
        write_folder(work / student, files)
        for number, name in enumerate(files):
            os.utime(work / student / name, (1.7e9 + number * step,) * 2)
    (work / "lone.md").write_bytes(paired(RIGHT, "md"))
    (work / "notes.md").write_bytes(b"# The TA's own")
    for source in (work, course):
        autograde("grade", source, "--course", course)
        assert grades(course, "score") == dict.fromkeys([*CASES, "lone"], 10)
        for student, (_, name) in CASES.items():
            assert name in (result(course, student)["file"], None)
            assert result(course, student)["written"] == result(course, "twice")["written"]
    assert all(result(course, "twice")["written"].values())
    repairs = page(course).partition("Repairs and notes")[2].partition("</details>")[0]
    noted = {student for student in CASES if f">{student}</a>" in repairs}
    assert noted == {"exported", "copied", "kept"}


def test_two_files_that_disagree_wait_for_a_person_unless_one_is_clearly_later(tmp_path):
    course, files = new_course(tmp_path), {"a.ipynb": RIGHT, "b.ipynb": WRONG}
    work = write_folder(tmp_path / "work" / "ann", files).parent
    os.utime(write_folder(work / "bob", files) / "b.ipynb", (1.7e9, 1.7e9))
    for source in (work, course):
        assert "nothing tells which is meant" in autograde("grade", source, "--course", course)
        assert grades(course, "score") == {"ann": None, "bob": 10}
    (tmp_path / "ann.ipynb").write_bytes(RIGHT)
    for source in (tmp_path / "ann.ipynb", work):
        autograde("grade", source, "--course", course)
        assert grades(course, "score") == {"ann": 10, "bob": 10}


def test_a_later_upload_wins_whatever_its_name(tmp_path):
    uploads = [({"hw.ipynb": WRONG}, 1), ({"Copy of hw.ipynb": RIGHT}, 2)]
    people = [Person("101", "A", "B", files, datetime(2026, 3, day)) for files, day in uploads]
    again = Person("102", "C", "D", {"hw.ipynb": WRONG, "hw-1.ipynb": RIGHT})
    course = new_course(tmp_path)
    autograde("grade", brightspace_zip(tmp_path / "b.zip", people), "--course", course)
    autograde("grade", canvas_zip(tmp_path / "c.zip", [again]), "--course", course)
    assert grades(course, "score") == {"101": 10, "102": 10}
    assert "was handed in last" in page(course)
