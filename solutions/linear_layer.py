"""Lesson 02: the linear layer and its gradients."""

from collections.abc import Callable

import numpy as np

from solutions.notation import Array


def linear(x: Array, W: Array, b: Array) -> Array:
    """Apply z = Wx + b to every row of x.

    Shapes: x (B, N), W (M, N), b (M,) -> (B, M)
    """
    return x @ W.T + b


def homogeneous(x: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """Return (x_tilde, W_tilde): the same layer with its bias inside the matrix, ones last.

    Shapes: x (B, N), W (M, N), b (M,) -> x_tilde (B, N + 1), W_tilde (M, N + 1)
    """
    return np.column_stack([x, np.ones(len(x))]), np.column_stack([W, b])


def collapse(W1: Array, b1: Array, W2: Array, b2: Array) -> tuple[Array, Array]:
    """Return the (W, b) of the one layer that equals layer 1 followed by layer 2.

    Shapes: W1 (H, N), b1 (H,), W2 (M, H), b2 (M,) -> W (M, N), b (M,)
    """
    return W2 @ W1, W2 @ b1 + b2


def numerical_gradient(f: Callable[[Array], float], x: Array, h: float) -> Array:
    """Estimate the gradient of f at x by central differences with step h.

    f takes an array shaped like x and returns one number. x may hold integers.

    Shapes: x of any shape -> the same shape
    """
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        step = np.zeros(x.shape)
        step[index] = h
        gradient[index] = (f(x + step) - f(x - step)) / (2 * h)
    return gradient


def linear_backward(grad: Array, x: Array, W: Array) -> tuple[Array, Array, Array]:
    """Return (dx, dW, db), given the loss's gradient with respect to the layer's output.

    Shapes: grad (B, M), x (B, N), W (M, N) -> dx (B, N), dW (M, N), db (M,)
    """
    return grad @ W, grad.T @ x, grad.sum(axis=0)


def twice_backward(grad: Array, x: Array, W: Array, b: Array) -> Array:
    """Return dW for z = linear(linear(x, W, b), W, b), given the loss's gradient for z.

    This version has a bug: find it, and mend it.

    Shapes: grad (B, N), x (B, N), W (N, N), b (N,) -> (N, N)
    """
    u = linear(x, W, b)
    du, dW_second, _ = linear_backward(grad, u, W)
    _, dW_first, _ = linear_backward(du, x, W)
    return dW_first + dW_second
