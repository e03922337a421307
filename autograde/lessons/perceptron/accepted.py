"""Right answers to lesson 01 that do not look like the reference."""

from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.notation import Activation, Array
from solutions.perceptron import count_wrong, neuron, perceptron_epoch, sgn


@accepted(of=sgn)
def arithmetic_on_a_comparison(z: Array) -> Array:
    return 2 * (z >= 0).astype(int) - 1


@accepted(of=sgn)
def sign_with_zero_mended(z: Array) -> Array:
    return np.sign(z) + (z == 0)


@accepted(of=sgn)
def vectorized_if(z: Array) -> Array:
    return np.vectorize(lambda entry: -1 if entry < 0 else 1)(z)


@accepted(of=sgn)
def ones_overwritten(z: Array) -> Array:
    out = np.ones_like(z)
    out[z < 0] = -1
    return out


@accepted(of=neuron)
def row_by_row(x: Array, w: Array, b: float, g: Activation) -> Any:
    return [g(np.dot(w, row) + b) for row in x]


@accepted(of=neuron)
def products_summed(x: Array, w: Array, b: float, g: Activation) -> Array:
    return g(b + np.sum(w * x, axis=1))


@accepted(of=perceptron_epoch)
def bias_folded_into_the_weights(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    weights = np.append(w, b)
    for row, label in zip(np.column_stack([x, np.ones(len(x))]), y, strict=True):
        if (weights @ row >= 0) != (label == 1):
            weights += lr * label * row
    return weights[:-1], weights[-1]


@accepted(of=perceptron_epoch)
def half_the_difference(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    for i in range(len(x)):
        step = lr * (y[i] - neuron(x[i : i + 1], w, b, sgn)) / 2
        w, b = w + step * x[i], b + step
    return [w, b]


@accepted(of=perceptron_epoch)
def early_exit_when_all_is_right(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    w = w.copy()
    for i in range(len(x)):
        if np.all(neuron(x, w, b, sgn) == y):
            break
        if y[i] * sgn(np.dot(w, x[i]) + b) <= 0:
            w += lr * y[i] * x[i]
            b += lr * y[i]
    return w, b


@accepted(of=count_wrong)
def zero_as_a_second_case(z: Array, y: Array) -> Any:
    return ((z * y < 0) | ((z == 0) & (y == -1))).sum()


@accepted(of=count_wrong)
def sample_by_sample(z: Array, y: Array) -> int:
    return len([i for i in range(len(y)) if (z[i] >= 0) != (y[i] == 1)])
