"""What people get wrong in sgn, in the neuron and in counting errors."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from autograde.judge.authoring.mistake import ONE_TRUTH
from solutions.notation import Activation, Array
from solutions.perceptron import count_wrong, neuron, sgn


@mistake(of=sgn)
def zero_gives_zero(z: Array) -> Array:
    """You give 0 for z = 0, as NumPy's `sign` does. A classifier has to choose a class for a point
    on the boundary too, and the lecture's sgn chooses +1."""
    return np.sign(z)


@mistake(of=sgn)
def zero_gives_minus_one(z: Array) -> Array:
    """You give −1 for z = 0. Some books do, but the lecture's sgn counts zero with the positive
    numbers. Look at your comparison."""
    return np.where(z > 0, 1, -1)


@mistake(of=sgn)
def zero_and_one(z: Array) -> Array:
    """You give 0, or False, for negative entries: that is the step function. This lesson's two
    classes are +1 and −1, and its learning rule relies on those signs."""
    return z >= 0


@mistake(of=sgn)
def divided_by_zero(z: Array) -> Array:
    """Your result is NaN, "not a number", at z = 0, as it is when z is divided by its own size.
    A comparison finds the side without dividing."""
    return z / np.abs(z)


@mistake(of=sgn)
def boundary_shifted(z: Array) -> Array:
    """You give +1 for a negative number that is very close to 0, as happens when a small constant
    is added to settle the case of zero. A comparison can include zero exactly."""
    return np.sign(z + 1e-12)


@mistake(of=sgn, raises=ONE_TRUTH)
def if_on_an_array(z: Array) -> Any:
    """Python's `if` makes one decision, and z holds many entries, of both signs. To choose entry
    by entry, look up `np.where`."""
    return 1 if z >= 0 else -1


@mistake(of=sgn, raises=ONE_TRUTH)
def loop_over_rows(z: Array) -> Array:
    """Your code is right for a vector. On a matrix, a loop visits whole rows, and `if` cannot
    decide about a row. NumPy's comparisons and `np.where` work on any shape with no loop."""
    return np.array([1 if entry >= 0 else -1 for entry in z])


@mistake(of=sgn, raises="does not support item assignment")
def assignment_into_a_number(z: Array) -> Array:
    """Your code is right for arrays, but a single number has no entries to assign to, and the
    perceptron will ask about one score at a time. `np.where` works on both."""
    out = z.copy()
    out[z >= 0] = 1
    out[z < 0] = -1
    return out


@mistake(of=neuron)
def bias_left_out(x: Array, w: Array, b: float, g: Activation) -> Array:
    """Your score is the weighted sum alone. Without the bias, every boundary would have to pass
    through the origin. What should a row of zeros score?"""
    return g(x @ w)


@mistake(of=neuron)
def bias_subtracted(x: Array, w: Array, b: float, g: Activation) -> Array:
    """You subtract b, as books do that call it a threshold. Here, as in the lecture, it is a bias,
    and is added to the weighted sum."""
    return g(x @ w - b)


@mistake(of=neuron)
def bias_after_the_activation(x: Array, w: Array, b: float, g: Activation) -> Array:
    """You add b to what g returns. The bias is part of the score, and the whole score goes through
    the activation. Look at where your bracket closes."""
    return g(x @ w) + b


@mistake(of=neuron)
def bias_added_to_each_product(x: Array, w: Array, b: float, g: Activation) -> Array:
    """Your score holds the bias N times, because it is added to each product before they are
    summed. It is added once, to the sum."""
    return g((x * w + b).sum(axis=1))


@mistake(of=neuron)
def activation_left_out(x: Array, w: Array, b: float, g: Activation) -> Array:
    """You return the scores, which is the first of a neuron's two steps. The argument g is a
    function: call it on them."""
    return x @ w + b


@mistake(of=neuron)
def activation_fixed(x: Array, w: Array, b: float, g: Activation) -> Array:
    """Your neuron always uses sgn, so it is always a perceptron. The caller chooses the activation
    and passes it as g, which you can call like any other function."""
    return neuron(x, w, b, sgn)


@mistake(of=neuron)
def products_not_summed(x: Array, w: Array, b: float, g: Activation) -> Array:
    """You multiply x and w entry by entry, which is what `*` does in NumPy, and get N numbers for
    each sample. A dot product goes on to add them up."""
    return g(x * w + b)


@mistake(of=neuron)
def summed_over_all_samples(x: Array, w: Array, b: float, g: Activation) -> Array:
    """You add up the products of all the samples into one score. Each row of x needs its own:
    which axis should the sum remove?"""
    return g(np.sum(x * w) + b)


@mistake(of=neuron)
def summed_down_the_columns(x: Array, w: Array, b: float, g: Activation) -> Array:
    """Your sum runs down the columns, so it mixes the samples and gives one number for each input.
    A sample is a row, and its score adds up along that row."""
    return g((x * w).sum(axis=0) + b)


@mistake(of=neuron)
def samples_as_columns(x: Array, w: Array, b: float, g: Activation) -> Array:
    """You put w on the left of x, as the formula does for one sample. Here x holds a sample in
    each row, (B, N), and a matrix product pairs the last axis of its left factor with the first
    of its right factor. Which order makes the two Ns meet?"""
    return g(w @ x + b)


@mistake(of=count_wrong)
def zero_score_never_counted(z: Array, y: Array) -> int:
    """A score of exactly 0 made the product 0, so it was never counted. It predicts +1, which is
    an error when the label is −1. From zero weights, every sample would have seemed right."""
    # A score and a label that disagree have opposite signs.
    disagree = z * y < 0
    return int(disagree.sum())


@mistake(of=count_wrong)
def zero_score_always_counted(z: Array, y: Array) -> int:
    """You now count a score of exactly 0 as an error for both labels, as `<=` or `np.sign` does.
    Such a score predicts +1, which is right when the label is +1."""
    return int(np.count_nonzero(z * y <= 0))


@mistake(of=count_wrong)
def zero_score_taken_for_minus_one(z: Array, y: Array) -> int:
    """You take a score of exactly 0 to predict −1. By the lecture's sgn it predicts +1, and you
    can call your own `sgn` here."""
    return int(np.sum((z > 0) != (y > 0)))


@mistake(of=count_wrong)
def right_samples_counted(z: Array, y: Array) -> int:
    """You count the samples whose predicted label is right. The function should count the others:
    look at your comparison."""
    return len(y) - count_wrong(z, y)
