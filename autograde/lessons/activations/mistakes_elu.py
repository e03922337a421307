"""What people get wrong in ELU."""

import numpy as np

from autograde.judge import mistake
from autograde.judge.authoring.mistake import ONE_TRUTH
from solutions.activations import elu, elu_backward
from solutions.notation import Array


@mistake(of=elu)
def alpha_left_out(x: Array, alpha: float) -> Array:
    """Your left side levels off at −1 whatever alpha is. That is right for the usual alpha of 1,
    but in general it should level off at −alpha."""
    return elu(x, 1.0)


@mistake(of=elu)
def brackets_missing(x: Array, alpha: float) -> Array:
    """You multiply the exponential by alpha and subtract 1 afterwards, so your two sides do not
    meet at x = 0. Alpha scales the whole difference."""
    return np.where(x < 0, alpha * np.exp(x) - 1, x)


@mistake(of=elu)
def one_not_subtracted(x: Array, alpha: float) -> Array:
    """Your left side is positive, and jumps from alpha to 0 at x = 0. What has to be taken from
    the exponential so that the two sides meet?"""
    return np.where(x < 0, alpha * np.exp(x), x)


@mistake(of=elu)
def one_subtracted_in_the_exponent(x: Array, alpha: float) -> Array:
    """You subtract the 1 from x, inside the exponential, so your left side is positive. It is
    subtracted from the exponential's result."""
    return np.where(x < 0, alpha * np.exp(x - 1), x)


@mistake(of=elu)
def exponent_negated(x: Array, alpha: float) -> Array:
    """Your left side is positive, and grows without bound as x falls. x is negative there already,
    so its exponential is below 1 as it stands. Look at the sign of the exponent."""
    return np.where(x < 0, alpha * (np.exp(-x) - 1), x)


@mistake(of=elu)
def larger_of_the_two(x: Array, alpha: float) -> Array:
    """You take the larger of the two formulas. That works for leaky ReLU, but an exponential
    overtakes x on the positive side too. Choose by the sign of x."""
    return np.maximum(x, alpha * (np.exp(x) - 1))


@mistake(of=elu)
def infinity_times_zero(x: Array, alpha: float) -> Array:
    """Your mathematics is right, but from x = 710 on the exponential is infinite, and ∞ times a
    mask of 0 is NaN. Select entries in place of multiplying them, or keep positive numbers out
    of the exponential."""
    return (x >= 0) * x + (x < 0) * alpha * (np.exp(x) - 1)


@mistake(of=elu)
def integers_truncated(x: Array, alpha: float) -> Array:
    """When x holds integers, your left side is cut to whole numbers. A copy of x keeps x's type,
    and so does `np.zeros_like(x)`."""
    return elu(x, alpha).astype(x.dtype)


@mistake(of=elu, raises=ONE_TRUTH)
def if_on_an_array(x: Array, alpha: float) -> Array:
    """Python's `if` makes one decision, and x holds entries of both signs. To choose entry by
    entry, look up `np.where`."""
    return alpha * (np.exp(x) - 1) if x < 0 else x


@mistake(of=elu_backward)
def grad_left_out(grad: Array, x: Array, alpha: float) -> Array:
    """You return ELU's own slope, which says how its output responds to x. dx says how the loss
    responds to x. What does the chain rule do with `grad`?"""
    return elu_backward(np.ones(x.shape), x, alpha)


@mistake(of=elu_backward)
def input_taken_for_output(grad: Array, x: Array, alpha: float) -> Array:
    """Your slope on the left is x + alpha, which turns negative although ELU only rises. That
    short cut is meant for ELU's output. In this course a backward function gets the input."""
    return grad * np.where(x < 0, x + alpha, 1)


@mistake(of=elu_backward)
def elu_applied_twice(grad: Array, x: Array, alpha: float) -> Array:
    """Your slope on the left does not fall to 0 as x falls, because ELU is applied to a value
    that has been through it already. The slope needs it once at most."""
    return grad * np.where(x < 0, elu(elu(x, alpha), alpha) + alpha, 1)


@mistake(of=elu_backward, id="alpha-left-out")
def slope_without_alpha(grad: Array, x: Array, alpha: float) -> Array:
    """Your slope on the left is eˣ, which is right only when alpha is 1. A constant factor of a
    function stays a factor of its slope."""
    return elu_backward(grad, x, 1.0)


@mistake(of=elu_backward)
def output_plus_one(grad: Array, x: Array, alpha: float) -> Array:
    """Your slope on the left is the output plus 1, which is right only when alpha is 1. Multiply
    out the left side's formula: which constant disappears when you differentiate?"""
    return grad * np.where(x < 0, elu(x, alpha) + 1, 1)


@mistake(of=elu_backward)
def constant_kept(grad: Array, x: Array, alpha: float) -> Array:
    """Your slope on the left is ELU's own value, which is negative although the curve rises. The
    exponential is its own slope, but what is the slope of the constant beside it?"""
    return grad * np.where(x < 0, elu(x, alpha), 1)


@mistake(of=elu_backward)
def right_side_not_differentiated(grad: Array, x: Array, alpha: float) -> Array:
    """Your left side is right, but on the right you multiply `grad` by x, the value. The line
    y = x is equally steep everywhere."""
    return grad * np.where(x < 0, alpha * np.exp(x), x)


@mistake(of=elu_backward, id="infinity-times-zero")
def slope_by_masks(grad: Array, x: Array, alpha: float) -> Array:
    """Your mathematics is right, but from x = 710 on the exponential is infinite, and ∞ times a
    mask of 0 is NaN. Select entries in place of multiplying them, or keep positive numbers out
    of the exponential."""
    return grad * ((x >= 0) + (x < 0) * alpha * np.exp(x))


@mistake(of=elu_backward, id="if-on-an-array", raises=ONE_TRUTH)
def slope_by_if(grad: Array, x: Array, alpha: float) -> Array:
    """Python's `if` makes one decision, and x holds entries of both signs. Each entry needs its
    own slope: a comparison of the whole array, or `np.where`, decides for all of them."""
    return grad if x > 0 else grad * alpha * np.exp(x)


@mistake(of=elu_backward)
def slope_truncated(grad: Array, x: Array, alpha: float) -> Array:
    """When x holds integers, your slopes on the left are cut to whole numbers. An array made by
    `np.ones_like(x)` has x's type as well as its shape."""
    return grad * elu_backward(np.ones(x.shape), x, alpha).astype(x.dtype)
