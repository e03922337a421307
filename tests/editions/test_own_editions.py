"""A course edits a lesson that has been handed in, and upgrades to its own new edition."""

import itertools
import multiprocessing
import os
import shutil

import pytest

from autograde import atomic
from autograde.course.record import Record
from tests.course.staff import (
    LESSON,
    OTHER_QUESTION,
    QUESTION,
    autograde,
    give_mark,
    grades,
    hand_in,
    solved,
)
from tests.editions.authoring import (
    add_row_sums,
    edit,
    filled,
    handed_out,
    mark_sheets,
    region,
    standings,
    with_five_exercises,
)
from tests.runner.running import linux

pytestmark = pytest.mark.xdist_group("own editions")

BEFORE = {"ann": ("14", ""), "bob": ("10", "")}
AFTER = {"ann": ("15", ""), "bob": ("12.5", "")}  # 10 of 12, and that share of 3 more
KILLED = 9


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """It drops the question on which bob has 0, and adds an exercise."""
    root = tmp_path_factory.mktemp("edited")
    course = with_five_exercises(root)
    autograde("release", "--course", course)
    work = hand_in(root / "work", ann=solved(), bob=solved(changes={"homogeneous": None}))
    autograde("grade", work, "--course", course)
    mark_sheets(course, {("bob", QUESTION): 0})
    give_mark(course, "bob", OTHER_QUESTION, 1)  # which no command has yet taken in
    autograde("new", LESSON, "--course", course)
    folder = course / "lessons" / "linear_layer"
    add_row_sums(folder)
    edit(folder / "lesson.md", region(folder / "lesson.md", QUESTION), "")
    return course


@pytest.fixture
def course(edited, tmp_path):
    return shutil.copytree(edited, tmp_path / "course")


def has_new_exercise(course):
    return "row_sums" in [cell["id"] for cell in handed_out(course, LESSON)["cells"]]


def test_edits_wait_for_an_upgrade_and_going_back_loses_no_mark(course):
    assert "wait for autograde upgrade" in autograde("release", "--course", course)
    assert (standings(course), has_new_exercise(course)) == (BEFORE, False)
    autograde("upgrade", "--course", course, "--yes")
    assert (standings(course), has_new_exercise(course)) == (AFTER, True)
    assert "nothing to upgrade" in autograde("upgrade", "--course", course, "--yes")
    shutil.rmtree(course / "lessons")
    autograde("upgrade", "--course", course, "--yes")
    assert (standings(course), has_new_exercise(course)) == (BEFORE, False)


def test_deleting_the_cells_of_a_new_exercise_does_not_excuse_it(course, tmp_path):
    old = {cell["id"] for cell in handed_out(course, LESSON)["cells"]}
    autograde("upgrade", "--course", course, "--yes")
    book = filled(handed_out(course, LESSON), {c["id"]: c["source"] for c in solved()["cells"]})
    book["cells"] = [cell for cell in book["cells"] if cell["id"] in old]
    autograde("grade", hand_in(tmp_path / "more", cat=book), "--course", course)
    assert grades(course, "score")["cat"] == 10


def test_a_courses_text_may_lack_one_of_our_exercises(course):
    """As it does once a newer version has added one."""
    text = course / "lessons" / "linear_layer" / "lesson.md"
    edit(text, region(text, "homogeneous"), "")
    autograde("grade", course, "--course", course, "--again", "--student", "bob")
    assert standings(course) == BEFORE
    assert "drops homogeneous" in autograde("upgrade", "--course", course, "--yes")
    assert standings(course)["ann"] == ("14", "")


def upgrade_until(course, owner, name, calls):
    real, count = getattr(owner, name), itertools.count(1)

    def dying(*args):
        done = real(*args)
        return os._exit(KILLED) if next(count) == calls else done

    setattr(owner, name, dying)
    autograde("upgrade", "--course", course, "--yes")


@linux
@pytest.mark.parametrize(
    ("moment", "is_upgraded"),
    [
        ((Record, "add", 6), False),
        ((Record, "commit", 1), True),
        ((Record, "commit", 2), True),  # and nbgrader's gradebook is not yet written
        ((atomic, "write", 60), True),
    ],
    ids=["adding", "recorded", "gradebook", "handouts"],
)
def test_a_killed_upgrade_is_all_or_nothing(course, moment, is_upgraded):
    fork = multiprocessing.get_context("fork")
    process = fork.Process(target=upgrade_until, args=(course, *moment))
    process.start()
    process.join()
    assert process.exitcode == KILLED
    autograde("report", "--course", course)
    assert standings(course) == (AFTER if is_upgraded else BEFORE)
    assert has_new_exercise(course) == is_upgraded
