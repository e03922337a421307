"""What the tests of the confined process share."""

import functools
import sys

import pytest

from autograde.judge.calling.subject import Request
from autograde.runner.limits import Limits
from autograde.runner.protection import protection
from autograde.runner.runner import Runner
from autograde.submission.cells import Cell
from autograde.submission.slicer import Program

TIGHT = Limits(seconds=0.25, wall_factor=400, memory_mb=300, scratch_mb=4, reply_mb=1)
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def program(*cells, exercises=("f",)):
    return Program([Cell("code", source) for source in cells], exercises)


def ask(runner, source, *args, **options):
    """The outcome of one call of `f`, which `source` defines."""
    with runner.subject(program(source)) as subject:
        (outcome,) = subject.call(Request("f", [args], **options))
    return outcome


def shared_runner(limits):
    @pytest.fixture(scope="module", name="runner")
    def fixture():
        with Runner(limits) as runner:
            yield runner

    return fixture


@functools.cache
def has_landlock():
    return "references" in protection().held
