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


def count_wrong(z: Array, y: Array) -> int:
    """Count the samples whose predicted label, sgn of the score z, is not their label y.

    Labels are +1 or -1. This version has a bug: find it, and mend it.

    Shapes: z (B,), y (B,) -> a number
    """
    predicted = sgn(z)
    return int(np.sum(predicted != y))


def perceptron_epoch(x: Array, y: Array, w: Array, b: float, lr: float) -> tuple[Array, float]:
    """Visit the rows of x once, in order, and return the new (w, b).

    Labels y are +1 or -1. A row whose predicted label is wrong moves w by lr times that row, and b
    by lr, so that its score goes towards its label. Then the next row is looked at.

    Shapes: x (B, N), y (B,), w (N,), b a number -> w (N,), b a number
    """
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w + b) != label:
            w = w + lr * label * row
            b = b + lr * label
    return w, b
