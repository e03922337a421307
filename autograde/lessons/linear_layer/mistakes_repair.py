"""The bug that lesson 02 sets to be repaired, and wrong ways to mend it."""

from autograde.judge import mistake
from solutions.linear_layer import linear, linear_backward, twice_backward
from solutions.notation import Array


@mistake(of=twice_backward)
def gradient_overwritten(grad: Array, x: Array, W: Array, b: Array) -> Array:
    """The second assignment to dW replaced the first, so one use of the layer was lost. A weight
    that reaches the loss by two routes gets the sum of their gradients."""
    # Forwards: u comes out of the first use, and goes into the second.
    u = linear(x, W, b)
    # Backwards: through the second use, and then through the first.
    du, dW, db = linear_backward(grad, u, W)
    dx, dW, db = linear_backward(du, x, W)
    return dW


@mistake(of=twice_backward)
def second_use_alone(grad: Array, x: Array, W: Array, b: Array) -> Array:
    """Your result is the gradient from the second use of the layer alone. Raising a weight also
    changes u, and through u the loss. Where has that route gone?"""
    return linear_backward(grad, linear(x, W, b), W)[1]


@mistake(of=twice_backward)
def uses_averaged(grad: Array, x: Array, W: Array, b: Array) -> Array:
    """Your result is half of the gradient, as if the two uses were averaged. When a weight rises,
    the loss feels the whole effect of both."""
    return twice_backward(grad, x, W, b) / 2


@mistake(of=twice_backward)
def one_use_doubled(grad: Array, x: Array, W: Array, b: Array) -> Array:
    """You count the first use of the layer twice. The two uses have different inputs and get
    different gradients, so each makes a contribution of its own."""
    return 2 * linear_backward(linear_backward(grad, x, W)[0], x, W)[1]


@mistake(of=twice_backward)
def same_grad_for_both(grad: Array, x: Array, W: Array, b: Array) -> Array:
    """You hand `grad` to both uses of the layer. It holds the slopes for z, and the first use puts
    out u. Which array holds the slopes for u?"""
    return linear_backward(grad, linear(x, W, b), W)[1] + linear_backward(grad, x, W)[1]
