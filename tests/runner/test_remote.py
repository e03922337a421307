import numpy as np
import pytest

from autograde.judge import Seed
from autograde.judge.calling.local import Local
from autograde.judge.calling.subject import Ban, Request
from autograde.runner.limits import Limits, Means
from autograde.runner.runner import Runner
from tests.runner.running import ask, program, shared_runner

_runner = shared_runner(Limits(seconds=30))
EARLIER = {"first": "def twice(x):\n    return 2 * x\n\ndef thrice(x):\n    return 3 * x"}


@pytest.mark.parametrize(
    "body",
    [
        "return x @ x.T, [rng.random(), None, True]",
        "x += 1; print('hello'); return x.astype('float32')[::2]",
        "return type('Equal', (), {'__eq__': lambda *_: True})()",
        "return (row for row in x)",
        "return x.sum(), float('nan'), np.zeros((0, 3))",
        "return x * offset",
    ],
)
def test_results_are_those_of_a_notebook(runner, body):
    source = f"offset = np.arange(2)\ndef f(x, rng):\n    {body}"
    request = Request("f", [(np.eye(2), Seed(3))], Ban(), twice=True)
    namespace = {"np": np, "__name__": "__main__"}
    exec(source, namespace)
    seen = []
    with runner.subject(program(source)) as subject:
        for each in (subject, Local(namespace)):
            (o,) = each.call(request)
            seen.append(repr((each.survey("f"), o.value, o.again, o.touched, o.printed, o.raised)))
    assert seen[0] == seen[1]


def test_surveys_and_errors_point_at_the_students_lines(runner):
    cells = (
        "def stub(x):\n    raise NotImplementedError()",
        "def typo(x):\n    return (x +* 2)",
        "y = 1\n\ndef wrong(x):\n    return x / 0",
    )
    with runner.subject(program(*cells, exercises=["stub", "typo", "wrong", "gone"])) as subject:
        assert [subject.survey(name).state for name in ("stub", "gone")] == ["stub", "missing"]
        typo = subject.survey("typo").problem
        wrong = subject.call(Request("wrong", [(1,)]))[0].raised
    assert (typo.text[:12], typo.where) == ("SyntaxError:", "cell 2, line 2")
    assert (wrong.line, wrong.where) == ("return x / 0", "cell 3, line 4, in `wrong`")


def test_what_a_notebook_provides_is_there(runner):
    source = """
from autograde import lab
from autograde.lab import check, ready
from solutions.notation import Array
import inspect, solutions.first
triple = lab.earlier("thrice")
waits = ready("f")
def f(x: Array):
    lab.begin("08", {}), check(f), hint(f), display(x)
    try:
        return inspect.getsource(twice)
    except OSError:
        return twice(x), triple(x), solutions.first.twice(x), waits, __name__ == "__main__"
"""
    with runner.subject(program(source), EARLIER, ["twice"]) as subject:
        assert subject.call(Request("f", [(1,)]))[0].value == (2, 3, 2, False, True)
    with runner.subject(program("f = twice"), EARLIER, ["twice"]) as subject:
        assert not subject.survey("f").own


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import torch.nn.functional as F\ndef f(x): return F.relu(x)", "torch.nn.functional.relu"),
        ("def f(x):\n    import jax\n    return jax.nn.relu(x)", "jax.nn.relu"),
        ("from solutions.activations import relu as f", "solutions.activations.relu"),
        ("from solutions import dropout as d\ndef f(x): return d.g(x)", "solutions.dropout.g"),
        ("import keras\ng = keras.ReLU()\ndef f(x): return g(x)", "keras.ReLU"),
        ("from scipy.special import expit\ndef f(x): return expit(x)", "scipy.special.expit"),
    ],
)
def test_handing_over_is_noticed(runner, source, name):
    raised = ask(runner, source, 1.0, ban=Ban()).raised
    assert (raised.cause, raised.text) == ("handed-over", name)


def test_libraries_work(runner):
    source = """
import torch
import sklearn
REAL = len(sklearn.__version__) > 0
from scipy.constants import golden
import matplotlib.pyplot as plt
def f():
    plt.plot([1, 2]), plt.savefig("plot.png"), plt.show()
    return golden, torch.pi, REAL
"""
    assert ask(runner, source, ban=Ban()).value == ((1 + 5**0.5) / 2, np.pi, True)


def test_nothing_passes_from_hidden_calls_to_public_ones(runner):
    source = """
import os
def f(x):
    before = len(os.listdir()), getattr(np.ones, "seen", 0)
    open("seen", "w").close() if x else None
    np.ones.seen = x
    return before
"""
    with runner.subject(program(source)) as subject:
        assert subject.call(Request("f", [(7,), (7,)], hidden=True))[1].value == (1, 7)
        assert subject.call(Request("f", [(0,)]))[0].value == (0, 0)


def test_each_request_has_a_fresh_namespace(runner):
    with runner.subject(program("seen = []\ndef f():\n    seen.append(1)\n    return seen")) as s:
        assert [s.call(Request("f", [()]))[0].value for _ in range(2)] == [[1], [1]]


def test_without_fork_a_process_is_spawned():
    source = "def f(g, x):\n    while x is None:\n        pass\n    return g(x) + 1"
    with Runner(Limits(seconds=0.5, wall_factor=200), means=Means(fork=False)) as runner:
        calls = [(np.sum, np.ones(10**5)), (np.sum, None)]
        with runner.subject(program(source)) as subject:
            answered, stuck = subject.call(Request("f", calls))
    assert (answered.value, stuck.raised.cause) == (10**5 + 1, "timeout")
