"""Lesson 08: dropout."""

from numpy.random import Generator

from solutions.activations import relu
from solutions.linear_layer import linear
from solutions.notation import Array


def dropout_mask(shape: tuple[int, ...], p: float, rng: Generator) -> Array:
    """Draw independent entries that are 0 (dropped) with probability p, and else 1 (kept).

    Shapes: -> an array of the given shape, which may have any number of axes
    """
    return (rng.random(shape) >= p).astype(float)


def dropout(x: Array, mask: Array) -> Array:
    """Switch off the entries of x where the mask is 0, as in training. Nothing is scaled.

    Shapes: x (B, H), mask (B, H) -> (B, H)
    """
    return mask * x


def dropout_backward(grad: Array, mask: Array) -> Array:
    """Return dx, given the loss's gradient with respect to dropout(x, mask).

    Shapes: grad (B, H), mask (B, H) -> (B, H)
    """
    return mask * grad


def dropout_eval(x: Array, p: float) -> Array:
    """Give the expected value of dropout's output, when entries drop with probability p.

    Shapes: x (B, H) -> (B, H)
    """
    return (1 - p) * x


def evaluate_with_dropout(x: Array, W1: Array, b1: Array, W2: Array, b2: Array, p: float) -> Array:
    """Give the scores of a network that was trained as linear, ReLU, dropout at rate p, linear.

    This version has a bug: find it, and mend it.

    Shapes: x (B, N), W1 (H, N), b1 (H,), W2 (K, H), b2 (K,) -> (B, K)
    """
    hidden = relu(linear(x, W1, b1))
    return linear(dropout_eval(hidden, p), W2, b2)


def inverted_dropout(x: Array, mask: Array, p: float) -> Array:
    """Apply a mask drawn with drop probability p < 1, scaled so that the expected output is x.

    Shapes: x (B, H), mask (B, H) -> (B, H)
    """
    return dropout(x, mask) / (1 - p)
