"""Lesson 04: the forward pass of a multilayer perceptron."""

import numpy as np

from solutions.activations import relu, sigmoid
from solutions.linear_layer import linear
from solutions.notation import Activation, Array, Layer


def xor_network() -> tuple[Array, Array, Array, Array]:
    """Return (W1, b1, W2, b2) of a network that computes XOR on inputs of 0 and 1.

    Both layers use the step activation: 1 where z >= 0, else 0. Any weights that work will do.

    Shapes: -> W1 (2, 2), b1 (2,), W2 (1, 2), b2 (1,)
    """
    W1, b1 = np.array([[-20.0, -20.0], [20.0, 20.0]]), np.array([30.0, -10.0])  # NAND, OR
    W2, b2 = np.array([[20.0, 20.0]]), np.array([-30.0])  # AND
    return W1, b1, W2, b2


def mlp_forward(x: Array, layers: list[Layer], g: Activation, g_out: Activation) -> Array:
    """Pass the rows of x through layers, a list of one or more (W, b).

    The activation is g after every layer but the last, and g_out after the last.

    Shapes: x (B, N), each W (outputs, inputs), each b (outputs,) -> (B, the last outputs)
    """
    *hidden, last = layers
    for W, b in hidden:
        x = g(linear(x, W, b))
    return g_out(linear(x, *last))


def mlp_forward_columns(X: Array, layers: list[Layer], g: Activation, g_out: Activation) -> Array:
    """Compute the same network, from the same layers, with one sample in each column of X.

    g and g_out work entry by entry.

    Shapes: X (N, B), each W (outputs, inputs), each b (outputs,) -> (the last outputs, B)
    """
    *hidden, (W_out, b_out) = layers
    for W, b in hidden:
        X = g(W @ X + b[:, None])
    return g_out(W_out @ X + b_out[:, None])


def chance_of_yes(x: Array, layers: list[Layer]) -> Array:
    """Give each sample's probability of class 1. This version has a bug: find it, and mend it.

    The hidden layers use ReLU. The last layer has one neuron, whose activation is the sigmoid.

    Shapes: x (B, N), each W (outputs, inputs), each b (outputs,) -> (B,)
    """
    return mlp_forward(x, layers, relu, sigmoid)[:, 0]
