"""With no reference at hand, a notebook builds on the student's own earlier functions."""

import os
import sys
from dataclasses import replace

import pytest
from IPython import display

from autograde import lab
from autograde.build import code
from autograde.build.materials import OURS
from autograde.lab.session import current
from tests.course.staff import FILE, LESSON, blank, saved, solved
from tests.lms.downloads import write_folder
from tests.runner.test_lab_in_grading import with_a_bar

LATER, THIRD = "04_mlp_forward", "03_activations.ipynb"
RIGHT, WRONG = saved(solved()), saved(solved(changes={"linear": "bias-left-out"}))


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Runs a lesson's set-up cell as in a handout, and gives its namespace and what it showed."""
    shown = []
    monkeypatch.setattr(display, "display", lambda item, **options: shown.append(item.text))

    def start(files, here=LATER, lesson=LATER):
        (tmp_path / "home" / here).mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(write_folder(tmp_path / "home", files) / here)
        lab.begin(lesson, namespace := {})
        current().sheet = replace(current().sheet, answers={})
        with monkeypatch.context() as patch:
            for name in [name for name in sys.modules if name.startswith("solutions.")]:
                patch.setitem(sys.modules, name, None)
            namespace |= {name: lab.earlier(name) for name in current().sheet.earlier}
        return namespace, shown

    return start


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (LATER, f"{LESSON}/{FILE}"),
        (LATER, f"week 2/{LESSON} (1).ipynb"),
        (LATER, FILE),
        (LATER, f"{LESSON}/{LESSON}/{FILE}"),
        (f"{LATER} (1)/{LATER}", f"{LESSON}/{LESSON}/{FILE}"),  # as Windows unzips
    ],
)
def test_it_is_found_in_a_neighbouring_folder(start, here, there):
    _, shown = start({there: RIGHT, f"again/{FILE}": saved(blank()), f"old/{FILE}": WRONG}, here)
    first = shown[-1].splitlines()[0]
    assert first.startswith("`linear`: your own, from ..")
    assert first.endswith(f"{os.sep}{there}.")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_a_classmates_notebook_next_door_is_not_used(start, tmp_path):
    os.chown(write_folder(tmp_path / "home", {f"bob/{FILE}": RIGHT}) / "bob" / FILE, 61001, 61001)
    assert "your own" not in start({})[1][-1]


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({}, f"write it in {FILE}, keep that in this folder or in a folder beside it"),
        ({f"hw2/{FILE}": saved(blank())}, f"write it in ../hw2/{FILE}, save that"),
        ({f"hw2/{FILE}": WRONG}, f"does not pass yet; mend it in ../hw2/{FILE}"),
    ],
)
def test_a_right_answer_is_not_blamed_for_what_is_still_needed(start, files, advice):
    namespace, shown = start(files | {f"hw3/{THIRD}": saved(solved(THIRD[:-6]))})
    assert advice in shown[-1]
    exec("import numpy as np\n" + code.solved(OURS.references(LATER)["mlp_forward"]), namespace)
    verdict = lab.check("mlp_forward").verdict
    assert (verdict.mistake, verdict.evidence) == (None, None)
    assert "This calls `linear` from an earlier lesson" in verdict.message
    assert advice in verdict.message
    assert not lab.ready()
    assert shown[-1] == "This experiment is waiting for `linear`."

    exec("def linear(x, W, b): return x @ W.T + b", namespace)
    assert lab.check("mlp_forward").verdict.status == "passed"
    assert lab.ready()


def test_the_need_of_an_earlier_function_is_traced_to_its_root(start):
    files = {f"hw4/{LATER}.ipynb": saved(solved(LATER))}
    _, shown = start(files, "hw7", "07_batch_norm")
    assert "`mlp_forward`: waiting for `linear`, which is not at hand; write it in 02" in shown[-1]


def test_a_saved_answer_may_use_the_progress_bar(start):
    files = {f"a/{n}.ipynb": saved(solved(n)) for n in (LESSON, THIRD[:-6])}
    files["a/06_training.ipynb"] = saved(solved("06_training", {"train": with_a_bar()}))
    _, shown = start(files, "hw8", "08_dropout")
    assert "`train`: your own, from" in shown[-1]
