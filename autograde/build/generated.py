"""References and mistakes for the kinds of item that write their own cells."""

import hashlib
import linecache
import textwrap
from functools import cache
from typing import Any

import numpy as np

from autograde.judge.authoring.exercise import Exercise
from autograde.judge.authoring.mistake import Function, Mistake
from autograde.judge.authoring.probe import Draw
from autograde.judge.kinds import KINDS
from autograde.judge.kinds.kind import Cell

PUBLIC_SEED = "public"


def draw_for(exercise: Exercise, seed: str, references: dict[str, Any]) -> Draw:
    """Hashing keeps probes from giving away the seed, or each other."""
    seed = seed if KINDS[exercise.kind].is_drawn_again else PUBLIC_SEED
    name = exercise.given.__name__ if exercise.given else exercise.id  # two items can share a case
    digest = hashlib.sha256(f"{seed}/{name}".encode()).digest()
    return Draw(np.random.default_rng(int.from_bytes(digest, "big")), references)


def cell_of(exercise: Exercise) -> Cell | None:
    return KINDS[exercise.kind].cell(exercise, draw_for(exercise, PUBLIC_SEED, {}))


def reference(exercise: Exercise) -> Function | None:
    cell = cell_of(exercise)
    return _function(exercise.id, cell.docstring, cell.answer) if cell else None


def mistakes(exercise: Exercise) -> list[Mistake]:
    cell = cell_of(exercise)
    return [
        Mistake(exercise.id, id, _function(exercise.id, "A mistake.", body), explanation, None)
        for id, (body, explanation) in (cell.named.items() if cell else ())
    ]


@cache
def _function(name: str, docstring: str, body: str) -> Function:
    """With source that `inspect` finds, so that it serves wherever a written function does."""
    inside = textwrap.indent(f'"""{docstring}"""\n{body}\n', "    ")
    source = f"def {name}():\n{inside}"
    file = f"<{name} {hashlib.sha256(source.encode()).hexdigest()[:8]}>"
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, file, "exec"), namespace)
    function: Function = namespace[name]
    return function
