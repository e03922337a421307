"""What people get wrong in PReLU."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from solutions.activations import prelu, prelu_backward
from solutions.notation import Array


@mistake(of=prelu)
def larger_of_the_two(x: Array, alpha: Array) -> Array:
    """You take the larger of x and alpha times x. That is right while alpha is at most 1, but a
    learned slope can grow past 1, and then the two sides change places. Choose by the sign of x."""
    return np.maximum(x, alpha * x)


@mistake(of=prelu)
def floor_at_alpha(x: Array, alpha: Array) -> Array:
    """You take the larger of x and alpha, which makes alpha a floor. It is a slope: on the
    negative side the output is a multiple of x."""
    return np.maximum(x, alpha)


@mistake(of=prelu)
def slopes_along_samples(x: Array, alpha: Array) -> Array:
    """Your slopes run down the rows, so each sample gets one entry of alpha. It is each feature
    that has its own slope, and the features are the columns."""
    return np.where(x < 0, alpha[:, None] * x, x)


@mistake(of=prelu)
def one_slope_for_all(x: Array, alpha: Array) -> Array:
    """You use the first entry of alpha for every feature. One shared slope is PyTorch's default,
    but here each column of x has its own."""
    return np.where(x < 0, alpha[0] * x, x)


@mistake(of=prelu, raises=r"could not be broadcast together with shapes \(\d+,\) \(\d+,\)")
def columns_lost_in_indexing(x: Array, alpha: Array) -> Array:
    """Your code multiplies alpha by a vector of another length. Indexing with a mask, as in
    `x[x < 0]`, gives a flat list of entries that no longer know their columns. Scale the whole
    array first, and choose afterwards."""
    out = x.astype(float)
    out[x < 0] = alpha * x[x < 0]
    return out


@mistake(of=prelu)
def integers_truncated(x: Array, alpha: Array) -> Array:
    """When x holds integers, your scaled entries are cut to whole numbers. A copy of x keeps x's
    type, and so does `np.zeros_like(x)`."""
    return prelu(x, alpha).astype(x.dtype)


@mistake(of=prelu_backward)
def grad_left_out_of_dx(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dx is the activation's own slope, alpha or 1. It should say how the loss responds to
    x. What does the chain rule do with `grad`?"""
    return np.where(x < 0, alpha, 1), prelu_backward(grad, x, alpha)[1]


@mistake(of=prelu_backward)
def side_read_from_the_output(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dx is wrong for slopes that are not positive, as it is when the output's sign chooses
    the side. A negative slope turns a negative x into a positive output. Ask x itself."""
    return grad * np.where(prelu(x, alpha) < 0, alpha, 1), prelu_backward(grad, x, alpha)[1]


@mistake(of=prelu_backward)
def positive_entries_counted(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha adds up `grad` times x over all samples. Where x is positive the output does
    not depend on alpha, so those entries contribute nothing."""
    return prelu_backward(grad, x, alpha)[0], (grad * x).sum(axis=0)


@mistake(of=prelu_backward)
def input_left_out_of_dalpha(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha adds up `grad` alone over the negative entries, as one would for a bias. Alpha
    multiplies x, like a weight: how fast does the output change when alpha does?"""
    return prelu_backward(grad, x, alpha)[0], (grad * (x < 0)).sum(axis=0)


@mistake(of=prelu_backward)
def grad_left_out_of_dalpha(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha adds up the negative entries of x, which says how the outputs respond to alpha.
    To reach the loss, each has to be weighed by its own entry of `grad`."""
    return prelu_backward(grad, x, alpha)[0], np.minimum(x, 0).sum(axis=0)


@mistake(of=prelu_backward)
def slope_gradient_averaged(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha is B times too small. The loss has already divided by the batch size, and every
    sample uses the same slopes: how should their contributions combine?"""
    dx, dalpha = prelu_backward(grad, x, alpha)
    return dx, dalpha / len(x)


@mistake(of=prelu_backward)
def slope_gradient_is_one_number(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha adds up all the features into one number, which suits one shared slope. Here
    each feature has its own, which affects only that column."""
    dx, dalpha = prelu_backward(grad, x, alpha)
    return dx, dalpha.sum()


@mistake(of=prelu_backward)
def slope_gradient_over_features(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha has one entry for each sample, because it adds up across the features. There is
    one slope for each feature, shared by all samples: which axis should disappear?"""
    return prelu_backward(grad, x, alpha)[0], (grad * np.minimum(x, 0)).sum(axis=1)


@mistake(of=prelu_backward)
def slope_gradient_not_summed(grad: Array, x: Array, alpha: Array) -> Any:
    """Your dalpha still has a row for each sample. A gradient has the shape of the thing that it
    is the gradient of, and all samples share one alpha."""
    return prelu_backward(grad, x, alpha)[0], grad * np.minimum(x, 0)
