"""Right answers to lesson 02 that do not look like the reference."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.linear_layer import (
    collapse,
    homogeneous,
    linear,
    linear_backward,
    numerical_gradient,
    twice_backward,
)
from solutions.notation import Array


@accepted(of=linear)
def nested_lists(x: Array, W: Array, b: Array) -> Any:
    return [[sum(row * w) + bias for w, bias in zip(W, b, strict=True)] for row in x]


@accepted(of=linear)
def column_of_ones(x: Array, W: Array, b: Array) -> Array:
    return np.einsum("bn,mn->bm", *homogeneous(x, W, b))


@accepted(of=homogeneous)
def filled_in(x: Array, W: Array, b: Array) -> Any:
    x_tilde = np.ones((x.shape[0], x.shape[1] + 1))
    x_tilde[:, :-1] = x
    return [x_tilde, np.append(W, b.reshape(-1, 1), axis=1)]


@accepted(of=homogeneous)
def padded(x: Array, W: Array, b: Array) -> Any:
    return np.pad(x, ((0, 0), (0, 1)), constant_values=1), np.vstack([W.T, b]).T


@accepted(of=collapse)
def through_the_layers(W1: Array, b1: Array, W2: Array, b2: Array) -> Any:
    b = linear(b1[None], W2, b2)[0]
    return (linear(linear(np.eye(W1.shape[1]), W1, b1), W2, b2) - b).T, b


@accepted(of=collapse)
def transposed_products(W1: Array, b1: Array, W2: Array, b2: Array) -> Any:
    return np.dot(W1.T, W2.T).T, (W2 * b1).sum(axis=1) + b2


@accepted(of=numerical_gradient)
def perturb_and_restore(f: Callable[[Array], float], x: Array, h: float) -> Array:
    x = np.asarray(x, dtype=float)
    gradient = np.empty_like(x)
    for i in reversed(range(x.size)):
        x.flat[i] += h
        above = f(x)
        x.flat[i] -= 2 * h
        gradient.flat[i] = 0.5 * (above - f(x)) / h
        x.flat[i] += h
    return gradient


@accepted(of=numerical_gradient)
def identity_rows(f: Callable[[Array], float], x: Array, h: float) -> Array:
    steps = [h * row.reshape(x.shape) for row in np.eye(x.size)]
    return np.reshape([f(x + step) - f(x - step) for step in steps], x.shape) / (2 * h)


@accepted(of=linear_backward)
def outer_products(grad: Array, x: Array, W: Array) -> Any:
    dW = sum(np.outer(g, row) for g, row in zip(grad, x, strict=True))
    return np.array([W.T @ g for g in grad]), dW, grad.T @ np.ones(len(x))


@accepted(of=linear_backward)
def homogeneous_gradient(grad: Array, x: Array, W: Array) -> Any:
    both = np.tensordot(grad, np.c_[x, np.ones(len(x))], axes=(0, 0))
    return np.matmul(grad, W), both[:, :-1], both[:, -1]


@accepted(of=twice_backward)
def product_rule(grad: Array, x: Array, W: Array, b: Array) -> Array:
    return grad.T @ (x @ W.T + b) + W.T @ grad.T @ x


@accepted(of=twice_backward)
def accumulated(grad: Array, x: Array, W: Array, b: Array) -> Array:
    dW = np.zeros(W.shape)
    for given in [linear(x, W, b), x]:
        grad, share, _ = linear_backward(grad, given, W)
        dW += share
    return dW
