import json

import numpy as np
import pytest

from autograde.judge.calling.subject import Outcome, Raised, Survey
from autograde.runner import replies
from autograde.runner.channel import Channel, Ended
from autograde.runner.values import unpack
from tests.runner.running import TIGHT, ask, linux, shared_runner

_runner = shared_runner(TIGHT)
RAISED = Raised("exception", "ValueError", "x", "cell 1")
OUTCOME = replies.outcome_message(Outcome((np.ones(2), 1), RAISED, ((0, 1),), None, "", 0.0))


def sent(message):
    written = bytearray()
    Channel(bytes, lambda data: written.extend(data) or len(data), 2**20).send(message)
    return Channel(lambda: written, len, 2**20).receive()


def with_each_field_replaced(message, junk):
    for place, item in enumerate(message):
        inner = with_each_field_replaced(item, junk) if isinstance(item, list) else []
        for other in [junk, *inner]:
            yield [*message[:place], other, *message[place + 1 :]]


@pytest.mark.parametrize("junk", [{"pickle": "x"}, {"array": ["|O8", [1], ""]}, -(10**30), [{}]])
def test_junk_in_any_field_is_a_crash(junk):
    survey = replies.survey_message(Survey("written", None, ("np",), (0,), ("W",)))
    for message, read in (
        (OUTCOME, lambda message: replies.read_outcome(message, 1)),
        (survey, replies.read_survey),
    ):
        message = sent(message)
        assert read(message)
        for damaged in with_each_field_replaced(message, junk):
            with pytest.raises(Ended):
                read(damaged)


@pytest.mark.parametrize("data", [b"{", b"[]", b"3", b"\xff", b"[" * 10**5, b"[1]" + b" " * 2**20])
def test_a_message_must_be_a_small_json_list(data):
    with pytest.raises(Ended):
        Channel(lambda: len(data).to_bytes(4, "big") + data, len, 2**20).receive()


@pytest.mark.parametrize("counts", [[5], [3], [4, 4], [-1, 1]])
def test_the_bytes_of_a_message_are_each_used_once(counts):
    data = json.dumps([{"bytes": count} for count in counts]).encode() + b"\0abcd"
    with pytest.raises(Ended):
        Channel(lambda: len(data).to_bytes(4, "big") + data, len, 2**20).receive()


@pytest.mark.parametrize(
    "tree", [json.loads("[" * 50 + "]" * 50), {"array": ["<f8", [0, 10**15], ""]}]
)
def test_values_are_bounded(tree):
    with pytest.raises(ValueError):
        unpack(tree)


def test_text_can_be_written_as_utf_8(runner):
    assert ask(runner, "def f(): print('a' + chr(0xD800))").printed == "a\ufffd\n"


@linux
def test_stray_bytes_on_the_channel_are_a_crash(runner):
    source = """
import contextlib, os
def f():
    for descriptor in range(3, 64):
        with contextlib.suppress(OSError):
            os.write(descriptor, b"debugging output")
"""
    assert ask(runner, source).raised.cause == "crash"
