"""Lesson 08: dropout."""

from numpy.random import Generator

from solutions.notation import Array


def dropout_mask(shape: tuple[int, ...], p: float, rng: Generator) -> Array:
    """Draw independent entries that are 0 (dropped) with probability p, and else 1 (kept).

    Shapes: -> an array of the given shape, which may have any number of axes
    """
    return (rng.random(shape) >= p).astype(float)


def dropout(x: Array, mask: Array) -> Array:
    """Switch off the entries of x where the mask is 0, as in training. Nothing is scaled.

    Shapes: x (B, D), mask (B, D) -> (B, D)
    """
    return mask * x


def dropout_backward(grad: Array, mask: Array) -> Array:
    """Return dx, given the loss's gradient with respect to dropout(x, mask).

    Shapes: grad (B, D), mask (B, D) -> (B, D)
    """
    return mask * grad


def dropout_eval(x: Array, p: float) -> Array:
    """Give the expected value of dropout's output, when entries drop with probability p.

    Shapes: x (B, D) -> (B, D)
    """
    return (1 - p) * x


def inverted_dropout(x: Array, mask: Array, p: float) -> Array:
    """Apply a mask drawn with drop probability p < 1, scaled so that the expected output is x.

    Shapes: x (B, D), mask (B, D) -> (B, D)
    """
    return dropout(x, mask) / (1 - p)
