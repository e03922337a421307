import numpy as np
import pytest

from autograde.judge.calling.subject import Request
from autograde.runner.limits import Limits
from autograde.runner.runner import Runner
from tests.runner.accidents import ACCIDENTS, in_answer, in_scratch_cell
from tests.runner.running import TIGHT, ask, linux, program, shared_runner

pytestmark = linux
_runner = shared_runner(TIGHT)
SOUND = "def sound(x, n=200):\n    return sound(x, n - 1) if n else np.tanh(x)"
LOOP = "while True:\n    pass"


def assert_sound(subject):
    (outcome,) = subject.call(Request("sound", [(0.5,)]))
    assert outcome.value == np.tanh(0.5)


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_in_an_answer_costs_only_that_exercise(runner, name):
    code, cause, says = ACCIDENTS[name]
    with runner.subject(program(SOUND, in_answer(code), exercises=["double", "sound"])) as subject:
        (outcome,) = subject.call(Request("double", [(4,)]))
        assert_sound(subject)
    if cause is None:
        assert outcome.value == 8
    else:
        assert outcome.raised.cause == cause
        assert says in outcome.raised.text
        assert "cell 2" in (outcome.raised.where if cause == "exception" else outcome.raised.text)


@pytest.mark.parametrize("name", [name for name, case in ACCIDENTS.items() if case.cause])
def test_a_needed_statement_that_fails_is_dropped_and_named(runner, name):
    code, cause, says = ACCIDENTS[name]
    cells = SOUND, in_scratch_cell(code), "def double(x):\n    return FACTOR * x if x else 0"
    with runner.subject(program(*cells, exercises=["double", "sound"])) as subject:
        wanting, unaffected = subject.call(Request("double", [(4,), (0,)]))
        assert_sound(subject)
        (note,) = subject.notes
    assert (wanting.raised.cause, unaffected.value) == (cause, 0)
    assert all("cell 2" in text and says in text for text in (wanting.raised.text, note))


def test_calls_before_the_fatal_one_are_kept_and_later_ones_are_not_run(runner):
    seen = []
    source = "def f(x, tell):\n    tell(x)\n    while x == 2:\n        pass\n    return x"
    with runner.subject(program(source)) as subject:
        outcomes = subject.call(Request("f", [(x, seen.append) for x in (1, 2, 3)]))
    assert (outcomes[0].value, seen) == (1, [1, 2])
    assert outcomes[1] == outcomes[2]
    assert "0.25 seconds" in outcomes[1].raised.text


def test_a_looping_statement_is_paid_for_once(runner, monkeypatch):
    starts, start = [], runner._launcher.start
    monkeypatch.setattr(runner._launcher, "start", lambda: starts.append(1) or start())
    cells = in_scratch_cell(LOOP), "def f(): return FACTOR", "def g(): return FACTOR"
    with runner.subject(program(*cells, exercises="fg")) as subject:
        asked = [Request(name, [()], hidden=hidden) for hidden in (True, False) for name in "fg"]
        assert {subject.call(request)[0].raised.cause for request in asked} == {"timeout"}
    assert len(starts) == 3  # the one that looped, then a public and a hidden one


def test_a_request_can_raise_the_limit(runner):
    source = (
        "import time\ndef f():\n    end = time.process_time() + 0.6\n"
        "    while time.process_time() < end:\n        pass\n    return 1"
    )
    assert ask(runner, source, seconds=5).value == 1


def test_the_whole_submission_has_a_limit():
    with Runner(Limits(submission_seconds=0.1)) as runner:
        assert "whole notebook" in ask(runner, in_answer(LOOP, "f"), 1).raised.text


def test_too_large_a_result_is_refused(runner):
    assert "limit of 1 MB" in ask(runner, "def f(): return np.ones(10**6)").raised.text


@pytest.mark.parametrize("value", [0, -1, "ten", True, float("nan")])
def test_a_senseless_limit_is_named(value):
    with pytest.raises(ValueError, match="memory_mb"):
        Limits(memory_mb=value)


def test_a_replay_runs_each_statement_once_and_gives_up_after_many_fatal_ones(runner):
    counts = "import os\nopen('runs', 'a').write('x')\nexec('')"
    answer = "def f():\n    return len(open('runs').read())"
    found = program(counts, answer, 'check("f")', "exec('')", *["os._exit(0)"] * 30)
    first, last = found.replays("f")
    with runner.subject(found) as subject:
        for statements in (first, last[: len(first) + 1]):
            subject.turn_to(statements)
            assert subject.call(Request("f", [()]))[0].value == 1
        subject.turn_to(last)
        assert "more than 20 statements" in subject.survey("f").problem.text
