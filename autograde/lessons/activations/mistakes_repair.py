"""The bug that lesson 03 sets to be repaired, and wrong ways to mend it."""

from typing import Any

from autograde.judge import mistake
from solutions.activations import sigmoid, sigmoid_backward, sigmoid_layer_backward
from solutions.linear_layer import linear, linear_backward
from solutions.notation import Array


@mistake(of=sigmoid_layer_backward)
def slope_at_the_output(grad: Array, x: Array, W: Array, b: Array) -> Any:
    """`sigmoid_backward` was given the sigmoid's output, and it needs the input. So the slope was
    taken at the wrong point, and stayed near 0.2 even where the unit was saturated."""
    # Forwards: the layer, and then the activation.
    z = linear(x, W, b)
    a = sigmoid(z)
    # Backwards: the activation, and then the layer.
    dz = sigmoid_backward(grad, a)
    dx, dW, db = linear_backward(dz, x, W)
    return dx, dW, db


@mistake(of=sigmoid_layer_backward)
def slope_at_the_layers_input(grad: Array, x: Array, W: Array, b: Array) -> Any:
    """You take the sigmoid's slope at x. `sigmoid_backward` does call its argument x, but it means
    whatever went into the sigmoid. Here x went into the linear layer."""
    return linear_backward(sigmoid_backward(grad, x), x, W)


@mistake(of=sigmoid_layer_backward)
def sigmoid_skipped(grad: Array, x: Array, W: Array, b: Array) -> Any:
    """You hand `grad` straight to the linear layer. It holds the slopes for a, and the layer needs
    those for z, so it has to go back through the sigmoid first."""
    return linear_backward(grad, x, W)


@mistake(of=sigmoid_layer_backward)
def grad_applied_again(grad: Array, x: Array, W: Array, b: Array) -> Any:
    """You take the slope at the right point, but multiply by `grad` twice. `sigmoid_backward` has
    done that once already."""
    return linear_backward(grad * sigmoid_backward(grad, linear(x, W, b)), x, W)
