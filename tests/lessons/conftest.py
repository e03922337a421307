import os

import pytest

from tests.lessons.reseeding import reseeded
from tests.lessons.running import solved

# After changing an experiment, try it on more: LESSON_SEEDS=20 pytest tests/lessons/test_dropout.py
ASKED = int(os.environ.get("LESSON_SEEDS", 0))


@pytest.fixture
def printed(request):
    """The variables that the solved notebook of the module's LESSON leaves behind."""
    return solved(request.module.LESSON).values


def pytest_generate_tests(metafunc):
    module = metafunc.module
    counts = {"seen": getattr(module, "SEEDS", 5), "slow": getattr(module, "SLOW_SEEDS", 5)}
    for name in counts.keys() & set(metafunc.fixturenames):
        metafunc.parametrize(name, range(ASKED or counts[name]), ids="seed{}".format, indirect=True)


def _values(request, without):
    lesson, seed = request.module.LESSON, request.param
    return reseeded(lesson, seed, without) if seed else solved(lesson).values


@pytest.fixture
def seen(request):
    """The same, on five seeds or the module's SEEDS. Other seeds skip cells with a name in SLOW."""
    return _values(request, getattr(request.module, "SLOW", ()))


@pytest.fixture
def slow(request):
    """The variables of all cells, on as many seeds as the module's SLOW_SEEDS."""
    return _values(request, ())
