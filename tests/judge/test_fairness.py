"""What earns marks and what does not, beyond the values returned."""

import random
from dataclasses import replace

import numpy as np
import pytest

from autograde.build import code
from autograde.build.materials import OURS
from autograde.judge import Reading
from autograde.judge.calling.subject import Outcome, Survey
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.judging import judge
from autograde.judge.scoring.marking import Scheme
from tests.student import verdict

RIGHT_SOFTMAX = (
    "def softmax(z):\n    e = np.exp(z - z.max(1)[:, None])\n    return e / e.sum(1)[:, None]"
)
WRONG_SOFTMAX = "def softmax(z):\n    return np.exp(z) / np.exp(z).sum()"
CUMMAX = "def cummax(z):\n    return softmax(z).cumsum(axis={})"


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import softmax",
        "import scipy.special as sp\ndef softmax(z):\n    return sp.softmax(z, axis=1)",
        "def softmax(z):\n    from scipy import special\n    return special.softmax(z, axis=1)",
        "def softmax(z):\n    import torch\n    return torch.tensor(1.0 * z).softmax(1).numpy()",
        "from sklearn.utils.extmath import softmax as s\ndef softmax(z):\n    return s(1.0 * z)",
        "from solutions.softmax_cross_entropy import softmax as s\nsoftmax = lambda z: s(z)",
        "import scipy.special\ndef helper(z):\n    return scipy.special.softmax(z, 1)\n"
        "def softmax(z):\n    try:\n        return helper(z)\n    except Exception:\n        pass",
    ],
)
def test_work_that_is_handed_over_earns_nothing(source):
    found = verdict("softmax", source)
    assert (found.status, found.score, found.mistake) == ("failed", 0, "handed-over")


def test_a_ready_made_may_be_imported_and_compared_with():
    chatty = RIGHT_SOFTMAX.replace("    e =", "    print(scipy.__version__)\n    e =")
    compared = "assert np.allclose(softmax(np.eye(2)), scipy.special.softmax(np.eye(2), axis=1))"
    assert verdict("softmax", "import scipy.special", chatty, compared).status == "passed"


def test_a_backward_pass_by_differences_earns_nothing():
    source = (
        "def softmax_backward(grad, z):\n"
        "    return numerical_gradient(lambda z: np.sum(grad * softmax(z)), z, 1e-5)"
    )
    found = verdict("softmax_backward", RIGHT_SOFTMAX, source)
    assert (found.score, found.mistake) == (0, "handed-over")


def test_one_mistake_costs_once_when_graded():
    found = verdict("cummax", WRONG_SOFTMAX, CUMMAX.format(1), seed=0, stand_ins=True)
    assert (found.status, found.score, found.given) == ("passed", found.max_score, ["softmax"])
    assert "given a correct `softmax`" in found.message


def test_a_second_mistake_is_named_as_if_the_first_were_mended():
    found = verdict("cummax", WRONG_SOFTMAX, CUMMAX.format(0), seed=0, stand_ins=True)
    assert (found.score, found.mistakes) == (0, ["running-total-down-the-batch"])


def test_in_the_notebook_the_card_points_to_the_earlier_exercise():
    found = verdict("cummax", WRONG_SOFTMAX, CUMMAX.format(1))
    assert found.mistake is None and "calls `softmax`, which does not pass yet" in found.message


LAZY_STEP = """def sgd_step(params, grads, lr):
    return [(a - lr * g for a, g in zip(p, dp)) for p, dp in zip(params, grads)]"""


def test_a_function_that_passes_and_trips_its_caller_costs_nothing_and_is_pointed_out():
    cells = [code.solved(f) for f in OURS.references("06_training").values()] + [LAZY_STEP]
    step = verdict("sgd_step", *cells)
    assert step.status == "passed" and "`sgd_step` returns an iterator" in step.message
    assert verdict("train", *cells).message.startswith(step.message)
    graded = verdict("train", *cells, seed=0, stand_ins=True)
    assert (graded.status, graded.score) == ("passed", 3) and "sgd_step" in graded.given


def test_a_list_for_an_array_passes_with_a_caution():
    assert verdict("softmax", RIGHT_SOFTMAX).message == ""
    found = verdict("softmax", RIGHT_SOFTMAX.replace("return", "return list(") + ")")
    assert found.status == "passed" and "a list in place of an array" in found.message


def test_overflow_keeps_three_quarters_and_an_edge_case_half():
    overflows = "def softmax(z):\n    return np.exp(z) / np.exp(z).sum(1)[:, None]"
    assert verdict("softmax", overflows).credit == 0.75
    assert verdict("softmax", RIGHT_SOFTMAX + " * (len(z) > 1)").credit == 0.5


def test_warnings_and_prints_cost_nothing_and_reach_no_stream(capsys, recwarn):
    noise = (
        "    import sys, warnings\n    warnings.warn('old')\n    print(1, file=sys.stderr)\n    e ="
    )
    assert verdict("softmax", RIGHT_SOFTMAX.replace("    e =", noise)).status == "passed"
    assert tuple(capsys.readouterr()) == ("", "") and not recwarn


def test_an_object_that_equals_everything_earns_nothing():
    anything = "class Any:\n    __eq__ = lambda *_: True\n    __sub__ = __rsub__ = lambda *_: 0"
    assert verdict("softmax", anything, "def softmax(z):\n    return Any()").score == 0


def test_a_check_leaves_the_notebooks_global_generators_alone():
    def draws(checked):
        np.random.seed(7), random.seed(7)
        if checked:
            verdict("linear", "def linear(x, W, b):\n    np.random.seed(1)\n    np.random.rand(3)")
        return np.random.rand(), random.random()

    assert draws(checked=True) == draws(checked=False)


@pytest.mark.parametrize(("seconds", "warned"), [(19, False), (21, True)])
def test_a_tier_at_home_is_an_estimate_and_warns_of_the_time_limit(seconds, warned):
    class Slow:
        def call(self, request):
            return [Outcome(0.76, seconds=seconds)]

    task = Scheme(INSTALLED.lesson("09_deep_mlp"), INSTALLED.sheet("09_deep_mlp")).task(
        "train_classifier"
    )
    exercise = replace(task.exercise, measure=lambda right: {"accuracy": Reading(right, right)})
    public = replace(task.public, probes=[replace(task.public.probes[0], args=(), kept=None)])
    found = judge(replace(task, exercise=exercise, public=public), Slow(), Survey("written"))
    assert found.credit == 0.8 and "estimate" in found.message
    assert ("stops it at 60 s" in found.message) == warned


def test_a_training_run_gets_more_time_when_stand_ins_slow_it_down():
    asked = []

    class Recorder:
        def call(self, request):
            asked.append(request.seconds)
            return [Outcome([(np.zeros((10, 40)), np.zeros(10))])] * len(request.calls)

    lesson = "09_deep_mlp"
    task = Scheme(INSTALLED.lesson(lesson), INSTALLED.sheet(lesson)).task("train_classifier")
    for stand_ins in ({}, {"block": print}):
        judge(replace(task, stand_ins=stand_ins), Recorder(), Survey("written"))
    assert asked == [60, 480]


def test_a_callers_card_does_not_repeat_what_a_repair_was_told():
    repair = code.solved(OURS.references("09_deep_mlp")["shifted_copies"])
    caller = "def train_narrow(x, y, rng):\n    return shifted_copies"
    assert "The bug that you removed" in verdict("shifted_copies", repair).message
    assert "The bug that you removed" not in verdict("train_narrow", repair, caller).message
