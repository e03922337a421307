"""Right answers to lesson 05 that do not look like the reference."""

from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.notation import Array
from solutions.softmax_cross_entropy import (
    absolute_loss,
    binary_cross_entropy,
    cross_entropy,
    cummax,
    cummax_backward,
    maxout,
    maxout_backward,
    mean_squared_error,
    softmax,
    softmax_backward,
    softmax_cross_entropy,
)


@accepted(of=softmax)
def exponential_of_log_softmax(z: Array) -> Array:
    return np.exp(z - np.logaddexp.reduce(z.astype(float), axis=-1)[:, None])


@accepted(of=softmax)
def differences_that_may_overflow(z: Array) -> Any:
    return [[1 / np.exp(row - score).sum() for score in row] for row in z]


@accepted(of=softmax_backward)
def jacobian_of_each_sample(grad: Array, z: Array) -> Array:
    pairs = zip(softmax(z), grad, strict=True)
    return np.array([(np.diag(s) - np.outer(s, s)) @ g for s, g in pairs])


@accepted(of=softmax_backward)
def two_terms(grad: Array, z: Array) -> Array:
    s = softmax(z)
    return grad * s - np.einsum("bj,bj,bk->bk", grad, s, s)


@accepted(of=cummax)
def triangular_matrix(z: Array) -> Array:
    return softmax(z) @ np.tri(z.shape[1]).T


@accepted(of=cummax)
def totals_over_the_last(z: Array) -> Array:
    totals = np.exp(z.T - z.max(axis=1)).cumsum(axis=0)
    return (totals / totals[-1]).T


@accepted(of=cummax_backward)
def triangular_matrix_backwards(grad: Array, z: Array) -> Array:
    return softmax_backward(grad @ np.tri(z.shape[1]), z)


@accepted(of=cummax_backward)
def closed_form(grad: Array, z: Array) -> Array:
    later = grad.sum(axis=1)[:, None] - grad.cumsum(axis=1) + grad
    return softmax(z) * (later - (grad * cummax(z)).sum(axis=1)[:, None])


@accepted(of=maxout)
def strided_slices(z: Array, pieces: int) -> Any:
    return np.maximum.reduce([z[:, k::pieces] for k in range(pieces)])


@accepted(of=maxout)
def sorted_groups(z: Array, pieces: int) -> Any:
    return [[sorted(row[k : k + pieces])[-1] for k in range(0, len(row), pieces)] for row in z]


@accepted(of=maxout_backward)
def ties_share_equally(grad: Array, z: Array, pieces: int) -> Array:
    won = z.reshape(*grad.shape, pieces) == maxout(z, pieces)[..., None]
    return (grad[..., None] * won / won.sum(axis=-1, keepdims=True)).reshape(z.shape)


@accepted(of=maxout_backward)
def last_of_a_tie_wins(grad: Array, z: Array, pieces: int) -> Array:
    dz = np.zeros(z.shape)
    for (i, unit), g in np.ndenumerate(grad):
        group = z[i, unit * pieces : (unit + 1) * pieces]
        dz[i, (unit + 1) * pieces - 1 - np.argmax(group[::-1])] = g
    return dz


@accepted(of=mean_squared_error)
def squared_norm(pred: Array, y: Array) -> Any:
    return np.linalg.norm(y - pred) ** 2 / y.size


@accepted(of=mean_squared_error)
def products_with_ones(pred: Array, y: Array) -> Array:
    B, K = y.shape
    return np.ones((1, B)) @ np.square(pred - y) @ np.ones((K, 1)) / (B * K)


@accepted(of=absolute_loss)
def divided_by_both_sizes(pred: Array, y: Array) -> Any:
    B, M = y.shape
    return np.abs(y - pred).sum() / (B * M), np.where(pred > y, 1, -1) / B / M


@accepted(of=binary_cross_entropy)
def small_number_added(p: Array, y: Array) -> Any:
    return -np.mean(y * np.log(p + 1e-7) + (1 - y) * np.log(1 - p + 1e-7))


@accepted(of=binary_cross_entropy)
def clipped_dot_products(p: Array, y: Array) -> Any:
    p, y = np.clip(p, 1e-15, 1 - 1e-15).ravel(), y.ravel()
    return -(y @ np.log(p) + (1 - y) @ np.log1p(-p)) / len(y)


@accepted(of=binary_cross_entropy)
def nan_replaced(p: Array, y: Array) -> Any:
    return np.nan_to_num(-y * np.log(p) - (1 - y) * np.log(1 - p)).mean()


@accepted(of=cross_entropy)
def true_class_picked(p: Array, onehot: Array) -> Any:
    return -np.log(p[np.arange(len(p)), onehot.argmax(axis=1)] + 1e-7).mean()


@accepted(of=cross_entropy)
def machine_epsilon(p: Array, onehot: Array) -> Any:
    return -np.trace(onehot @ np.log(p + np.finfo(float).eps).T) / len(p)


@accepted(of=softmax_cross_entropy)
def separate_and_clipped(z: Array, labels: Array) -> Any:
    p, onehot = softmax(z), np.eye(z.shape[1])[labels]
    return cross_entropy(p + 1e-7, onehot), (p - onehot) / len(z)


@accepted(of=softmax_cross_entropy)
def log_sum_exp(z: Array, labels: Array) -> Any:
    rows, dz = np.arange(len(z)), softmax(z)
    dz[rows, labels] -= 1
    return np.mean(np.logaddexp.reduce(z.astype(float), axis=1) - z[rows, labels]), dz / len(z)
