"""Signals that are made as MNIST-1D's are, from any ten shapes.

The steps and sizes are those of Greydanus and Kobak's `mnist1d`, which makes one signal at a time
and takes seconds where a check has milliseconds.
"""

import numpy as np
from numpy.random import Generator

from autograde.judge import Array

CLASSES, POINTS, FINE, FEATURES = 10, 12, 72, 40  # a shape's points; a signal's, before and after
# How often a signal's nearest neighbour has its label. For the authors' shapes it is 0.55. Ours are
# clearer, since a weak network must not do worse on them than it did on those.
CLARITY = 0.70


def _resampling(before: int, after: int) -> Array:
    """The matrix that takes a row of `before` points to `after` points, by straight lines."""
    places = np.linspace(0, before - 1, after)
    return (1 - np.abs(places - np.arange(before)[:, None])).clip(0)


def _blurred(noise: Array) -> Array:
    bell = np.exp(-(np.arange(-8, 9) ** 2) / 8)
    mirrored = np.pad(np.eye(FINE), [(0, 0), (8, 8)], mode="symmetric")
    blur = np.array([np.convolve(row, bell / bell.sum(), "valid") for row in mirrored])
    return np.asarray(noise @ blur)


def made_from(shapes: Array, count: int, rng: Generator) -> tuple[Array, Array]:
    """(x, y): each row is a shape, stretched, scaled, moved, set in noise and tilted."""
    y = rng.permutation(count) % CLASSES
    stretches = np.array([_resampling(POINTS + pad, FINE)[:POINTS] for pad in range(36, 61)])
    x = ((shapes + 1e-8) @ stretches)[rng.integers(len(stretches), size=count), y]
    x *= rng.uniform(0.8, 1.2, (count, 1))
    x = np.take_along_axis(x, np.arange(FINE) - rng.integers(48, size=(count, 1)), axis=1)
    x = np.where(x != 0, x, _blurred(rng.normal(0, 0.25, x.shape))) + rng.normal(0, 0.02, x.shape)
    x -= rng.uniform(-0.375, 0.375, (count, 1)) * np.linspace(-0.5, 0.5, FINE)
    x = x @ _resampling(FINE, FEATURES)
    return (x - x.mean()) / x.std(), y


def _clarity(shapes: Array) -> float:
    x, y = made_from(shapes, 6000, np.random.default_rng(0))
    known, asked = np.split(x.astype(np.float32), 2)
    closeness = asked @ known.T
    closeness -= (known**2).sum(axis=1) / 2
    return float(np.mean(y[closeness.argmax(axis=1)] == y[3000:]))


def new_shapes(rng: Generator) -> Array:
    """Ten shapes that nobody has seen: one wave that they share, and a wiggle for each.

    The shared wave makes them unlike the authors' shapes, and unlike those of another seed. So that
    all seeds are about as hard, the most distinct of many sets of wiggles is taken, and its size
    against the noise is then adjusted.
    """
    waves = np.sin(np.pi * np.outer(np.arange(1, 10), np.linspace(0, 1, POINTS)))
    shared = rng.normal(size=3) * [1, 1, 0.6]
    sets = rng.normal(size=(300, CLASSES, 9)) * [2, 1.4, 1.2, 0.7, 0.5, 0.3, 0.2, 0.1, 0.1] @ waves
    sets /= 6 * sets.std(axis=2, keepdims=True)  # as the authors scale theirs
    gaps = [
        ((sets[:, :, None] - np.roll(sets, shift, axis=2)[:, None]) ** 2).sum(axis=3)
        for shift in (-1, 0, 1)
    ]
    likeness = np.exp(-np.min(gaps, axis=0) / 0.15).sum(axis=(1, 2))
    shapes: Array = sets[likeness.argmin()] + 0.35 * shared / np.linalg.norm(shared) @ waves[:3]
    for _ in range(2):
        shapes *= np.exp((CLARITY - _clarity(shapes)) / 0.4)  # 0.4 is about the slope
    return shapes
