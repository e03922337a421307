"""What passes at home passes when graded: made-up notebooks in a real kernel and in the grader."""

import json
import os
import random
import re

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from autograde.build.materials import OURS
from tests.course.staff import (
    FILE,
    LESSON,
    NO_QUESTIONS,
    PARTLY_MARKS,
    autograde,
    blank,
    grades,
    marks,
    new_course,
    result,
)
from tests.submission.styles import PACKAGES, STYLES, right_body, styled, write

pytestmark = pytest.mark.xdist_group("styles")
NAMES = list(PARTLY_MARKS)
# For each exercise, an edit of the reference and the catalogued mistake that it makes.
SLIPS = {
    "linear": (" + b", ""),
    "collapse": (" + b2", ""),
    "linear_backward": ("grad.sum(", "grad.mean("),
}


def made_up_class():
    """Each style is right twice and wrong once, beside others that are drawn at random."""
    rng, wanted = random.Random(0), [(s, right) for s in STYLES for right in (True, True, False)]
    rng.shuffle(wanted)
    while wanted:
        chosen = {}
        for name in NAMES:
            fits = (w for w in wanted if w[1] or name in SLIPS)
            if pair := next(fits, None):
                wanted.remove(pair)
                chosen[name] = pair
        yield chosen


CLASS = {f"s{number:02}": chosen for number, chosen in enumerate(made_up_class())}


def notebook_of(chosen):
    bodies = {name: right_body(LESSON, name) for name in chosen}
    answers = {
        name: (STYLES[style], bodies[name] if right else bodies[name].replace(*SLIPS[name]))
        for name, (style, right) in chosen.items()
    }
    return styled(blank(), answers)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Runs a notebook's cells in a kernel, in its folder, and gives each check's best score."""
    packages = tmp_path_factory.mktemp("packages")
    write(PACKAGES, packages)
    manager, client = start_new_kernel(env=os.environ | {"PYTHONPATH": str(packages)})

    def run(book, folder):
        forget = "[m for m in sys.modules if m.startswith(('my', 'also_', 'written_'))]"
        start = f"import os, sys\nos.chdir({str(folder)!r})\nfor m in {forget}: del sys.modules[m]"
        client.execute_interactive(f"{start}\n%reset -f", timeout=120)
        scores = {}
        for cell in book["cells"]:
            is_slow = re.search(r"if ready\(|figures\.|lab\.summary", cell["source"])
            if cell["cell_type"] != "code" or (is_slow and cell["id"] != "setup"):
                continue
            shown = []
            client.execute_interactive(
                cell["source"], output_hook=shown.append, stop_on_error=False, timeout=120
            )
            results = [each for each in shown if each["msg_type"] == "execute_result"]
            cell["outputs"] = list(map(nbformat.v4.output_from_msg, results))
            if checked := re.search(r'^check\("(\w+)"\)', cell["source"], re.M):
                score = float(cell["outputs"][0]["data"]["text/plain"])
                scores[checked[1]] = max(score, scores.get(checked[1], 0))
        return {name: scores[name] for name in NAMES}

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def graded(home, tmp_path_factory):
    """The course, and the scores at home. Half of the class has cleared its outputs."""
    folder, at_home = tmp_path_factory.mktemp("styles"), {}
    for number, (student, chosen) in enumerate(CLASS.items()):
        book, files = notebook_of(chosen)
        cleared = json.dumps(book)
        write(files | {FILE: cleared}, folder / "home" / student)
        at_home[student] = home(book, folder / "home" / student)
        write(files | {FILE: cleared if number % 2 else json.dumps(book)}, folder / "in" / student)
    course = new_course(folder, NO_QUESTIONS)
    autograde("grade", folder / "in", "--course", course)
    return course, at_home


@pytest.mark.parametrize("student", CLASS)
def test_the_grader_gives_what_the_check_showed(graded, student):
    course, at_home = graded
    full = OURS.catalog.sheet(LESSON).points
    for name, (style, right) in CLASS[student].items():
        assert (at_home[student][name] == full[name]) == right, style
    assert marks(course, student) == at_home[student], CLASS[student]
    assert grades(course)[student] == pytest.approx(sum(at_home[student].values()))


@pytest.mark.parametrize("student", CLASS)
def test_the_mistake_that_is_named_is_the_one_that_was_made(graded, student):
    made = {"linear": "bias-left-out", "collapse": "second-bias-left-out"}
    made["linear_backward"] = "bias-gradient-averaged"
    wrong = {name: [made[name]] for name, (_, right) in CLASS[student].items() if not right}
    exercises = result(graded[0], student)["exercises"]
    assert {e["id"]: e["mistakes"] for e in exercises if e["mistakes"]} == wrong, CLASS[student]
