"""The bug in lesson 06's repair, and the wrong ways to mend it."""

from typing import Any

from autograde.judge import mistake
from solutions.activations import tanh, tanh_backward
from solutions.linear_layer import linear, linear_backward
from solutions.notation import Array
from solutions.training import binary_loss, two_layer_step


@mistake(of=two_layer_step)
def updated_before_the_way_back(
    x: Array, y: Array, W1: Array, b1: Array, W2: Array, b2: Array, lr: float
) -> Any:
    """The gradient went back through the new W2, which had no part in the forward pass. All
    gradients of one step have to be taken at the old weights."""
    z1 = linear(x, W1, b1)
    a1 = tanh(z1)
    _, dz2 = binary_loss(linear(a1, W2, b2), y)
    # The output layer.
    _, dW2, db2 = linear_backward(dz2, a1, W2)
    W2, b2 = W2 - lr * dW2, b2 - lr * db2
    # The hidden layer.
    da1, _, _ = linear_backward(dz2, a1, W2)
    _, dW1, db1 = linear_backward(tanh_backward(da1, z1), x, W1)
    W1, b1 = W1 - lr * dW1, b1 - lr * db1
    return W1, b1, W2, b2


@mistake(of=two_layer_step)
def slope_taken_at_the_activations(
    x: Array, y: Array, W1: Array, b1: Array, W2: Array, b2: Array, lr: float
) -> Any:
    """You now give `tanh_backward` the activations. A backward function takes what went into its
    forward function, which was the scores, so that part was right before."""
    a1 = tanh(linear(x, W1, b1))
    da1, dW2, db2 = linear_backward(binary_loss(linear(a1, W2, b2), y)[1], a1, W2)
    _, dW1, db1 = linear_backward(tanh_backward(da1, a1), x, W1)
    return W1 - lr * dW1, b1 - lr * db1, W2 - lr * dW2, b2 - lr * db2


@mistake(of=two_layer_step)
def slope_changed_and_bug_kept(
    x: Array, y: Array, W1: Array, b1: Array, W2: Array, b2: Array, lr: float
) -> Any:
    """You now give `tanh_backward` the activations, but it takes the scores, as it did before.
    The bug is elsewhere, and is still there: follow W2 from line to line."""
    a1 = tanh(linear(x, W1, b1))
    _, dz2 = binary_loss(linear(a1, W2, b2), y)
    _, dW2, db2 = linear_backward(dz2, a1, W2)
    da1, _, _ = linear_backward(dz2, a1, W2 - lr * dW2)
    _, dW1, db1 = linear_backward(tanh_backward(da1, a1), x, W1)
    return W1 - lr * dW1, b1 - lr * db1, W2 - lr * dW2, b2 - lr * db2


@mistake(of=two_layer_step)
def output_layer_never_moves(
    x: Array, y: Array, W1: Array, b1: Array, W2: Array, b2: Array, lr: float
) -> Any:
    """The output layer now comes back as it went in. It does have to take its step. The question
    is only when it does so."""
    W1, b1, _, _ = two_layer_step(x, y, W1, b1, W2, b2, lr)
    return W1, b1, W2, b2
