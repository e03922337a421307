"""Forms of a right result that keep their marks, but on which later code may stumble."""

import numpy as np

from autograde.judge.scoring.cases import Trial
from autograde.judge.scoring.compare import leaves
from autograde.judge.scoring.verdict import Finding


def cautions(trial: Trial) -> list[Finding]:
    if trial.exercise.measure:
        return []
    name = f"`{trial.exercise.id}`"
    if any(case.outcome.lazy for case in trial.cases):
        text = (
            f"{name} returns an iterator, or a list of them, as a generator expression, `map` and "
            "`reversed` make. The values are right, but they can be read only once and cannot be "
            "indexed, which will stop later cells. Wrap it in `list` or `tuple`."
        )
    elif any(
        isinstance(actual, list | tuple) and isinstance(expected, np.ndarray)
        for case in trial.cases
        for _, actual, expected in leaves(case.seen.outputs, case.expected)
    ):
        text = (
            f"{name} returns a list in place of an array. The values are right, but later cells "
            "do arithmetic on them. Wrap it in `np.array`."
        )
    else:
        return []
    return [Finding(None, text)]
