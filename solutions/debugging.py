"""Lesson 10: two quick tests, a health report for each layer, and what to conclude from it."""

from collections.abc import Callable

import numpy as np

from solutions.activations import tanh, tanh_backward
from solutions.linear_layer import linear, linear_backward
from solutions.notation import Array, Link, Params
from solutions.softmax_cross_entropy import softmax_cross_entropy
from solutions.training import chain_backward, chain_forward


def baseline_losses(shares: Array) -> tuple[float, float]:
    """Return (first, blind): the mean cross-entropy of two networks that ignore their inputs.

    shares[k] is the fraction of the samples that are of class k, and may be 0. The first network
    gives all K classes the same probability. The blind one gives each class its share.

    Shapes: shares (K,) -> two numbers
    """
    present = shares[shares > 0]
    return float(np.log(len(shares))), float(-np.sum(present * np.log(present)))


def complete_rows(x: Array, y: Array) -> tuple[Array, Array]:
    """Return (x, y) without the samples in which a feature is missing, that is, NaN.

    The others stay in their order. This version has a bug: find it, and mend it.

    Shapes: x (B, N), y (B,) -> x and y with a row for each complete sample
    """
    complete = ~np.isnan(x).any(axis=1)
    return x[complete], y[complete]


def unit_health(z: Array, slopes: Array) -> tuple[float, float, float]:
    """Return (spread, saturated, dead) of one layer, as the text defines them.

    slopes holds the activation's slope at each entry of z. Both shares run from 0 to 1.

    Shapes: z (B, H), slopes (B, H) -> three numbers
    """
    flat = slopes < 0.01
    return float(z.std(axis=0).mean()), float(flat.mean()), float(flat.all(axis=0).mean())


def weight_health(W: Array, dW: Array, lr: float) -> tuple[float, float]:
    """Return (gradient, update): the size of dW, and the size of an SGD step over the size of W.

    An array's size is the root mean square of its entries. lr is the learning rate.

    Shapes: W (M, N), dW (M, N) -> two numbers
    """
    gradient = np.sqrt(np.mean(dW**2))
    return float(gradient), float(lr * gradient / np.sqrt(np.mean(W**2)))


def health_report(
    values: list[Array],
    params: Params,
    grads: Params,
    backward: Callable[[Array, Array], Array],
    lr: float,
) -> Array:
    """Return a row (spread, saturated, dead, gradient, update) for each of the D hidden layers.

    The chain is D times a dense link and an activation, and then a dense output layer, which
    gets no row. values is from chain_forward, and grads from chain_backward. backward(grad, z)
    is the activation's backward function, such as tanh_backward, and returns one array.

    Shapes: values a list of 2 D + 2 arrays, params and grads lists of 2 D + 1 tuples -> (D, 5)
    """
    rows = []
    for i in range(0, len(params) - 1, 2):
        z = values[i + 1]
        slopes = backward(np.ones(z.shape), z)
        rows.append([*unit_health(z, slopes), *weight_health(params[i][0], grads[i][0], lr)])
    return np.array(rows)


def diagnose(report: Array) -> str:
    """Name the cause of a run's trouble, from its health report before the first step.

    Return one of "large inputs", "large weights", "small weights", "large biases", "low rate",
    "high rate" and "sound". The columns are spread, saturated, dead, gradient and update.

    Shapes: report (D, 5), where D is at least 3 -> a string
    """
    spread, _, dead, _, update = report.T
    if spread[0] > 3:
        return "large weights" if spread[1] > 3 else "large inputs"
    if spread[0] < 0.4:
        return "small weights"
    if dead.max() > 0.5:
        return "large biases"
    # The forward pass is sound, so only now does the update say anything about the rate.
    if update.mean() < 0.0001:
        return "low rate"
    if update.mean() > 0.01:
        return "high rate"
    return "sound"


def remedy(report: Array) -> tuple[float, float, float, float]:
    """Return the factors (inputs, weights, biases, rate) that repair the run with this report.

    Each setting is multiplied by its factor, which must be 1 for all that are not at fault.
    Afterwards the first layer's spread should be from 0.7 to 1.5, the layers' mean update from
    0.0005 to 0.002, and no bias further than 1 from zero.

    Shapes: report (D, 5) -> four numbers
    """
    cause = diagnose(report)
    spread, update = report[0, 0], report[:, 4].mean()
    inputs = 1 / spread if cause == "large inputs" else 1
    weights = 1 / spread if cause in ("large weights", "small weights") else 1
    biases = 0 if cause == "large biases" else 1
    rate = 0.001 / update if cause in ("low rate", "high rate") else 1
    return inputs, weights, biases, rate


def tanh_chain(depth: int) -> list[Link]:
    """This many hidden tanh layers and an output layer. It is no exercise, and nor is the next."""
    dense: Link = (linear, lambda grad, x, W, b: linear_backward(grad, x, W))
    squash: Link = (tanh, lambda grad, z: (tanh_backward(grad, z),))
    return [dense, squash] * depth + [dense]


def first_report(x: Array, y: Array, params: Params, lr: float) -> Array:
    """A run's report before its first step. The probes of `diagnose` and `remedy` are these."""
    chain = tanh_chain(len(params) // 2)
    values = chain_forward(x, chain, params)
    grads = chain_backward(softmax_cross_entropy(values[-1], y)[1], values, chain, params)
    return health_report(values, params, grads, tanh_backward, lr)
