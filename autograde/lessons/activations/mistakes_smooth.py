"""What people get wrong in sigmoid, tanh and softplus."""

import math
from typing import Any

import numpy as np

from autograde.judge import mistake
from autograde.judge.authoring.mistake import ONE_TRUTH
from solutions.activations import (
    sigmoid,
    sigmoid_backward,
    softplus,
    softplus_backward,
    tanh,
    tanh_backward,
)
from solutions.notation import Array

ONE_NUMBER = "arrays can be converted to Python scalars"


@mistake(of=sigmoid)
def mirrored(x: Array) -> Array:
    """Your curve is the sigmoid's mirror image: it falls from 1 to 0 as x grows. For a large x
    the denominator should come close to 1. Look at the sign of the exponent."""
    return sigmoid(-x)


@mistake(of=sigmoid)
def brackets_missing(x: Array) -> Array:
    """Your result is 1 plus the exponential, and is never below 1. Python divides before it adds,
    so `1 / 1` is worked out first. How much of the expression is the denominator?"""
    return 1 / 1 + np.exp(-x)


@mistake(of=sigmoid)
def exponential_subtracted(x: Array) -> Array:
    """Your denominator subtracts the exponential from 1, so it is 0 at x = 0 and negative to the
    left of that. The sigmoid's only minus sign is in the exponent."""
    return 1 / (1 - np.exp(-x))


@mistake(of=sigmoid)
def sign_of_x_lost(x: Array) -> Array:
    """Your values are right for positive x, and −x gets the same value as x. Using |x| does
    keep the exponential small, but the negative side then needs a numerator of its own."""
    return sigmoid(np.abs(x))


@mistake(of=sigmoid, id="overflow")
def sigmoid_overflow(x: Array) -> Array:
    """Your mathematics is right, but from x = 710 on eˣ is too large for a float, and ∞/∞ is NaN.
    Multiplying by a mask of 0 does not remove a NaN. Find a form in which an exponential that
    overflows can only make the result 0."""
    return np.exp(x) / (1 + np.exp(x))


@mistake(of=sigmoid, id="integers-truncated")
def sigmoid_truncated(x: Array) -> Array:
    """When x holds integers, your results are cut to whole numbers. An array made by
    `np.zeros_like(x)`, `np.empty_like(x)` or `x.copy()` has x's type as well as its shape."""
    return sigmoid(x).astype(x.dtype)


@mistake(of=sigmoid, id="math-on-an-array", raises=ONE_NUMBER)
def sigmoid_by_math(x: Array) -> Any:
    """Your code hands a whole array to something that takes one number, as the functions of
    Python's `math` module do. NumPy's functions of the same names work on every entry."""
    return 1 / (1 + math.exp(-x))


@mistake(of=sigmoid, id="if-on-an-array", raises=ONE_TRUTH)
def sigmoid_by_if(x: Array) -> Array:
    """Python's `if` makes one decision, and x holds entries of both signs. To choose between two
    forms entry by entry, look up `np.where`."""
    return 1 / (1 + np.exp(-x)) if x >= 0 else np.exp(x) / (1 + np.exp(x))


@mistake(of=sigmoid_backward, id="grad-left-out")
def sigmoid_slope_alone(grad: Array, x: Array) -> Array:
    """You return the sigmoid's own slope, which says how its output responds to x. dx says how
    the loss responds to x. What does the chain rule do with `grad`?"""
    return sigmoid_backward(np.ones(x.shape), x)


@mistake(of=sigmoid_backward, id="input-taken-for-output")
def sigmoid_slope_of_input(grad: Array, x: Array) -> Array:
    """Your slope is x(1 − x), which can be negative although the sigmoid only rises. That formula
    is meant for the sigmoid's output. In this course a backward function gets the input."""
    return grad * x * (1 - x)


@mistake(of=sigmoid_backward)
def sigmoid_applied_twice(grad: Array, x: Array) -> Array:
    """Your slope stays between 0.19 and 0.25 however large x is, because the sigmoid is applied
    to a value that has been through it already. The slope needs it once."""
    return sigmoid_backward(grad, sigmoid(x))


@mistake(of=sigmoid_backward, id="value-taken-for-slope")
def sigmoid_value_as_slope(grad: Array, x: Array) -> Array:
    """You multiply `grad` by the sigmoid's value. The chain rule asks for its slope, which is
    close to 0 on the far right, where the value is close to 1."""
    return grad * sigmoid(x)


@mistake(of=sigmoid_backward, id="arguments-swapped")
def sigmoid_slope_at_grad(grad: Array, x: Array) -> Array:
    """You take the slope at `grad` and multiply it by x. The slope belongs at the point where the
    forward pass was, and `grad` comes first among the arguments."""
    return sigmoid_backward(x, grad)


@mistake(of=sigmoid_backward, id="overflow")
def sigmoid_slope_overflow(grad: Array, x: Array) -> Array:
    """Your mathematics is right, but for a very negative x the exponential overflows both above
    and below the line, and ∞/∞ is NaN. Write the slope in terms of the sigmoid's own value."""
    return grad * np.exp(-x) / (1 + np.exp(-x)) ** 2


@mistake(of=tanh, id="slide-formula-overflows")
def tanh_as_printed(x: Array) -> Array:
    """This is the slide's formula, and its mathematics is right. From |x| = 710 on, one of its
    exponentials is too large for a float, and ∞/∞ is NaN where the answer is ±1. The text above
    the exercise starts on a form that is safe."""
    return (np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))


@mistake(of=tanh)
def overflow_on_the_right(x: Array) -> Array:
    """Your mathematics is right, and safe for negative x. For a large positive x an exponential
    overflows both above and below the line, and ∞/∞ is NaN. Find a form that has an exponential
    in the denominator alone."""
    return (np.exp(2 * x) - 1) / (np.exp(2 * x) + 1)


@mistake(of=tanh)
def overflow_on_the_left(x: Array) -> Array:
    """Your mathematics is right, and safe for positive x. For a very negative x an exponential
    overflows both above and below the line, and ∞/∞ is NaN. Find a form that has an exponential
    in the denominator alone."""
    return (1 - np.exp(-2 * x)) / (1 + np.exp(-2 * x))


@mistake(of=tanh)
def input_not_doubled(x: Array) -> Array:
    """Your curve runs from −1 to 1 as it should, but is half as steep: it is tanh(x/2). To become
    tanh, the sigmoid is stretched upwards and also squeezed sideways."""
    return 2 * sigmoid(x) - 1


@mistake(of=tanh)
def upside_down(x: Array) -> Array:
    """Your result is 1/tanh(x), which lies outside the range from −1 to 1. Which of the two, the
    sum or the difference of the exponentials, has to be 0 at x = 0?"""
    return (np.exp(x) + np.exp(-x)) / (np.exp(x) - np.exp(-x))


@mistake(of=tanh)
def ordinary_tangent(x: Array) -> Array:
    """You compute the tangent of trigonometry, which repeats and has no bounds. This exercise asks
    for the hyperbolic tangent, whose name ends in h."""
    return np.tan(x)


@mistake(of=tanh, id="math-on-an-array", raises=ONE_NUMBER)
def tanh_by_math(x: Array) -> Any:
    """Your code hands a whole array to something that takes one number, as the functions of
    Python's `math` module do. NumPy's functions of the same names work on every entry."""
    return math.tanh(x)


@mistake(of=tanh, id="if-on-an-array", raises=ONE_TRUTH)
def tanh_by_if(x: Array) -> Array:
    """Python's `if` makes one decision, and x holds entries of both signs. To choose between two
    forms entry by entry, use `np.where`."""
    return tanh(x) if x >= 0 else -tanh(-x)


@mistake(of=tanh_backward, id="grad-left-out")
def tanh_slope_alone(grad: Array, x: Array) -> Array:
    """You return the slope of tanh, which says how its output responds to x. dx says how the loss
    responds to x. What does the chain rule do with `grad`?"""
    return 1 - tanh(x) ** 2


@mistake(of=tanh_backward, id="input-taken-for-output")
def tanh_slope_of_input(grad: Array, x: Array) -> Array:
    """Your slope is 1 − x², which can be negative although tanh only rises. That formula is meant
    for the output of tanh. In this course a backward function gets the input."""
    return grad * (1 - x**2)


@mistake(of=tanh_backward)
def square_left_out(grad: Array, x: Array) -> Array:
    """Your slope is 1 minus the output, so it nears 2 on the far left, where the curve is flat.
    The slope of tanh is the same at x and at −x: what makes the output's sign vanish?"""
    return grad * (1 - tanh(x))


@mistake(of=tanh_backward)
def slope_of_the_sigmoid(grad: Array, x: Array) -> Array:
    """You put the output of tanh into the sigmoid's rule, a(1 − a), which gives 0 at x = 0, where
    tanh is steepest. Tanh has a rule of its own."""
    return grad * tanh(x) * (1 - tanh(x))


@mistake(of=tanh_backward)
def difference_squared(grad: Array, x: Array) -> Array:
    """You subtract the output from 1 and then square, so your slope nears 4 on the far left,
    where the curve is flat. Which comes first, the square or the subtraction?"""
    return grad * (1 - tanh(x)) ** 2


@mistake(of=tanh_backward, id="brackets-missing")
def tanh_slope_without_brackets(grad: Array, x: Array) -> Array:
    """Your `grad` multiplies only the first term of the slope, and the second is subtracted
    afterwards. Python multiplies before it subtracts."""
    return grad * 1 - tanh(x) ** 2


@mistake(of=tanh_backward)
def tanh_applied_twice(grad: Array, x: Array) -> Array:
    """Your slope never falls below 0.42, because tanh is applied to a value that has been through
    it already. The slope needs it once."""
    return tanh_backward(grad, tanh(x))


@mistake(of=tanh_backward, id="slide-formula-overflows")
def tanh_slope_as_printed(grad: Array, x: Array) -> Array:
    """Your mathematics is right, but the slide's quotient of exponentials becomes ∞/∞, which is
    NaN, for inputs far from 0. A `tanh` that passes its check is safe to call here."""
    return grad * (1 - ((np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))) ** 2)


@mistake(of=softplus, id="slide-formula-overflows")
def softplus_as_printed(x: Array) -> Array:
    """This is the slide's formula, and its mathematics is right. From x = 710 on, eˣ is too large
    for a float, although its logarithm would be close to x. Take the large factor out of the
    logarithm before you compute it."""
    return np.log(1 + np.exp(x))


@mistake(of=softplus, id="overflow-on-the-left")
def softplus_overflow_on_the_left(x: Array) -> Array:
    """Your mathematics is right, and safe for positive x, but the overflow has moved to very
    negative x. Each side needs the form whose exponent is not positive there."""
    return x + np.log(1 + np.exp(-x))


@mistake(of=softplus, id="overflow-on-both-sides")
def softplus_by_masks(x: Array) -> Array:
    """Your mathematics is right, but it overflows far from 0 on both sides. If you choose between
    two forms, does each side get the one whose exponent is negative there? If you multiply them
    by masks, ∞ times 0 is NaN: select entries in place of multiplying them."""
    return (x < 0) * np.log(1 + np.exp(x)) + (x >= 0) * (x + np.log(1 + np.exp(-x)))


@mistake(of=softplus)
def large_part_left_out(x: Array) -> Array:
    """Your result is right for negative x and falls back to 0 for positive x, where softplus is
    close to x itself. What you took out of the logarithm has to be added outside it."""
    return softplus(-np.abs(x))


@mistake(of=softplus)
def logarithm_to_base_ten(x: Array) -> Array:
    """Your result is 2.3 times too small, as it is with the logarithm to base 10. The formula's
    ln is the natural logarithm, which NumPy calls `log`."""
    return np.log10(1 + np.exp(x))


@mistake(of=softplus)
def one_added_twice(x: Array) -> Array:
    """You compute ln(2 + eˣ), which never falls below 0.69. `np.log1p` adds 1 to its argument by
    itself."""
    return np.log1p(1 + np.exp(x))


@mistake(of=softplus, id="mirrored")
def softplus_mirrored(x: Array) -> Array:
    """Your curve is the mirror image of softplus: it is large on the left and near 0 on the right.
    The sigmoid's exponent has a minus sign. Does this one's?"""
    return softplus(-x)


@mistake(of=softplus, id="if-on-an-array", raises=ONE_TRUTH)
def softplus_by_max(x: Array) -> Any:
    """Python's `if` and `max` make one decision, and x holds entries of both signs. `np.where`
    and `np.maximum` decide entry by entry."""
    return (x if x > 0 else 0) + np.log1p(np.exp(-np.abs(x)))


@mistake(of=softplus_backward, id="grad-left-out")
def softplus_slope_alone(grad: Array, x: Array) -> Array:
    """You return the slope of softplus, which says how its output responds to x. dx says how the
    loss responds to x. What does the chain rule do with `grad`?"""
    return sigmoid(x)


@mistake(of=softplus_backward)
def slope_taken_at_the_output(grad: Array, x: Array) -> Array:
    """Your slope is the sigmoid of softplus's output, so it never falls below ½, even on the far
    left where the curve is flat. The slope is a function of the input."""
    return grad * sigmoid(softplus(x))


@mistake(of=softplus_backward)
def inner_slope_left_out(grad: Array, x: Array) -> Array:
    """Your slope is 1/(1 + eˣ), which is near 1 on the left and near 0 on the right: the wrong
    way round. That is the slope of the logarithm alone. What is the slope of its argument?"""
    return grad * sigmoid(-x)


@mistake(of=softplus_backward, id="value-taken-for-slope")
def softplus_value_as_slope(grad: Array, x: Array) -> Array:
    """You multiply `grad` by the value of softplus. The chain rule asks for its slope, which lies
    between 0 and 1."""
    return grad * softplus(x)


@mistake(of=softplus_backward, id="overflow")
def softplus_slope_overflow(grad: Array, x: Array) -> Array:
    """Your mathematics is right, but from x = 710 on eˣ overflows both above and below the line,
    and ∞/∞ is NaN. Divide both by eˣ: you have written that function already."""
    return grad * np.exp(x) / (1 + np.exp(x))
