"""Finding out whether an output that is wrong for a batch is right for its rows, one at a time."""

import numpy as np

from autograde.judge.diagnosis.influence import Caller
from autograde.judge.scoring.cases import Trial, split
from autograde.judge.scoring.compare import as_array, same


def right_row_by_row(trial: Trial, position: int, call: Caller) -> bool:
    """The rows' results have to make up the batch's: side by side, added or averaged.

    A probe of one row would not prove it, since one row often hides other faults too.
    """
    for case in trial.ordinary:
        sizes = trial.key.sizes[case.index]
        B = sizes.get("B", 0)
        if position in case.wrong and case.expected and list(sizes.values()).count(B) == 1:
            break
    else:
        return False
    calls = [
        tuple(
            arg[i : i + 1] if isinstance(arg, np.ndarray) and arg.shape[:1] == (B,) else arg
            for arg in case.probe.args
        )
        for i in range(B)
    ]
    rows = as_array([split(trial.exercise, outcome.value)[position] for outcome in call(calls)])
    if rows is None:
        return False
    stacked = [np.concatenate(rows)] if rows.ndim > 1 else []
    wholes = [*stacked, *(whole / B for whole in stacked), rows.sum(axis=0), rows.mean(axis=0)]
    return any(same(whole, case.expected[position], trial.exercise.tolerance) for whole in wholes)
