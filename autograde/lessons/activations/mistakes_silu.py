"""What people get wrong in SiLU."""

import numpy as np

from autograde.judge import mistake
from solutions.activations import sigmoid, sigmoid_backward, silu, silu_backward
from solutions.notation import Array


@mistake(of=silu)
def share_alone(x: Array) -> Array:
    """You return the sigmoid, which is the share that gets through. SiLU gives that share of the
    input, so for a large x it should be close to x."""
    return sigmoid(x)


@mistake(of=silu)
def share_mirrored(x: Array) -> Array:
    """Your function lets negative inputs through and blocks positive ones, so its sigmoid is the
    mirror image of ours. Look at the sign of what you hand to the sigmoid or the exponential."""
    return x * sigmoid(-x)


@mistake(of=silu)
def product_inside(x: Array) -> Array:
    """You multiply by x first, and take the sigmoid of the product, so your result is never above
    1. The sigmoid should get x alone. Look at where your bracket closes."""
    return sigmoid(x * x)


@mistake(of=silu, id="overflow")
def silu_overflow(x: Array) -> Array:
    """Your mathematics is right, but for a large x the exponential overflows both above and below
    the line, and ∞/∞ is NaN. You have written a sigmoid that is safe."""
    return x * np.exp(x) / (1 + np.exp(x))


@mistake(of=silu_backward, id="grad-left-out")
def silu_slope_alone(grad: Array, x: Array) -> Array:
    """Your slope is right, and you return it alone. It says how the output responds to x, and dx
    says how the loss does. What does the chain rule do with `grad`?"""
    return silu_backward(np.ones(x.shape), x)


@mistake(of=silu_backward)
def share_held_still(grad: Array, x: Array) -> Array:
    """Your slope is σ(x), which would be right if the share were a constant. When x rises, the
    share rises too. The slope of a product has a term for each factor."""
    return grad * sigmoid(x)


@mistake(of=silu_backward)
def input_held_still(grad: Array, x: Array) -> Array:
    """Your slope is x times the sigmoid's slope, as if the factor x were a constant. It changes
    too. The slope of a product has a term for each factor."""
    return x * sigmoid_backward(grad, x)


@mistake(of=silu_backward)
def slopes_multiplied(grad: Array, x: Array) -> Array:
    """You get the sigmoid's slope, which is what multiplying the slopes of the two factors gives.
    The slope of a product is not the product of the slopes: look up the product rule."""
    return sigmoid_backward(grad, x)


@mistake(of=silu_backward)
def grad_on_the_first_term(grad: Array, x: Array) -> Array:
    """Both terms of your slope are right, but `grad` multiplies only σ(x). It has to multiply the
    whole slope. Look at your brackets."""
    return grad * sigmoid(x) + sigmoid_backward(x, x)


@mistake(of=silu_backward)
def grad_on_the_second_term(grad: Array, x: Array) -> Array:
    """Both terms of your slope are right, but the term σ(x) is not multiplied by `grad`. The
    chain rule multiplies the whole slope by it."""
    return sigmoid(x) + x * sigmoid_backward(grad, x)


@mistake(of=silu_backward)
def grad_applied_twice(grad: Array, x: Array) -> Array:
    """One of your terms is multiplied by `grad` twice. `sigmoid_backward` does not return the
    sigmoid's slope: it has multiplied that by its first argument already."""
    return grad * (sigmoid(x) + x * sigmoid_backward(grad, x))


@mistake(of=silu_backward, id="overflow")
def silu_slope_overflow(grad: Array, x: Array) -> Array:
    """Your mathematics is right, but for a very negative x the exponential overflows both above
    and below the line, and ∞/∞ is NaN. Write the slope in terms of the sigmoid's own value."""
    return grad * (sigmoid(x) + x * np.exp(-x) / (1 + np.exp(-x)) ** 2)
