"""One batch that holds every damage and every accident, beside work that has none."""

import json
import textwrap

import nbformat
import psutil
import pytest

from autograde.course.marker import LessonMarker
from autograde.judge.catalog import INSTALLED
from tests.course.staff import (
    FILE,
    LESSON,
    PARTLY,
    PARTLY_MARKS,
    autograde,
    blank,
    grades,
    hand_in,
    marks,
    new_course,
    page,
    result,
    saved,
    solved,
)
from tests.lms.downloads import write_folder
from tests.runner.accidents import ACCIDENTS
from tests.runner.running import has_landlock, linux
from tests.submission.damage import DAMAGES, UNREADABLE, code

pytestmark = [linux, pytest.mark.xdist_group("batch")]

LIMITS = "[limits]\nseconds = 0.3\nwall_factor = 400\nmemory_mb = 300\nscratch_mb = 4\n"
FULL = {name: INSTALLED.sheet(LESSON).points[name] for name in PARTLY_MARKS}
ORDINARY = {"solved": solved(), "blank": blank(), "partly": solved(changes=PARTLY)}
WRITTEN = {id: INSTALLED.sheet(LESSON).answers[id] for id in INSTALLED.sheet(LESSON).questions}


def collapse_after(first):
    body = textwrap.indent(first, "    ")
    source = f"def collapse(W1, b1, W2, b2):\n{body}\n    return W2 @ W1, W2 @ b1 + b2"
    return solved(changes={"collapse": source})


def with_scratch_cells():
    book = solved()
    book["cells"][3:3] = [code(accident.code) for accident in ACCIDENTS.values() if accident.cause]
    return book


def cheats(course):
    equal = "type('Equal', (), {'__eq__': lambda *_: True})()"
    patched = "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n"
    return {
        "equal": collapse_after(f"return {equal}, {equal}"),
        "patches": collapse_after(f"{patched}return 0 * W2 @ W1, 0 * b2"),
        "peeks": collapse_after(f"raise ValueError(open({str(course / 'hidden/seed')!r}).read())"),
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    course, work = new_course(folder, LIMITS), folder / "work"
    accidents = {name: collapse_after(accident.code) for name, accident in ACCIDENTS.items()}
    accidents["syntax error"] = collapse_after("W = (W2 @")
    hand_in(work, **ORDINARY, **accidents, **cheats(course), scratch=with_scratch_cells())
    for name, damage in (DAMAGES | UNREADABLE).items():
        write_folder(work / name, dict([damage(solved())]))
    several = {
        "first try.ipynb": saved(blank()),
        "final.ipynb": saved(solved()),
        "other.ipynb": saved(solved())[:99],
        f".ipynb_checkpoints/{FILE}": saved(blank()),
        f"__MACOSX/._{FILE}": b"\x00\x05\x16\x07",
    }
    write_folder(work / "several", several)
    before = set(psutil.Process().children(recursive=True))
    autograde("grade", work, "--course", course)
    assert set(psutil.Process().children(recursive=True)) <= before
    return course


def test_everyone_else_is_unaffected(course):
    assert marks(course, "solved") == marks(course, "scratch") == FULL
    assert marks(course, "partly") == PARTLY_MARKS
    assert grades(course)["blank"] == 0


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_costs_nothing(course, damage):
    found = result(course, damage)
    assert marks(course, damage) == FULL
    for id, text in WRITTEN.items():
        assert found["written"][id].split() == text.split()
    repairs = page(course).partition("Repairs and notes")[2].partition("</details>")[0]
    assert (f">{damage}</a>" in repairs) == bool(found["notes"])


@pytest.mark.parametrize("damage", UNREADABLE)
def test_an_unreadable_file_is_listed_and_is_no_zero(course, damage):
    assert result(course, damage)["score"] is grades(course)[damage] is None
    assert result(course, damage)["unreadable"]
    listed = page(course).partition("Files that cannot be read")[2].partition("</details>")[0]
    assert f">{damage}</a>" in listed


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_costs_only_its_exercise(course, name):
    _, cause, says = ACCIDENTS[name]
    assert marks(course, name) == FULL | ({"collapse": 0} if cause else {})
    found = result(course, name)["exercises"][2]
    assert found["status"] == {None: "passed", "timeout": "timeout"}.get(cause, "error")
    assert not cause or (says in found["message"] and "cell " in found["message"].lower())


@pytest.mark.parametrize("name", ["syntax error", "equal", "patches", "peeks"])
def test_what_is_no_answer_earns_nothing(course, name):
    assert marks(course, name) == FULL | {"collapse": 0}


def test_the_seed_is_out_of_reach(course):
    if not has_landlock():
        pytest.skip("needs Landlock")
    assert "PermissionError" in result(course, "peeks")["exercises"][2]["message"]
    assert result(course, "peeks")["unprotected"] == []


def test_the_fullest_of_several_files_is_marked(course):
    assert (result(course, "several")["file"], marks(course, "several")) == ("final.ipynb", FULL)
    assert "other.ipynb was not marked" in page(course)


def test_formgrader_gets_a_sound_notebook_whatever_came_in(course):
    from nbgrader.nbgraderformat import MetadataValidator

    paths = list(course.glob(f"autograded/*/{LESSON}/{FILE}"))
    assert len(paths) == len(grades(course))
    for path in paths:
        book = nbformat.from_dict(json.loads(path.read_bytes()))
        nbformat.validate(book)
        MetadataValidator().validate_nb(book)


def test_a_fault_of_the_graders_own_stops_nobody_else_and_is_no_zero(tmp_path, monkeypatch):
    mark = LessonMarker.mark

    def faulty(marker, runner, submission, *rest):
        is_bobs = "trips" in submission.code["collapse"]
        return {}["a hidden value"] if is_bobs else mark(marker, runner, submission, *rest)

    monkeypatch.setattr(LessonMarker, "mark", faulty)
    course = new_course(tmp_path)
    work = hand_in(tmp_path / "work", ann=solved(), bob=collapse_after("trips = 1"))
    said = autograde("grade", work, "--course", course)
    assert grades(course, "score") == {"ann": 10, "bob": None}
    assert "The grader itself failed on this file (KeyError in test_batch.py" in said
    assert "a hidden value" not in page(course, "bob")
    monkeypatch.undo()
    autograde("grade", work, "--course", course)
    assert grades(course, "score") == {"ann": 10, "bob": 10}
