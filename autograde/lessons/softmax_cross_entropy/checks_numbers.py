"""The case of lesson 05 that is worked on paper."""

from typing import Any

from autograde.judge import Draw, Lesson, Slip
from autograde.judge.authoring.paper import Paper
from autograde.judge.authoring.probe import Array

lesson = Lesson("05_softmax_cross_entropy")


def three_exponentials(draw: Draw) -> dict[str, Any]:
    """They differ and add up to 20, and the true class's probability has a short reciprocal."""
    while True:
        exponentials, label = draw.whole(3, low=2, high=13), int(draw.rng.integers(3))
        if exponentials.sum() == 20 and exponentials[label] in (4, 5, 8):
            return {"exponentials": exponentials, "onehot": [int(k == label) for k in range(3)]}


@lesson.numbers(points=2, given=three_exponentials)
def cross_entropy_by_hand(paper: Paper, exponentials: Array, onehot: Array) -> None:
    """Take one sample through softmax and back. Its loss L is the cross-entropy.

    `exponentials` holds e^z for each of its three scores z, and `onehot` is its label.
    """
    classes = range(3)
    text = "You divide by the largest exponential. The probabilities have to add up to 1."
    slip = Slip("divided-by-the-largest", exponentials / max(exponentials), text)
    y_hat = paper.step("y_hat", exponentials / sum(exponentials), "the three probabilities", slip)

    slopes = [-1 / y_hat[k] if onehot[k] else 0 for k in classes]
    text = "That is the slope of the logarithm, and the loss is minus the logarithm."
    sign = Slip("minus-sign-lost", [-slope for slope in slopes], text)
    text = "L depends only on the true class's probability. What slope do the other two get?"
    every = Slip("every-class-counted", [-1 / y_hat[k] for k in classes], text)
    what = "the slope of L with respect to each probability"
    grad = paper.step("grad", slopes, what, sign, every)

    text = "That is the plain average. Each entry should count by its own probability."
    plain = Slip("average-not-weighted", sum(grad) / 3, text)
    text = "That is the plain sum. Multiply each entry by its own probability first."
    total = Slip("sum-not-weighted", sum(grad), text)
    weighted = sum(y_hat[k] * grad[k] for k in classes)
    average = paper.step("average", weighted, "the weighted average of grad", plain, total)

    text = "You stop after the subtraction. The formula has a factor outside its bracket."
    bare = Slip("factor-left-out", [grad[k] - average for k in classes], text)
    text = "You add the weighted average. It is to be subtracted, and it is negative itself."
    added = Slip("average-added", [y_hat[k] * (grad[k] + average) for k in classes], text)
    dz = [y_hat[k] * (grad[k] - average) for k in classes]
    paper.step("dz", dz, "the slope of L with respect to each score", bare, added)
