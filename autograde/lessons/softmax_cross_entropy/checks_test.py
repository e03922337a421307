"""The versions of log-sum-exp on which a learner's test is tried."""

import numpy as np
from numpy.typing import ArrayLike

from autograde.judge import Lesson, Suspects
from autograde.judge.authoring.probe import Array

lesson = Lesson("05_softmax_cross_entropy")


def pair_by_pair(z: ArrayLike) -> Array:
    """Work out your expected values again: the plain formula overflows for large scores."""
    return np.asarray(np.logaddexp.reduce(np.asarray(z, float), axis=1))


def rounded_differently(z: ArrayLike) -> Array:
    """Its last digits are rounded differently: do you compare floats with `==`?"""
    return pair_by_pair(z) * (1 + 1e-14)


def _shifted_by(shift: ArrayLike, z: ArrayLike) -> Array:
    with np.errstate(all="ignore"):
        terms = [np.exp(column - shift) for column in np.asarray(z, float).T]
        return np.asarray(shift + np.log(sum(terms)))


def largest_alone(z: ArrayLike) -> Array:
    """It is right only where one score is far above the rest of its row."""
    return np.array([max(row) for row in np.asarray(z, float)])


def shift_not_added_back(z: ArrayLike) -> Array:
    """It shifts the scores and forgets to undo that. It is right if a row's largest score is 0."""
    return pair_by_pair(z) - largest_alone(z)


def down_the_columns(z: ArrayLike) -> Array:
    """It works along the wrong axis, which an input can hide if its rows equal its columns."""
    return pair_by_pair(np.transpose(z))


def no_shift(z: ArrayLike) -> Array:
    """It follows the formula as it is printed, and is right for scores of a moderate size."""
    return _shifted_by(0, z)


def one_shift_for_all_rows(z: ArrayLike) -> Array:
    """It uses one shift for the whole batch. That works while all rows are of a similar size."""
    return _shifted_by(np.max(z), z)


def shifted_by_the_mean(z: ArrayLike) -> Array:
    """It shifts each row by its mean. That works unless a row's own scores are thousands apart."""
    return _shifted_by(np.asarray(z, float).mean(axis=1), z)


@lesson.test(points=2)
def test_log_sum_exp() -> Suspects:
    return Suspects(
        right=[pair_by_pair, rounded_differently],
        wrong=[
            largest_alone,
            shift_not_added_back,
            down_the_columns,
            no_shift,
            one_shift_for_all_rows,
            shifted_by_the_mean,
        ],
    )
