"""A lesson's own cells, run again on the references with other random numbers and no figures.

A learner's right answers may draw their numbers in another way than ours, so what the text says
of an experiment has to hold whatever the seed.
"""

import ast
import inspect
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from io import StringIO
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from autograde import lab
from autograde.build import text
from autograde.build.materials import OURS
from autograde.judge.authoring.exercise import module_of


def ignore(*args, **kwargs):
    pass


def explore(draw, discussed=(), **controls):
    draw(**{name: start for name, (_, start) in controls.items()})


def _namespace(lesson):
    figures = import_module(f"autograde.lessons.{module_of(lesson)}.figures")
    without_drawing = {
        name: ignore if function.__annotations__.get("return") is None else function
        for name, function in inspect.getmembers(figures, inspect.isfunction)
    }
    names = {
        "np": np,
        "lab": SimpleNamespace(data=lab.data, explore=explore, progress=lambda items, _: items),
        "figures": SimpleNamespace(**without_drawing),
        "ready": lambda *exercises: True,
    }
    for each in [*OURS.lessons_before(lesson), lesson]:
        names |= OURS.references(each)
    return names


def _cells(lesson, seed, without):
    for part in text.parts(OURS, lesson):
        if isinstance(part, text.Given):
            cell = ast.parse(part.source.replace("random_state=0", f"random_state={seed}"))
            if not {n.id for n in ast.walk(cell) if isinstance(n, ast.Name)} & set(without):
                yield compile(cell, lesson, "exec")


@cache
def reseeded(lesson, seed, without):
    """The variables that the cells leave, but for the cells that use a name in `without`.

    Every generator is seeded anew, so the data is also split in another way.
    """
    names, generator = _namespace(lesson), np.random.default_rng

    def another(own=None):
        return generator(own + 1000 * seed if isinstance(own, int) else own)

    with patch("numpy.random.default_rng", another), redirect_stdout(StringIO()):
        for cell in _cells(lesson, seed, without):
            exec(cell, names)
    return SimpleNamespace(**names)
