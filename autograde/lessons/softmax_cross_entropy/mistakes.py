"""What people get wrong in softmax, cummax and maxout."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from solutions.notation import Array
from solutions.softmax_cross_entropy import (
    cummax,
    cummax_backward,
    maxout,
    maxout_backward,
    softmax,
    softmax_backward,
)


@mistake(of=softmax)
def no_shift(z: Array) -> Array:
    """This is the slide's formula, and the mathematics is right. But e^z overflows from z = 710
    and is 0 below −745, which gives inf/inf or 0/0. Softmax does not change when one number is
    taken from a whole row: which number makes every exponential safe?"""
    return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)


@mistake(of=softmax)
def one_shift_for_all_rows(z: Array) -> Array:
    """You subtract the largest score of the whole batch. That prevents overflow, but a row far
    below that score becomes all zeros, and then 0/0. Each row needs its own shift."""
    e = np.exp(z - z.max())
    return e / e.sum(axis=1, keepdims=True)


@mistake(of=softmax)
def shift_too_small(z: Array) -> Array:
    """Your shift is right in principle, but leaves positive scores in a row: where they lie far
    apart, the exponential still overflows. After the shift no score should be above 0."""
    e = np.exp(z - z.mean(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


@mistake(of=softmax)
def normalised_over_the_whole_batch(z: Array) -> Array:
    """Your probabilities add up to 1 over the whole array, so each row adds up to less. Every
    sample has its own distribution: which axis should the sum run along?"""
    e = np.exp(z - z.max())
    return e / e.sum()


@mistake(of=softmax)
def total_of_all_shifted_rows(z: Array) -> Array:
    """You shift each row by itself, but divide by the total of the whole array, so a row adds up
    to less than 1. The sum needs an axis, just as the maximum has."""
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum()


@mistake(of=softmax)
def normalised_down_the_columns(z: Array) -> Array:
    """Your columns add up to 1, which is right for INF721's layout, with a sample in each column.
    Here a sample is a row, and its K classes share the probability."""
    return softmax(z.T).T


@mistake(of=softmax)
def row_totals_along_the_wrong_axis(z: Array) -> Array:
    """Your row totals have the shape (B,), and NumPy lines a vector up with the columns. To
    divide each row by its own total, they need the shape (B, 1): look up `keepdims`."""
    return np.exp(z) / np.exp(z).sum(axis=1)


@mistake(of=softmax)
def shifted_totals_along_the_wrong_axis(z: Array) -> Array:
    """Your shift is right, but your row totals have the shape (B,), and NumPy lines a vector up
    with the columns. They need to keep their axis, as your maxima do."""
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1)


@mistake(of=softmax)
def maxima_and_totals_lose_their_axis(z: Array) -> Array:
    """Your row maxima and row totals have the shape (B,), and NumPy lines a vector up with the
    columns. To meet the rows they need the shape (B, 1): look up `keepdims`."""
    e = np.exp(z - z.max(axis=1))
    return e / e.sum(axis=1)


@mistake(of=softmax)
def probabilities_truncated(z: Array) -> Array:
    """For integer scores, your probabilities are cut down to 0. An array made by `np.zeros_like`
    or `copy` has the type of z as well as its shape."""
    return softmax(z).astype(z.dtype)


@mistake(of=softmax_backward)
def diagonal_only(grad: Array, z: Array) -> Array:
    """You use the slope ŷ(1 − ŷ) entry by entry, as for a sigmoid. But a score is in the
    denominator of every probability of its row, so all K entries of `grad` reach it."""
    s = softmax(z)
    return grad * s * (1 - s)


@mistake(of=softmax_backward)
def inner_sum_down_the_batch(grad: Array, z: Array) -> Array:
    """The sum of `grad` times ŷ runs over the samples. Rows do not affect each other: a score
    competes with the other classes of its own sample."""
    s = softmax(z)
    return s * (grad - (grad * s).sum(axis=0))


@mistake(of=softmax_backward)
def inner_sum_over_everything(grad: Array, z: Array) -> Array:
    """The sum of `grad` times ŷ runs over the whole array. Each sample needs its own sum, over
    its K classes."""
    s = softmax(z)
    return s * (grad - (grad * s).sum())


@mistake(of=softmax_backward)
def inner_sum_not_weighted(grad: Array, z: Array) -> Array:
    """You subtract the plain sum of a row of `grad`. Each entry counts in proportion to its own
    probability. A test: the rows of dz must add up to 0."""
    return softmax(z) * (grad - grad.sum(axis=1, keepdims=True))


@mistake(of=softmax_backward)
def inner_sum_divided_by_the_classes(grad: Array, z: Array) -> Array:
    """You take the mean of `grad` times ŷ along each row, which divides by K. The probabilities
    add up to 1, so the sum of those products is the weighted average already."""
    s = softmax(z)
    return s * (grad - (grad * s).mean(axis=1, keepdims=True))


@mistake(of=softmax_backward)
def scores_taken_as_probabilities(grad: Array, z: Array) -> Array:
    """Your formula is right for the probabilities, but you apply it to z. A backward function is
    given the forward's input, so it has to compute the softmax again."""
    return z * (grad - (grad * z).sum(axis=1, keepdims=True))


@mistake(of=softmax_backward, id="no-shift")
def backward_without_shift(grad: Array, z: Array) -> Array:
    """The mathematics is right, but you compute the probabilities by the slide's formula, which
    overflows for large scores. You have already written a version that does not."""
    s = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
    return s * (grad - (grad * s).sum(axis=1, keepdims=True))


@mistake(of=cummax)
def running_maximum(z: Array) -> Array:
    """You return the running maximum of z, which is what the name means in PyTorch and pandas. In
    the lecture it is short for "cumulative softmax", and every row ends in 1."""
    return np.maximum.accumulate(z, axis=1)


@mistake(of=cummax)
def running_maximum_of_softmax(z: Array) -> Array:
    """You keep the largest probability so far. Despite its name, cummax adds the probabilities
    up, so that every row ends in 1."""
    return np.maximum.accumulate(softmax(z), axis=1)


@mistake(of=cummax)
def softmax_of_the_running_total(z: Array) -> Array:
    """You add up the scores and then take the softmax. The steps go the other way round: the
    result should rise along each row and end in 1."""
    return softmax(np.cumsum(z, axis=1))


@mistake(of=cummax)
def running_total_of_the_scores(z: Array) -> Array:
    """You add up the scores themselves. They have to become probabilities first, so that the
    total rises from 0 to 1."""
    return np.cumsum(z, axis=1)


@mistake(of=cummax)
def running_total_flattened(z: Array) -> Array:
    """Your running total carries on from one row into the next. With no axis given, `np.cumsum`
    flattens its input."""
    return np.cumsum(softmax(z))


@mistake(of=cummax)
def running_total_down_the_batch(z: Array) -> Array:
    """Your running total goes down the columns, from one sample to the next. It should run along
    each sample's own K entries."""
    return np.cumsum(softmax(z), axis=0)


@mistake(of=cummax, id="no-shift")
def cummax_without_shift(z: Array) -> Array:
    """This is the slide's formula, and the mathematics is right, but it overflows for large
    scores. Your `softmax` has the cure already."""
    return np.cumsum(np.exp(z), axis=1) / np.exp(z).sum(axis=1, keepdims=True)


@mistake(of=cummax_backward)
def gradient_totalled_forwards(grad: Array, z: Array) -> Array:
    """You total `grad` from the left, as the forward pass does. Probability k is part of output k
    and of those after it, so it collects their gradients."""
    return softmax_backward(np.cumsum(grad, axis=1), z)


@mistake(of=cummax_backward)
def running_total_skipped(grad: Array, z: Array) -> Array:
    """This is the backward pass of softmax alone. The gradient first has to go back through the
    running total, in which each probability feeds several outputs."""
    return softmax_backward(grad, z)


@mistake(of=cummax_backward)
def not_reversed_back(grad: Array, z: Array) -> Array:
    """You reverse `grad` to total it from the right, but leave the totals reversed. The first
    probability should get the sum of the whole row."""
    return softmax_backward(np.cumsum(grad[:, ::-1], axis=1), z)


@mistake(of=maxout)
def pieces_by_stride(z: Array, pieces: int) -> Array:
    """Your groups take columns that lie a stride apart. Some libraries group them so, but here a
    unit's pieces are adjacent: with 2 pieces, columns 0 and 1 make the first unit."""
    return z.reshape(len(z), pieces, -1).max(axis=1)


@mistake(of=maxout)
def pieces_taken_as_units(z: Array, pieces: int) -> Array:
    """You make `pieces` groups. That number is the size of each group, so a row has N / pieces
    of them."""
    return z.reshape(len(z), pieces, -1).max(axis=2)


@mistake(of=maxout)
def one_maximum_for_each_row(z: Array, pieces: int) -> Array:
    """You take the largest entry of each whole row, which is the lecture's single maxout unit. A
    layer has several units, each with its own group of columns."""
    return z.max(axis=1)


@mistake(of=maxout)
def one_maximum_in_all(z: Array, pieces: int) -> Any:
    """You return the largest entry of the whole array. Each sample needs a row of results, with
    one maximum for each group of columns."""
    return z.max()


@mistake(of=maxout)
def maximum_down_the_batch(z: Array, pieces: int) -> Array:
    """Your groups are right, but the maximum runs over the samples. It is the axis of the pieces
    that should disappear."""
    return z.reshape(len(z), -1, pieces).max(axis=0)


@mistake(of=maxout)
def position_of_the_maximum(z: Array, pieces: int) -> Array:
    """You return which piece is the largest. A maxout unit passes on that piece's value, so that
    its output is a continuous function of its input."""
    return z.reshape(len(z), -1, pieces).argmax(axis=2)


@mistake(of=maxout_backward)
def every_tied_piece_in_full(grad: Array, z: Array, pieces: int) -> Array:
    """Where pieces tie, each of them gets the unit's whole gradient. If they all rise by h, the
    output rises by only h, so their shares have to add up to 1."""
    return np.repeat(grad, pieces, axis=1) * (z == np.repeat(maxout(z, pieces), pieces, axis=1))


@mistake(of=maxout_backward)
def gradient_to_every_piece(grad: Array, z: Array, pieces: int) -> Array:
    """Every piece gets its unit's gradient. Move a piece that is not the largest by a little:
    what happens to the output?"""
    return np.repeat(grad, pieces, axis=1)


@mistake(of=maxout_backward)
def winners_without_grad(grad: Array, z: Array, pieces: int) -> Array:
    """You mark the winning pieces with 1, which is the local slope. The chain rule multiplies it
    by the gradient that arrives at each unit."""
    return maxout_backward(np.ones(grad.shape), z, pieces)
