"""What people get wrong in the perceptron's learning rule."""

from collections.abc import Callable
from typing import Any

from autograde.judge import mistake
from solutions.notation import Array
from solutions.perceptron import perceptron_epoch, sgn


def _updating_when(
    wrong: Callable[[Any, Any], Any], x: Array, y: Array, w: Array, b: float, lr: float
) -> Any:
    """The right update, made whenever `wrong(score, label)` holds."""
    for row, label in zip(x, y, strict=True):
        if wrong(row @ w + b, label):
            w, b = w + lr * label * row, b + lr * label
    return w, b


def _with_steps(x: Array, y: Array, w: Array, b: float, w_step: float, b_step: float) -> Any:
    """The right test, followed by an update with these rates."""
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w + b) != label:
            w, b = w + w_step * label * row, b + b_step * label
    return w, b


@mistake(of=perceptron_epoch)
def all_rows_predicted_first(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """You predict every row with the weights that you were given, and then make all the updates.
    That is the batch form of the rule. Here each row is judged by the weights as the rows before
    it have left them, so the prediction belongs inside the loop."""
    wrong = sgn(x @ w + b) != y
    return w + lr * y[wrong] @ x[wrong], b + lr * y[wrong].sum()


@mistake(of=perceptron_epoch)
def step_doubled(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your steps are twice the size asked for, as with the textbook rule that multiplies by the
    label minus the prediction: with labels of ±1 that difference is ±2. This lesson's rule
    multiplies by the label alone."""
    return perceptron_epoch(x, y, w, b, 2 * lr)


@mistake(of=perceptron_epoch)
def step_reversed(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your updates push the score further the wrong way, as happens when they are subtracted, or
    use the predicted label. If the true label is +1, should the score rise or fall?"""
    return perceptron_epoch(x, y, w, b, -lr)


@mistake(of=perceptron_epoch)
def label_left_out(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your updates always add, so they always raise the row's score. That is right for the label
    +1. Which way should the score go when the label is −1?"""
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w + b) != label:
            w, b = w + lr * row, b + lr
    return w, b


@mistake(of=perceptron_epoch)
def rate_left_out(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your updates are those of a learning rate of 1, whatever `lr` is. It scales the step of the
    weights and that of the bias."""
    return perceptron_epoch(x, y, w, b, 1.0)


@mistake(of=perceptron_epoch)
def rate_left_out_of_the_bias(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your bias moves by a whole 1 at each update, while the weights' step is scaled by `lr`. The
    same learning rate applies to both."""
    return _with_steps(x, y, w, b, lr, 1.0)


@mistake(of=perceptron_epoch)
def bias_never_updated(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your bias comes back as it went in. It learns too: think of it as the weight of an input
    that is always 1."""
    return _with_steps(x, y, w, b, lr, 0.0)


@mistake(of=perceptron_epoch)
def bias_moves_the_wrong_way(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your bias moves against the label, which suits a threshold that is subtracted from the sum.
    Here b is added to it. If the true label is +1, should the score rise or fall?"""
    return _with_steps(x, y, w, b, lr, -lr)


@mistake(of=perceptron_epoch)
def bias_updated_on_every_row(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your weights move only on errors, but your bias moves on every row. Is its update indented
    so that it is inside your `if`?"""
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w + b) != label:
            w = w + lr * label * row
        b = b + lr * label
    return w, b


@mistake(of=perceptron_epoch)
def bias_left_out_of_the_score(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """You update the bias, but your predictions do not use it, so the wrong rows cause updates.
    The predicted label is the sign of the whole score."""
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w) != label:
            w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake(of=perceptron_epoch)
def every_row_updates(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Every row causes an update, even one that is predicted correctly. If you do have a test,
    does it compare the label with the score itself, in place of the score's sign?"""
    return _updating_when(lambda score, label: True, x, y, w, b, lr)


@mistake(of=perceptron_epoch)
def right_rows_update(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """You update on the rows that are predicted correctly, and skip the others. The perceptron
    learns only from its errors: look at your comparison."""
    return _updating_when(lambda score, label: sgn(score) == label, x, y, w, b, lr)


@mistake(of=perceptron_epoch)
def predictions_of_zero_and_one(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Every row with the label −1 causes an update, right or wrong. That happens when the
    prediction is 0 or 1, which can never equal −1. This lesson's classes are −1 and +1."""
    return _updating_when(lambda score, label: int(score >= 0) != label, x, y, w, b, lr)


@mistake(of=perceptron_epoch)
def negative_rows_never_update(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Rows with the label −1 never change your weights, as happens when labels are turned into 0
    and 1 and the step is then multiplied by 0. The rule needs the label's sign."""
    return _updating_when(lambda score, label: label > 0 > score, x, y, w, b, lr)


@mistake(of=perceptron_epoch)
def only_the_first_row(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your function looks at the first row and no other. Is your `return` indented so that it is
    inside the loop?"""
    return perceptron_epoch(x[:1], y[:1], w, b, lr)


@mistake(of=perceptron_epoch)
def stops_at_the_first_error(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your function makes one update and stops. An epoch goes on to the last row: is there a
    `return` or a `break` inside your `if`?"""
    for row, label in zip(x, y, strict=True):
        if sgn(row @ w + b) != label:
            return w + lr * label * row, b + lr * label
    return w, b


@mistake(of=perceptron_epoch)
def zero_score_is_never_wrong(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """A score of exactly 0 never causes an update in your code, so from zero weights nothing would
    ever move. Such a score predicts +1, which is an error when the label is −1."""
    return _updating_when(lambda score, label: label * score < 0, x, y, w, b, lr)


@mistake(of=perceptron_epoch)
def zero_score_is_always_wrong(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """You count a score of exactly 0 as an error for both labels. Many textbooks do, and so does
    a test with `np.sign`. This lesson's rule goes by the predicted label, and a score of 0
    predicts +1, which is right when the label is +1."""
    return _updating_when(lambda score, label: label * score <= 0, x, y, w, b, lr)


@mistake(of=perceptron_epoch)
def zero_score_predicts_minus_one(x: Array, y: Array, w: Array, b: float, lr: float) -> Any:
    """Your code takes a score of exactly 0 to predict −1. By the lecture's sgn it predicts +1, and
    you can call your own `sgn` here."""
    return _updating_when(lambda score, label: (score > 0) != (label > 0), x, y, w, b, lr)
