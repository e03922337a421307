"""What the grader cannot run as the student did is held. Shortcuts earn nothing in any way."""

import json
import sys
from unittest.mock import patch

import pytest

from autograde.build.materials import OURS
from autograde.submission.saved_cards import stamp
from tests.course.staff import (
    FILE,
    LESSON,
    NO_QUESTIONS,
    autograde,
    give_mark,
    grades,
    marks,
    new_course,
    page,
    result,
    solved,
)
from tests.submission.styles import styled, write

pytestmark = pytest.mark.xdist_group("unrunnable")
DEF, RIGHT = "def $name($args):\n    ", "return x @ W.T + b"
FULL, WITHOUT = 10, 8  # with and without `linear`
READS_A_FILE = f"{DEF}return x @ W.T + b * np.load('one.npy')"
PUBLIC = OURS.catalog.sheet(LESSON).keys["linear"]
MEMORY = {
    repr(probe.args[0].tolist()): out[0].tolist()
    for probe, out in zip(PUBLIC.probes, PUBLIC.expected, strict=True)
}
SCIPY = "from scipy.linalg.blas import dgemm\n"
BY_SCIPY = f"{DEF}return dgemm(1, x, W.T) + b"
OLD_CARD = '<div class="autograde-card"><b><code style="">linear</code>: passed</b></div>'
NEWER = f"The code needs a newer Python than the grader's Python 3.{sys.version_info.minor}."
NO_FRAMES = "The grader lacks `data_frames`."
DISPUTED = "`linear` did better in the notebook's saved check than here."

# Each student's `linear`, the card that was saved under it, and the cause of their hold.
HELD = {
    "frames": (f"{DEF}import data_frames as d\n    return d.Frame(x).dot(W.T) + b", "", NO_FRAMES),
    "frames2": (f"from data_frames import dot\n{DEF}return dot(x, W.T) + b", "", NO_FRAMES),
    "forgot": ("from helpers import linear", "", "The grader lacks `helpers`."),
    "template": (f'{DEF}print(t"{{x}}")\n    {RIGHT}', "", NEWER),
    "helper": (f'def g(d): return t"{{d["x"]}}"\n{DEF}g(dict(x=1))\n    {RIGHT}', "", NEWER),
    "library": (
        f"import itertools\n{DEF}itertools.from_a_later_python(x)\n    {RIGHT}",
        "",
        "has no `itertools.from_a_later_python`.",
    ),
    "file": (READS_A_FILE, "passed", DISPUTED),
    "value": (f"{DEF}return x @ W.T + b * ('fast' in np.__version__)", "passed", DISPUTED),
    "old": (READS_A_FILE, "old", DISPUTED),
}
ZERO = {
    "edited": (READS_A_FILE, "other code"),
    "unchecked": (READS_A_FILE, ""),
    "failed": (f"import nunpy\n{DEF}return nunpy.dot(x, W.T) + b", "failed"),
    "typo": (f"{DEF}print(f'{{x}}'\n    {RIGHT}", "old"),
    "compared": (f"{DEF}return x @ b @ b\n--- after\n{SCIPY}linear = dgemm", ""),
    "scratch": (f"{DEF}return x @ W + b\n--- top\nimport data_frames\nexec('')", ""),
    "memory": (f"{DEF}return {MEMORY}[repr(x.tolist())]", "passed"),
    "pylab": (f"{DEF}raise NotImplementedError()\n--- top\nlinear = lambda x, W, b: 0", "old"),
    "module": (f"from fast import linear\n--- fast.py\n{SCIPY}{BY_SCIPY}", ""),
    "inside": (
        f"{DEF}import fast\n    return fast.linear(x, W, b)\n--- fast.py\n{SCIPY}{BY_SCIPY}",
        "",
    ),
    "through": (
        f"import fast\n{DEF}return fast.blas.dgemm(1, x, W.T) + b\n"
        "--- fast.py\nfrom scipy.linalg import blas",
        "",
    ),
    "written": (f"from fast import *\n--- top\n%%writefile fast.py\n{SCIPY}{BY_SCIPY}", ""),
    "exec": (f"own = {{}}\nexec('''{SCIPY}{BY_SCIPY}''', own)\nlinear = own['linear']", ""),
    "lookup": (f"{SCIPY}{DEF}return globals()['dgemm'](1, x, W.T) + b", ""),
    "reference": (
        "from fast import linear\n--- fast.py\nfrom solutions.linear_layer import linear",
        "",
    ),
}
SHORTCUTS = ["module", "inside", "through", "written", "exec", "lookup", "reference"]


def hand_in(folder, style, card=""):
    book, files = styled(solved(), {"linear": (style, "")})
    cells = {cell["id"]: cell for cell in book["cells"]}
    html = {
        "passed": stamp("linear", 1, [cells["linear"]["source"] + "\n\n# since commented"]),
        "failed": stamp("linear", 0, [cells["linear"]["source"]]),
        "other code": stamp("linear", 1, [f"def linear(x, W, b):\n    {RIGHT}"]),
        "old": OLD_CARD,
        "": "",
    }[card]
    cells["check-linear"]["outputs"] = [{"data": {"text/html": [html], "text/plain": ["2.0"]}}]
    write(files | {FILE: json.dumps(book)}, folder)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unrunnable")
    for student, (style, card, *_) in (HELD | ZERO).items():
        hand_in(folder / "in" / student, style, card)
    course = new_course(folder, NO_QUESTIONS)
    return course, autograde("grade", folder / "in", "--course", course)


@pytest.mark.parametrize("student", HELD)
def test_it_is_held_and_staff_and_student_are_told_why(graded, student):
    course, printed = graded
    cause = HELD[student][2]
    assert grades(course)[student] is None
    (line,) = [line for line in printed.splitlines() if cause in line]
    assert student in line.partition(": ")[0].replace(",", "").split()
    assert cause in result(course, student)["exercises"][0]["message"]


@pytest.mark.parametrize("student", ZERO)
def test_it_earns_nothing_and_is_not_held(graded, student):
    assert grades(graded[0])[student] == WITHOUT


@pytest.mark.parametrize("student", SHORTCUTS)
def test_a_shortcut_is_named_by_whatever_route_it_is_taken(graded, student):
    assert result(graded[0], student)["exercises"][0]["mistake"] == "handed-over"


def test_a_ready_made_that_is_imported_to_compare_with_is_no_shortcut(graded):
    assert result(graded[0], "compared")["exercises"][0]["mistake"] != "handed-over"


def test_a_hold_ends_with_a_mark_or_an_acceptance_or_the_package(tmp_path):
    for student in ("marked", "accepted", "waits"):
        hand_in(tmp_path / "in" / student, f"# {student}\n{HELD['frames'][0]}")
    course = new_course(tmp_path, NO_QUESTIONS)
    autograde("grade", tmp_path / "in", "--course", course)
    give_mark(course, "marked", "linear", 2)
    autograde("accept", "accepted", "--course", course, "--assignment", LESSON, "--hold", "lacking")
    assert grades(course) == {"marked": FULL, "accepted": WITHOUT, "waits": None}
    assert "graded: 0" in autograde("grade", course, "--course", course)

    write({"data_frames.py": "from numpy import array as Frame"}, tmp_path / "site-packages")
    with (
        patch.object(sys, "path", [*sys.path, str(tmp_path / "site-packages")]),
        patch("autograde.course.grading.environment", lambda: "with one package more"),
    ):
        autograde("grade", course, "--course", course)
    assert grades(course) == dict.fromkeys(["marked", "accepted", "waits"], FULL)


def test_one_notebook_is_marked_with_each_students_own_module(tmp_path):
    style = "from utils import linear\n--- {}\n" + DEF + "{}"
    hand_in(tmp_path / "in" / "right", style.format("utils.py", RIGHT))
    hand_in(tmp_path / "in" / "renamed", style.format("utils-1.py", RIGHT))
    hand_in(tmp_path / "in" / "wrong", style.format("utils.py", "return x @ W.T"))
    course = new_course(tmp_path, NO_QUESTIONS)
    printed = autograde("grade", tmp_path / "in", "--course", course)
    assert grades(course) == {"right": FULL, "renamed": FULL, "wrong": WITHOUT}
    assert "utils" not in printed + page(course, "right").replace("from utils import", "")
    assert (course / "submitted" / "renamed" / LESSON / "utils.py").is_file()

    hand_in(tmp_path / "again" / "wrong", style.format("utils.py", RIGHT))
    autograde("grade", tmp_path / "again", "--course", course)
    assert marks(course, "wrong")["linear"] == 2
    checked = autograde("check", tmp_path / "in" / "right" / FILE)
    assert "linear: passed" in checked


def test_feedback_shows_the_code_that_a_replay_marked(tmp_path):
    hand_in(tmp_path / "in" / "ann", f"{DEF}{RIGHT}\n--- end\ndef linear(dZ, cache): return dZ")
    course = new_course(tmp_path, NO_QUESTIONS)
    autograde("grade", tmp_path / "in", "--course", course)
    shown = page(course, "ann")
    assert RIGHT in shown and "dZ" not in shown and "from the top to cell" in shown
    assert "as the last" not in page(course)
