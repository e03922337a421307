"""Run what a Program says is needed, as the grader does."""

import codeop
from contextlib import suppress

import numpy as np

from autograde.submission.cells import Cell
from autograde.submission.slicer import Program


def program(*sources, exercises=("f",), given=()):
    cells = [cell if isinstance(cell, Cell) else Cell("code", cell) for cell in sources]
    return Program(cells, exercises, given)


def _result(statements, name):
    namespace, compiler = {"np": np}, codeop.Compile()
    for statement in statements:
        with suppress(Exception):
            exec(compiler(statement.source + "\n", "<cell>", "exec"), namespace)
    return namespace[name]()


def answer(found, name="f"):
    """What the exercise returns when only its own statements have run."""
    return _result(found.needed(name), name)


def by_any_way(found, name="f"):
    """What it returns from its slice, and from each replay."""
    results = []
    for statements in [found.needed(name), *found.replays(name)]:
        with suppress(Exception):
            results.append(_result(statements, name))
    return results


def sources(found, name="f"):
    return [statement.source for statement in found.needed(name)]
