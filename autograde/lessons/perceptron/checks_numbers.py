"""One epoch of the perceptron's rule, on paper."""

from typing import Any

from autograde.judge import Draw, Lesson, Slip
from autograde.judge.authoring.paper import Paper
from autograde.judge.authoring.probe import Array

lesson = Lesson("01_perceptron")

LABELS, RATE = [-1, -1, 1], 2


def _score(row: Array, w: Any, b: Any) -> Any:
    return w[0] * row[0] + w[1] * row[1] + b


def _moved(w: Any, row: Array, by: Any) -> list[Any]:
    return [w[0] + by * row[0], w[1] + by * row[1]]


def _direction(score: Any, label: Any) -> Any:
    return 0 if (score >= 0) == (label > 0) else label


def three_samples(draw: Draw) -> dict[str, Any]:
    """The first and the last are errors. The second is right, thanks to the first update."""
    while True:
        x, w, b = draw.whole(3, 2), draw.whole(2), draw.whole()
        before = [_score(row, w, b) for row in x]
        after = [_score(row, _moved(w, x[0], -RATE), b - RATE) for row in x]
        is_small = all(-12 < score < 0 for score in after[1:])
        shows_slips = all(_moved(w, x[0], -RATE)) and _score(x[2], x[1], 1) != 0
        all_differ = len({before[0], -after[1], -after[2]}) == 3
        if min(before[:2]) > 0 and is_small and shows_slips and all_differ:
            return {"x": x, "y": LABELS, "w": w, "b": b, "lr": RATE}


@lesson.numbers(points=2, given=three_samples)
def epoch_by_hand(paper: Paper, x: Array, y: Array, w: Array, b: Array, lr: Array) -> None:
    """Take a perceptron through these three samples, the rows of x, with the labels y.

    It starts from the weights w and the bias b, and its learning rate is lr.
    """
    text = "That is the weighted sum alone. A score also includes the bias."
    slip = Slip("bias-left-out", _score(x[0], w, 0), text)
    z = paper.step("z_first", _score(x[0], w, b), "the first sample's score", slip)

    way = _direction(z, y[0])
    text = "That update raises the sample's score. Its label is −1, so which way should it go?"
    backwards = Slip("step-reversed", _moved(w, x[0], -way * lr), text)
    text = "That is the update for a learning rate of 1. Look at `lr`."
    unscaled = Slip("rate-left-out", _moved(w, x[0], way), text)
    what = "the weights after the first sample"
    w_next = paper.step("w_next", _moved(w, x[0], way * lr), what, backwards, unscaled)
    text = "That is the old bias. It learns too, like the weight of an input that is always 1."
    slip = Slip("bias-never-updated", b, text)
    b_next = paper.step("b_next", b + way * lr, "the bias after the first sample", slip)

    text = "That score comes from the starting weights. Each sample meets the newest ones."
    slip = Slip("old-weights-used", _score(x[1], w, b), text)
    z = paper.step("z_second", _score(x[1], w_next, b_next), "the second sample's score", slip)

    text = "You made an update for the second sample. Was its predicted class wrong?"
    needless = _score(x[2], _moved(w_next, x[1], y[1] * lr), b_next + y[1] * lr)
    slip = Slip("every-row-updates", needless, text)
    way = _direction(z, y[1])
    w_now, b_now = _moved(w_next, x[1], way * lr), b_next + way * lr
    z = paper.step("z_third", _score(x[2], w_now, b_now), "the third sample's score", slip)

    way = _direction(z, y[2])
    paper.step("w_end", _moved(w_now, x[2], way * lr), "the weights at the end of the epoch")
    paper.step("b_end", b_now + way * lr, "the bias at the end of the epoch")
