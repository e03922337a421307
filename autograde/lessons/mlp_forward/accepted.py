"""Right answers to lesson 04 that do not look like the reference."""

from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.activations import relu, sigmoid
from solutions.linear_layer import linear
from solutions.mlp_forward import chance_of_yes, mlp_forward, mlp_forward_columns, xor_network
from solutions.notation import Activation, Array, Layer


@accepted(of=xor_network)
def or_but_not_and_in_lists() -> Any:
    return [[1, 1], [1, 1]], [-0.5, -1.5], [[1, -2]], [-0.5]


@accepted(of=xor_network)
def one_unit_for_each_true_corner() -> Any:
    return [np.array([[1, -1], [-1, 1]]), np.array([-1, -1]), np.array([[1, 1]]), np.array([-1])]


@accepted(of=xor_network)
def ties_that_only_decimals_make() -> Any:
    """0.1 + 0.7 - 0.8 is 0 on paper, and slightly negative in floats."""
    return [[0.1, 0.7], [1, 1]], [-0.8, -1], [[-1, 1]], [-1]


@accepted(of=xor_network)
def tiny_weights() -> Any:
    return tuple(1e-20 * part for part in xor_network())


@accepted(of=mlp_forward)
def recursive(x: Array, layers: list[Layer], g: Activation, g_out: Activation) -> Array:
    def through(count: int, last: Activation) -> Array:
        below = through(count - 1, g) if count > 1 else x
        return last(linear(below, *layers[count - 1]))

    return through(len(layers), g_out)


@accepted(of=mlp_forward)
def sample_by_sample(x: Array, layers: list[Layer], g: Activation, g_out: Activation) -> Any:
    rows = list(x)
    for number, (W, b) in enumerate(layers, 1):
        rows = [(g_out if number == len(layers) else g)(np.dot(W, a) + b) for a in rows]
    return rows


@accepted(of=mlp_forward)
def last_activation_discarded(
    x: Array, layers: list[Layer], g: Activation, g_out: Activation
) -> Array:
    for W, b in layers:
        z = np.einsum("bn,mn->bm", x, W) + b
        x = g(z)
    return g_out(z)


@accepted(of=mlp_forward_columns)
def through_the_rows(X: Array, layers: list[Layer], g: Activation, g_out: Activation) -> Array:
    return mlp_forward(X.T, layers, g, g_out).T


@accepted(of=mlp_forward_columns)
def row_of_ones(X: Array, layers: list[Layer], g: Activation, g_out: Activation) -> Array:
    for (W, b), f in zip(layers, [g] * (len(layers) - 1) + [g_out], strict=True):
        X = f(np.column_stack([W, b]) @ np.vstack([X, np.ones(X.shape[1])]))
    return X


@accepted(of=chance_of_yes)
def no_activation_and_then_the_sigmoid(x: Array, layers: list[Layer]) -> Array:
    scores = mlp_forward(x, layers, relu, lambda z: z)
    return sigmoid(scores[:, 0])
