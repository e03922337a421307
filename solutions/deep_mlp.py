"""Lesson 09: blocks, a stack of them, and a classifier that is trained with it."""

import numpy as np
from numpy.random import Generator

from solutions.activations import relu, relu_backward
from solutions.batch_norm import (
    batch_norm,
    batch_norm_backward,
    batch_norm_eval,
    fold_batch_norm,
    update_running,
)
from solutions.dropout import dropout, dropout_backward, dropout_eval, dropout_mask
from solutions.linear_layer import linear, linear_backward
from solutions.notation import Array, Layer, Params, Stats
from solutions.softmax_cross_entropy import softmax_cross_entropy
from solutions.training import he_init, minibatches, sgd_step


def block(
    x: Array, W: Array, b: Array, gamma: Array, beta: Array, mask: Array, eps: float
) -> tuple[Array, Array, Array]:
    """Apply linear, batch norm, ReLU and dropout, as in training, and return (out, mean, var).

    mean and var are those that batch norm found. Dropout is lesson 08's plain form.

    Shapes: x (B, N), W (D, N), b (D,), gamma (D,), beta (D,), mask (B, D)
    -> out (B, D), mean (D,), var (D,)
    """
    normed, mean, var = batch_norm(linear(x, W, b), gamma, beta, eps)
    return dropout(relu(normed), mask), mean, var


def block_backward(
    grad: Array, x: Array, W: Array, b: Array, gamma: Array, beta: Array, mask: Array, eps: float
) -> tuple[Array, ...]:
    """Return (dx, dW, db, dgamma, dbeta), given the loss's gradient with respect to block's out.

    Shapes: grad (B, D), x (B, N), W (D, N), b (D,), gamma (D,), beta (D,), mask (B, D)
    -> each gradient like its array
    """
    z = linear(x, W, b)
    normed, _, _ = batch_norm(z, gamma, beta, eps)
    dnormed = relu_backward(dropout_backward(grad, mask), normed)
    dz, dgamma, dbeta = batch_norm_backward(dnormed, z, gamma, eps)
    dx, dW, db = linear_backward(dz, x, W)
    return dx, dW, db, dgamma, dbeta


def stack_forward(
    x: Array,
    params: Params,
    stats: Stats,
    masks: list[Array] | None,
    p: float,
    alpha: float,
    eps: float,
) -> tuple[list[Array], Stats]:
    """Run x through L blocks and a last linear layer, and return (values, the new stats).

    params holds a (W, b, gamma, beta) for each block, then the last layer's (W, b). stats holds
    each block's running (mean, var). values is [x, each block's output, ..., the scores].
    In training, masks holds a mask for each block, and the running statistics move by alpha.
    In evaluation masks is None: use the running statistics and p, and return stats as they are.

    Shapes: x (B, N) -> values a list of L + 2 arrays of B rows, stats a list of L pairs
    """
    values, new_stats = [x], []
    for i, (mean, var) in enumerate(stats):
        W, b, gamma, beta = params[i]
        if masks is None:
            normed = batch_norm_eval(linear(values[-1], W, b), gamma, beta, mean, var, eps)
            out = dropout_eval(relu(normed), p)
        else:
            out, batch_mean, batch_var = block(values[-1], W, b, gamma, beta, masks[i], eps)
            mean = update_running(mean, batch_mean, alpha)
            var = update_running(var, batch_var, alpha)
        values.append(out)
        new_stats.append((mean, var))
    return [*values, linear(values[-1], *params[-1])], new_stats


def stack_backward(
    grad: Array, values: list[Array], params: Params, masks: list[Array], eps: float
) -> Params:
    """Return the gradient of every parameter, as a list of tuples laid out like params.

    grad is the loss's gradient with respect to the scores. values is what stack_forward returned
    in training, with these masks.

    Shapes: grad (B, K) -> like params
    """
    grad, *dp = linear_backward(grad, values[-2], params[-1][0])
    grads = [tuple(dp)]
    for i in reversed(range(len(masks))):
        W, b, gamma, beta = params[i]
        grad, *dp = block_backward(grad, values[i], W, b, gamma, beta, masks[i], eps)
        grads.append(tuple(dp))
    return grads[::-1]


def fold_stack(params: Params, stats: Stats, p: float, eps: float) -> list[Layer]:
    """Return L + 1 plain layers (W, b) that, with ReLU between them, give evaluation's scores.

    Each batch norm goes into the layer before it, and each dropout into a layer next to it.

    Shapes: params and stats as for stack_forward -> a list of L + 1 pairs
    """
    layers, kept = [], 1.0
    for (W, b, gamma, beta), (mean, var) in zip(params[:-1], stats, strict=True):
        layers.append(fold_batch_norm(kept * W, b, gamma, beta, mean, var, eps))
        kept = 1 - p
    W, b = params[-1]
    return [*layers, (kept * W, b)]


def train_classifier(x: Array, y: Array, rng: Generator) -> list[Layer]:
    """Train a classifier of MNIST-1D, and return it as a list of plain layers (W, b).

    It is scored on unseen signals, with ReLU after every layer but the last, by how often the
    largest of its 10 scores is at the label. Draw all random numbers from rng.

    Shapes: x (4000, 40), y (4000,) integers from 0 to 9 -> each W (outputs, inputs), b (outputs,)
    """
    width, p, eps, epochs, size = 128, 0.1, 1e-5, 60, 100
    zeros, ones = np.zeros(width), np.ones(width)
    params: Params = [(he_init(n, width, rng), zeros, ones, zeros) for n in (40, width, width)]
    params.append((he_init(width, 10, rng), np.zeros(10)))
    stats = [(zeros, ones)] * 3
    for lr in np.linspace(1.0, 0.02, epochs):
        for x_batch, labels in minibatches(x, y, size, rng):
            # A signal keeps its class when it is shifted, so each visit can show it anew.
            x_batch = np.roll(x_batch, rng.integers(-2, 3), axis=1)
            masks = [dropout_mask((len(labels), width), p, rng) for _ in stats]
            values, stats = stack_forward(x_batch, params, stats, masks, p, 0.1, eps)
            _, grad = softmax_cross_entropy(values[-1], labels)
            params = sgd_step(params, stack_backward(grad, values, params, masks, eps), lr)
    return fold_stack(params, stats, p, eps)
