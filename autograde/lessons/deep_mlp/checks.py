"""The probes of lesson 09.

Batch norm puts out about γ·(−2 … 2) + β, so with these ranges ReLU both passes and stops entries.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from autograde.judge import Draw, Lesson, Made, Probe, Probes, probe
from autograde.judge.authoring.probe import EDGE, ORDINARY, Array
from autograde.lessons.deep_mlp import capstone

lesson = Lesson("09_deep_mlp")

STACKS = [
    (ORDINARY, 6, [3, 4, 5, 2]),  # B, then the widths from the input to the scores
    (ORDINARY, 5, [3, 3, 3, 3, 3]),
    (EDGE, 6, [2, 4, 3]),
    (EDGE, 4, [2, 3]),
]


def _parameters(draw: Draw, N: int, D: int) -> tuple[Array, ...]:
    gamma, beta = draw.values(D, low=1.2, high=2), draw.values(D, high=0.6)
    return draw.values(D, N, high=1.5), draw.values(D), gamma, beta


def _mask(draw: Draw, B: int, D: int) -> Array:
    return draw.rng.permutation(np.resize([1.0, 1, 0, 1], B * D)).reshape(B, D)


def _blocks(draw: Draw) -> Probes:
    for level, B, N, D in [(ORDINARY, 6, 2, 4), (ORDINARY, 5, 5, 5), (EDGE, 8, 3, 1)]:
        args = draw.values(B, N), *_parameters(draw, N, D), _mask(draw, B, D), draw.number(0.2, 0.8)
        yield Probe(f"{B} samples, {N} inputs and a width of {D}", args, level)


@lesson.exercise(points=2, returns="out mean var")
def block(draw: Draw) -> Probes:
    yield from _blocks(draw)


@lesson.exercise(points=3, tag="backward", returns="dx dW db dgamma dbeta")
def block_backward(draw: Draw) -> Probes:
    for one in _blocks(draw):
        yield Probe(one.kind, (draw.values(*one.args[-2].shape), *one.args), one.level)


def _stacks(draw: Draw) -> Iterator[tuple[int, str, list[Array], list[Any], list[Any], list[Any]]]:
    """(level, kind, an array for each width, params, stats, masks)"""
    for level, B, widths in STACKS:
        *blocks, head = (_parameters(draw, N, D) for N, D in pairwise(widths))
        stats = [(draw.values(D, high=1), draw.positive(D, low=1.5, high=4)) for D in widths[1:-1]]
        masks = [_mask(draw, B, D) for D in widths[1:-1]]
        kind = f"{len(blocks)} block{'s' * (len(blocks) != 1)}, widths {widths}"
        yield level, kind, [draw.values(B, D) for D in widths], [*blocks, head[:2]], stats, masks


@lesson.exercise(points=3, returns="values stats")
def stack_forward(draw: Draw) -> Probes:
    for level, kind, (x, *_), params, stats, masks in _stacks(draw):
        rates = draw.number(0.2, 0.35), draw.number(0.6, 0.75), draw.number(0.36, 0.49)
        yield Probe(f"training, {kind}", (x, params, stats, masks, *rates), level)
        yield Probe(f"evaluation, {kind}", (x, params, stats, None, *rates), level)
        if len(stats) == 1:
            yield Probe("evaluation of one sample", (x[:1], params, stats, None, *rates), EDGE)


@lesson.exercise(points=2, tag="backward", returns="grads")
def stack_backward(draw: Draw) -> Probes:
    for level, kind, (x, *_, grad), params, stats, masks in _stacks(draw):
        eps = draw.number(0.2, 0.8)
        values, _ = draw.references["stack_forward"](x, params, stats, masks, 0.25, 0.1, eps)
        yield Probe(kind, (grad, values, params, masks, eps), level)


def _rescaled(layers: Any, expected: Any) -> Any:
    """A positive factor passes through ReLU, so it may sit in the layer on either side."""
    moved: list[tuple[Array, Array]] = []
    carried = 1.0
    for (W, b), (target, _) in zip(layers, expected, strict=True):
        W = carried * np.asarray(W, float)
        last = len(moved) == len(expected) - 1
        carried = 1.0 if last else float(np.linalg.norm(W) / np.linalg.norm(target))
        moved.append((W / carried, np.asarray(b, float) / carried))
    return moved


@lesson.exercise(points=2, returns="layers", restate=_rescaled)
def fold_stack(draw: Draw) -> Probes:
    for level, kind, _, params, stats, _ in _stacks(draw):
        yield Probe(kind, (params, stats, draw.number(0.2, 0.35), draw.number(0.4, 0.8)), level)


@lesson.exercise(
    points=5, measure=capstone.on_unseen_signals, tiers=capstone.tier, seconds=capstone.SECONDS
)
def train_classifier(draw: Draw) -> Probes:
    seed = (draw.seed().value,)
    x, y = Made(capstone.signals, seed), Made(capstone.labels, seed)
    yield probe("4,000 signals of MNIST-1D", x, y, draw.seed(), kept=Made(capstone.unseen, seed))
