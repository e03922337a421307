import numpy as np
import pytest

from autograde.judge import Seed
from autograde.judge.calling.subject import Request
from tests.runner.running import TIGHT, ask, linux, program, shared_runner

_runner = shared_runner(TIGHT)


@pytest.mark.parametrize(
    "own",
    [
        "",
        "def g(x):\n    raise NotImplementedError()",
        "def g(x):\n    return x +* 1",
        "def g(x):\n    while True:\n        pass",
    ],
)
def test_a_stand_in_replaces_the_name_everywhere(runner, own):
    cells = own, "table = [g]\nten = g(5)", "def f(x):\n    return g(x), table[0](x), ten"
    with runner.subject(program(*cells, exercises="gf")) as subject:
        assert subject.call(Request("f", [(1,)]))[0].raised
        request = Request("f", [(1,)], stand_ins={"g": lambda x: 2 * x})
        assert subject.call(request)[0].value == (2, 2, 10)


def test_results_keep_their_types(runner):
    def g(pair, key):
        return pair, [key], 1.5, np.ones(2), np.float32(1), (i for i in range(2))

    kinds = "[tuple, list, float, np.ndarray, np.float32, list]"
    source = f"def f(): return [type(v) for v in g((1, 2), key=3)] == {kinds}"
    assert ask(runner, source, stand_ins={"g": g}).value is True


def test_both_ends_draw_from_one_stream_through_nested_calls(runner):
    source = """
def f(rng, links):
    return [rng.random(), *g(rng, lambda: links[0][0](rng.random())), rng.random()]
"""
    stand_ins = {"g": lambda rng, theirs: (rng.random(), theirs(), rng.random())}
    outcome = ask(runner, source, Seed(1), [(abs,)], stand_ins=stand_ins)
    assert outcome.value == list(np.random.default_rng(1).random(5))


def test_exceptions_cross_in_both_directions(runner):
    source = "def f():\n    try:\n        g([])\n    except IndexError:\n        return 1"
    assert ask(runner, source, stand_ins={"g": lambda x: x[0]}).value == 1
    source = "def mine():\n    return 1 / 0\ndef f():\n    return g(mine)"
    raised = ask(runner, source, stand_ins={"g": lambda theirs: theirs()}).raised
    assert (raised.text, raised.line) == ("ZeroDivisionError: division by zero", "return 1 / 0")


def count_to(n):
    for _ in range(n):
        pass


@linux
@pytest.mark.parametrize(
    ("body", "stand_in", "says"),
    [
        ("g(10**15)", count_to, "processor time"),
        ("[g(1) for _ in iter(int, 1)]", count_to, "processor time"),
        ("g(10**8).sum()", lambda n: np.empty(n)[:1], "MB of memory"),
        ("g(f)", lambda theirs: theirs(), "RecursionError"),
    ],
)
def test_a_stand_in_is_held_to_the_limits(runner, body, stand_in, says):
    assert says in ask(runner, f"def f(): return {body}", stand_ins={"g": stand_in}).raised.text
