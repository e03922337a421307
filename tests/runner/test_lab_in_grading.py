"""The grader's `lab` behaves as the real one, or fails loudly."""

import inspect

import numpy as np
import pytest

from autograde import lab
from autograde.build import code
from autograde.build.materials import OURS
from autograde.lessons.linear_layer import figures
from autograde.runner.child.lab import STAND_INS
from autograde.runner.limits import Limits
from tests.course.staff import autograde, hand_in, marks, new_course, solved
from tests.runner.running import ask, shared_runner

runner = shared_runner(Limits(seconds=60))


def test_every_name_is_there_and_takes_the_same_arguments():
    assert {*STAND_INS, "data", "earlier"} == {*lab.__all__}
    for name, stand_in in STAND_INS.items():
        ours, real = (inspect.signature(f).parameters for f in (stand_in, getattr(lab, name)))
        assert [(p.name, p.default, p.kind) for p in ours.values()] == [
            (p.name, p.default, p.kind) for p in real.values()
        ]


@pytest.mark.parametrize(
    "expression",
    [
        "sum(lab.progress(range(5), 'steps'))",
        "lab.data.split(np.arange(10.0), np.arange(10), 0.3)[2]",
        "lab.data.iris()[0][0]",
        "figures.letter()",
        "len(lab.plots.panels(3))",
        "len(lab.plots.panels(2, alt='Two panels.'))",
        "lab.plots.matrices({'x': np.eye(2)}) is lab.plots.table('T', ['a'], {1: [2]})",
    ],
)
def test_a_value_is_the_real_one(runner, expression):
    source = f"from autograde.lessons.linear_layer import figures\ndef f(): return {expression}"
    outcome = ask(runner, source)
    assert outcome.raised is None
    assert np.array_equal(
        outcome.value, eval(expression, {"lab": lab, "np": np, "figures": figures})
    )


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("lab.progres(range(3), '')", "does not exist"),
        ("lab.progress(range(3))", "label"),
        ("ready('relu')", "`ready` is not available during grading"),
        ("check('relu').verdict", "not available during grading"),
        ("get_ipython().user_ns", "NameError"),
        ("__import__('autograde.lessons.dropout.checks')", "ModuleNotFoundError"),
    ],
)
def test_what_cannot_be_real_raises(runner, expression, said):
    assert said in ask(runner, f"def f(): return {expression}").raised.text


def with_a_bar():
    source = code.solved(OURS.references("06_training")["train"])
    assert "in range(epochs):" in source
    return source.replace("in range(epochs):", "in lab.progress(range(epochs), 'Epochs'):")


def test_a_training_loop_with_a_progress_bar_earns_its_marks(tmp_path):
    lesson, course = "06_training", new_course(tmp_path)
    books = {"bar": solved(lesson, {"train": with_a_bar()}), "plain": solved(lesson)}
    autograde("grade", hand_in(tmp_path / "work", **books), "--course", course)
    assert marks(course, "bar", lesson) == marks(course, "plain", lesson)
    assert marks(course, "bar", lesson)["train"] > 0


@pytest.mark.parametrize("module", ["debugging.runs", "arrays.figures"])
def test_what_a_lessons_cells_import_can_be_imported(runner, module):
    source = f"def f():\n    import autograde.lessons.{module} as found\n    return found.__name__"
    assert ask(runner, source).value == f"autograde.lessons.{module}"
