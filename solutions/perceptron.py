"""Lesson 01: the artificial neuron and the perceptron's learning rule."""

import numpy as np

from solutions.notation import Activation, Array


def sgn(z: Array) -> Array:
    """Give +1 where z >= 0 and -1 where z < 0, entry by entry.

    Shapes: z of any shape, or a single number -> the same shape
    """
    return np.where(z >= 0, 1.0, -1.0)


def neuron(x: Array, w: Array, b: float, g: Activation) -> Array:
    """Compute g(w . x + b) for every row of x. The activation g works on whole arrays.

    Shapes: x (B, N), w (N,), b a number -> (B,)
    """
    return g(x @ w + b)


def perceptron_epoch(x: Array, y: Array, w: Array, b: float, lr: float) -> tuple[Array, float]:
    """Visit the rows of x once, in order, and return the new (w, b).

    Labels y are +1 or -1. A row whose predicted label is wrong adds lr * y * x to w and
    lr * y to b, before the next row is looked at.

    Shapes: x (B, N), y (B,), w (N,), b a number -> w (N,), b a number
    """
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w + b) != label:
            w = w + lr * label * row
            b = b + lr * label
    return w, b
