"""What people get wrong in the capstone, the challenge, and the data for them."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from solutions.deep_mlp import shifted_copies, train_classifier, train_narrow
from solutions.notation import Array


@mistake(of=shifted_copies)
def labels_repeated_in_place(x: Array, y: Array, shifts: list[int]) -> Any:
    """`np.repeat` turns the labels 3, 7 into 3, 3, 7, 7, but the signals came in the order 3, 7,
    3, 7. The shapes fitted, so nothing raised, and most signals had another signal's label."""
    # One copy of all the signals for each shift.
    copies = [np.roll(x, shift, axis=1) for shift in shifts]
    signals = np.concatenate(copies)
    # A shift does not change the class, so each label is needed once for each shift.
    labels = np.repeat(y, len(shifts))
    return signals, labels


@mistake(of=shifted_copies)
def rolled_without_an_axis(x: Array, y: Array, shifts: list[int]) -> Any:
    """The end of each signal turns up at the front of the next one. Without an axis, `np.roll`
    treats the whole array as one long row."""
    return np.concatenate([np.roll(x, shift) for shift in shifts]), np.tile(y, len(shifts))


@mistake(of=shifted_copies)
def rows_rolled(x: Array, y: Array, shifts: list[int]) -> Any:
    """Your signals change places with each other, and none of them is shifted. Which axis runs
    along a signal?"""
    return np.concatenate([np.roll(x, shift, 0) for shift in shifts]), np.tile(y, len(shifts))


@mistake(of=shifted_copies)
def labels_rolled_too(x: Array, y: Array, shifts: list[int]) -> Any:
    """You shift the labels as well. A shift moves the values inside a row, and each row stays
    where it is, so its label has to stay too."""
    return shifted_copies(x, y, shifts)[0], np.concatenate([np.roll(y, s) for s in shifts])


@mistake(of=train_classifier)
def batch_norm_not_folded(x: Array, y: Array, rng: Any) -> Any:
    """Your list holds something other than pairs (W, b), such as a block's four parameters. The
    check runs a plain ReLU network, so fold batch norm and dropout in before you return."""
    ones = np.ones(16)
    return [(rng.normal(size=(16, 40)), ones, ones, ones), (rng.normal(size=(10, 16)), ones[:10])]


@mistake(of=train_classifier)
def weights_as_in_by_out(x: Array, y: Array, rng: Any) -> Any:
    """One of your matrices is (inputs, outputs), which is CS231n's convention. Here W has a row for
    each output unit, so the first is (its width, 40)."""
    return [(rng.normal(size=(40, 10)), np.zeros(10))]


@mistake(of=train_classifier)
def training_diverged(x: Array, y: Array, rng: Any) -> Any:
    """Your weights hold NaN or infinity, which is how training ends when its steps are too long.
    Print the loss as it goes, and try a learning rate a third as large."""
    return [(np.full((10, 40), np.nan), np.zeros(10))]


@mistake(of=train_classifier)
def no_better_than_guessing(x: Array, y: Array, rng: Any) -> Any:
    """Your layers are hardly better than guessing. Print the training loss. If it stays near 2.3,
    see that each step's new parameters are kept, and try another learning rate. If it falls, see
    that you train on the arguments x and y, whose shapes are new, and that you fold the trained
    parameters, with the running statistics that training left."""
    return [(rng.normal(size=(10, 40)), np.zeros(10))]


@mistake(of=train_narrow)
def plain_layers_returned(x: Array, y: Array, rng: Any) -> Any:
    """An item before the last is not a skip block's four arrays (W1, b1, W2, b2). This network is
    not folded into plain layers: return its parameters as you trained them."""
    return [(rng.normal(size=(8, 40)), np.zeros(8)), (rng.normal(size=(10, 8)), np.zeros(10))]


@mistake(of=train_narrow)
def blocks_blew_up(x: Array, y: Array, rng: Any) -> Any:
    """Your weights hold NaN or infinity. Print the very first loss. If it is far above 4, the
    values grow from block to block before any training: how could a block start by changing x
    only a little? If it is about 4 or less, try a learning rate a third as large."""
    return [(np.full((10, 40), np.nan), np.zeros(10))]


@mistake(of=train_narrow)
def blocks_learned_nothing(x: Array, y: Array, rng: Any) -> Any:
    """Your network is hardly better than guessing. Print the training loss. See that you keep the
    parameters that each round of training returns, and that you train on the arguments x and y,
    whose shapes are new."""
    return [(np.zeros((10, 40)), np.zeros(10))]
