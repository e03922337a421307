"""The bug in `running_statistics`, and the ways in which people fail to mend it."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from solutions.batch_norm import batch_norm, running_statistics, update_running
from solutions.notation import Array


@mistake(of=running_statistics)
def running_values_never_kept(batches: Array, alpha: float) -> Any:
    """The new averages were computed and never kept, so every batch started again from 0 and 1,
    and only the last one counted. Training never uses them, which is why it went well."""
    N = batches.shape[2]
    mean, var = np.zeros(N), np.ones(N)
    for x in batches:
        _, batch_mean, batch_var = batch_norm(x, np.ones(N), np.zeros(N), 1e-5)
        # Move a fraction alpha of the way to this batch's statistics.
        new_mean = update_running(mean, batch_mean, alpha)
        new_var = update_running(var, batch_var, alpha)
    return new_mean, new_var


@mistake(of=running_statistics)
def old_and_new_exchanged(batches: Array, alpha: float) -> Any:
    """Every batch counts now, but alpha weighs the old value and not the batch's. Look at the
    order of the arguments of `update_running`."""
    return running_statistics(batches, 1 - alpha)


@mistake(of=running_statistics)
def last_batch_alone(batches: Array, alpha: float) -> Any:
    """You return the last batch's own statistics. They are of the right size, but nothing is
    averaged: each earlier batch should still count a little."""
    return running_statistics(batches, 1.0)


@mistake(of=running_statistics)
def starting_values_returned(batches: Array, alpha: float) -> Any:
    """You return the starting values, 0 and 1. `update_running` does not change its arguments:
    under which names does your loop keep what it returns?"""
    return running_statistics(batches, 0.0)


@mistake(of=running_statistics)
def exchanged_and_still_not_kept(batches: Array, alpha: float) -> Any:
    """Your results are nearer to the batches' statistics, because alpha now weighs the old value.
    That part was right before. Still only the last batch counts: why?"""
    return running_statistics(batches[-1:], 1 - alpha)
