"""Every lesson through `autograde grade`: solved, blank, and with each catalogued mistake."""

import html
import json
from itertools import zip_longest

import pytest

from autograde.build import code
from autograde.build.materials import OURS
from autograde.judge.catalog import INSTALLED
from tests.course.staff import autograde, blank, hand_in, new_course, page, result, solved


def quick(lesson):
    """The exercises that are marked, and train no network."""
    exercises = INSTALLED.lesson(lesson).exercises.items()
    return [name for name, e in exercises if not (e.tiers or e.optional or e.retired)]


def packed(lesson):
    """For each student, one mistake in each exercise that has any left."""
    exercises = INSTALLED.lesson(lesson).exercises
    own = ([m for m in OURS.mistakes(lesson, n) if m.id != exercises[n].bug] for n in quick(lesson))
    rounds = zip_longest(*own)
    return {f"s{i}": {m.exercise: m.id for m in each if m} for i, each in enumerate(rounds)}


@pytest.mark.parametrize("lesson", INSTALLED.lesson_names())
def test_each_mistake_gets_its_name_and_feedback_gives_nothing_away(tmp_path, lesson):
    course, students = new_course(tmp_path, whole=True), packed(lesson)
    slow = dict.fromkeys(INSTALLED.lesson(lesson).exercises.keys() - quick(lesson))
    books = {student: solved(lesson, slow | own) for student, own in students.items()}
    work = hand_in(tmp_path / "work", **books, right=solved(lesson, slow), blank=blank(lesson))
    autograde("grade", work, "--course", course)

    for student, own in (students | {"right": {}}).items():
        found = [e for e in result(course, student, lesson)["exercises"] if e["id"] not in slow]
        assert {e["id"]: e["mistake"] for e in found if e["id"] in own} == own
        costly = {e["id"] for e in found if e["id"] in own and e["kind"] != "prediction"}
        assert {e["id"] for e in found if e["score"] < e["max_score"]} == costly
    assert result(course, "blank", lesson)["score"] == 0

    seed = (course / "hidden" / "seed").read_text().strip()
    references = [
        f for n in INSTALLED.lesson_names() if n <= lesson for f in OURS.functions(n).values()
    ]
    bodies = [code.head_and_body(function)[1] for function in references]
    lines = {line.strip() for body in bodies for line in body.splitlines() if len(line) > 24}
    for student in [*students, "blank"]:
        theirs = "\n".join(result(course, student, lesson)["code"].values())
        theirs += "".join(cell["source"] for cell in blank(lesson)["cells"])  # a repair's code
        shown = html.unescape(page(course, student, lesson))
        assert seed not in shown + json.dumps(result(course, student, lesson))
        assert not [line for line in lines if line in shown and line not in theirs]
