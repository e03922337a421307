"""Run what a Program says is needed, as the grader does."""

import codeop

import numpy as np

from autograde.submission.cells import Cell
from autograde.submission.slicer import Program


def program(*sources, exercises=("f",), given=()):
    cells = [cell if isinstance(cell, Cell) else Cell("code", cell) for cell in sources]
    return Program(cells, exercises, given)


def answer(found, name="f"):
    """What the exercise returns when only its own statements have run."""
    namespace, compiler = {"np": np}, codeop.Compile()
    for statement in found.needed(name):
        exec(compiler(statement.source + "\n", "<cell>", "exec"), namespace)
    return namespace[name]()


def sources(found, name="f"):
    return [statement.source for statement in found.needed(name)]
