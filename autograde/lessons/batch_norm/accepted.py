"""Right answers to lesson 07 that do not look like the reference."""

from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.batch_norm import (
    batch_norm,
    batch_norm_backward,
    batch_norm_eval,
    fold_batch_norm,
    running_statistics,
    test_layer_norm,
    update_running,
)
from solutions.notation import Array


@accepted(of=batch_norm)
def mean_of_squares(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    mean = np.ones(len(x)) @ x / len(x)
    var = np.mean(x * x, 0) - mean**2
    scale = gamma * (var + eps) ** -0.5
    return x * scale + (beta - mean * scale), mean, var


@accepted(of=batch_norm)
def column_by_column(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    mean, var = [np.mean(column) for column in x.T], [np.std(column) ** 2 for column in x.T]
    out = np.zeros(x.shape)
    for i, j in np.ndindex(x.shape):
        out[i, j] = beta[j] + gamma[j] * (x[i, j] - mean[j]) / (var[j] + eps) ** 0.5
    return [out, mean, var]


@accepted(of=update_running)
def step_towards_the_batch(running: Array, batch: Array, alpha: float) -> Array:
    return running + alpha * (batch - running)


@accepted(of=update_running)
def weighted_average(running: Array, batch: Array, alpha: float) -> Any:
    return np.average([running, batch], axis=0, weights=[1 - alpha, alpha])


@accepted(of=batch_norm_eval)
def one_scale_and_shift(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    scale = gamma / (var + eps) ** 0.5
    return x @ np.diag(scale) + beta - scale * mean


@accepted(of=batch_norm_eval)
def row_by_row(x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float) -> Any:
    return [beta + (row - mean) * np.power(var + eps, -0.5) * gamma for row in x]


@accepted(of=batch_norm_backward)
def staged_graph(grad: Array, x: Array, gamma: Array, eps: float) -> Any:
    B, centred = len(x), x - np.mean(x, axis=0)
    inverse, dx_hat = (np.mean(centred**2, axis=0) + eps) ** -0.5, grad * gamma
    dvar = np.sum(dx_hat * centred, axis=0) * -0.5 * inverse**3
    dmean = -np.sum(dx_hat * inverse, axis=0) + dvar * np.mean(-2 * centred, axis=0)
    dx = dx_hat * inverse + dvar * 2 * centred / B + dmean / B
    return dx, np.einsum("bd,bd->d", grad, centred * inverse), np.ones(B) @ grad


@accepted(of=batch_norm_backward)
def jacobian_of_each_feature(grad: Array, x: Array, gamma: Array, eps: float) -> Any:
    B, N = x.shape
    x_hat, _, var = batch_norm(x, np.ones(N), np.zeros(N), eps)
    dx = np.empty((B, N))
    for j in range(N):
        jacobian = np.eye(B) - (1 + np.outer(x_hat[:, j], x_hat[:, j])) / B
        dx[:, j] = gamma[j] * jacobian @ grad[:, j] / np.sqrt(var[j] + eps)
    return dx, np.diag(grad.T @ x_hat), sum(grad)


@accepted(of=fold_batch_norm)
def diagonal_matrix(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    scale = np.diag(gamma * (var + eps) ** -0.5)
    return scale @ W, scale @ b + beta - scale @ mean


@accepted(of=fold_batch_norm)
def through_evaluation(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    bias = batch_norm_eval(b[None], gamma, beta, mean, var, eps)[0]
    return batch_norm_eval(W.T, gamma, 0 * beta, 0 * mean, var, eps).T, bias


@accepted(of=batch_norm_backward)
def node_by_node(grad: Array, x: Array, gamma: Array, eps: float) -> Any:
    c = x - x.mean(axis=0)
    s = np.sqrt((c**2).mean(axis=0) + eps)
    grad_x_hat = gamma * grad
    grad_s = -(grad_x_hat * c / s**2).sum(axis=0)
    grad_v = grad_s / (2 * s)
    grad_c = grad_x_hat / s + grad_v * 2 * c / len(x)
    grad_m = -grad_c.sum(axis=0)
    return grad_c + grad_m / len(x), (grad * c / s).sum(axis=0), grad.sum(axis=0)


@accepted(of=running_statistics)
def fading_weights(batches: Array, alpha: float) -> Any:
    weights = alpha * (1 - alpha) ** np.arange(len(batches))[::-1]
    return weights @ batches.mean(axis=1), weights @ batches.var(axis=1) + 1 - weights.sum()


@accepted(of=test_layer_norm)
def by_its_properties(layer_norm: Any) -> None:
    x = np.array([[1.0, 2.0, 6.0], [-4.0, 0.0, 9.0]])
    z = layer_norm(x, 2.0)
    assert np.allclose(z.mean(axis=1), 0)
    assert np.allclose(z.var(axis=1), x.var(axis=1) / (x.var(axis=1) + 2))
