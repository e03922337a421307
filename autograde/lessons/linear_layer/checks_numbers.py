"""The backward pass that is worked on paper in lesson 02."""

from typing import Any

import numpy as np

from autograde.judge import Draw, Lesson, Slip
from autograde.judge.authoring.paper import Paper
from autograde.judge.authoring.probe import Array

lesson = Lesson("02_linear_layer")


def _paired(firsts: Any, seconds: Any) -> Array:
    """Each of the first pairs of numbers with each of the second: multiplied, and added up."""
    return np.array([[u[0] * v[0] + u[1] * v[1] for v in seconds] for u in firsts])


def _columns(matrix: Array) -> list[Array]:
    return [matrix[:, 0], matrix[:, 1]]


def _work(paper: Paper, x: Array, W: Array, b: Array, grad: Array) -> None:
    text = "That is the weighted sums alone. Each unit also adds its bias, in both samples."
    no_bias = Slip("bias-left-out", _paired(x, W), text)
    text = "You took a column of W for a unit's weights. Each unit has a row of W."
    turned = Slip("unit-taken-for-a-column", _paired(x, _columns(W)) + b, text)
    paper.step("z", _paired(x, W) + b, "the outputs, a row for each sample", no_bias, turned)

    text = "That is for `W[0, 1]`. The first index of a weight is its unit, the second its input."
    other = Slip("other-weight", [[x[0, 1], 0], [x[1, 1], 0]], text)
    what = "how much each entry of z rises if W[1, 0] rises by 1"
    rise = paper.step("rise", [[0, x[0, 0]], [0, x[1, 0]]], what, other)

    text = "That is how much the outputs rise in all. Each rise counts by its entry of `grad`."
    unweighted = Slip("grad-left-out", rise.sum(), text)
    what = "the loss's slope with respect to W[1, 0]"
    slope = paper.step("slope", (rise * grad).sum(), what, unweighted)

    dW = _paired(_columns(grad), _columns(x))
    dW[1, 0] = slope
    text = "You multiplied `grad` and x entry by entry. A weight gets a product from each sample."
    single = Slip("entry-by-entry", grad * x, text)
    text = "You used a row of `grad`, which is one sample's. A unit's outputs are in a column."
    by_rows = Slip("row-of-grad-for-a-unit", _paired(grad, _columns(x)), text)
    paper.step("dW", dW, "the slope for every weight, laid out like W", single, by_rows)

    text = "You added along the rows of `grad`. A bias moves one unit's output in both samples."
    across = Slip("added-over-units", grad[:, 0] + grad[:, 1], text)
    text = "You averaged over the samples. The loss feels the whole effect of both."
    mean = Slip("samples-averaged", (grad[0] + grad[1]) / 2, text)
    paper.step("db", grad[0] + grad[1], "the slope for each bias", across, mean)

    text = "You used a row of W, which is one unit's. The weights on one input are in a column."
    forwards = Slip("row-of-weights-for-an-input", _paired(grad, W), text)
    what = "the slope for every input, laid out like x"
    paper.step("dx", _paired(grad, _columns(W)), what, forwards)


def _is_fair(given: dict[str, Any]) -> bool:
    """No slip gives the right value or another slip's, and no result is 0 or its own transpose."""
    paper = Paper()
    _work(paper, **given)
    for step in paper.steps:
        values = [step.value, -step.value, *(slip.value for slip in step.slips)]
        values += [step.value.T] * (step.value.ndim == 2)
        if len({tuple(np.ravel(value)) for value in values}) < len(values):
            return False
    return all(step.value.all() for step in paper.steps if step.name != "rise")


def two_by_two(draw: Draw) -> dict[str, Any]:
    while True:
        x, W, b = draw.whole(2, 2, low=1, high=4), draw.whole(2, 2), draw.whole(2)
        given = {"x": x, "W": W, "b": b, "grad": draw.whole(2, 2, low=-2, high=4)}
        if _is_fair(given):
            return given


@lesson.numbers(points=3, tag="backward", given=two_by_two)
def linear_by_hand(paper: Paper, x: Array, W: Array, b: Array, grad: Array) -> None:
    """Work this layer forwards and backwards on paper. Type a number in place of each `...`.

    Each inner list is a row: a sample in x and in grad, and a unit in W. Count from 0.
    """
    _work(paper, x, W, b, grad)
