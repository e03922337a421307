"""Lesson 07: batch normalisation."""

from collections.abc import Callable

import numpy as np

from solutions.notation import Array, Layer


def batch_norm(x: Array, gamma: Array, beta: Array, eps: float) -> tuple[Array, Array, Array]:
    """Normalise every feature over the batch, scale and shift it, and return (out, mean, var).

    mean and var are the batch's own statistics: var divides by B and does not include eps.

    Shapes: x (B, N), gamma (N,), beta (N,) -> out (B, N), mean (N,), var (N,)
    """
    mean, var = x.mean(axis=0), x.var(axis=0)
    return gamma * (x - mean) / np.sqrt(var + eps) + beta, mean, var


def update_running(running: Array, batch: Array, alpha: float) -> Array:
    """Return the running average of a statistic, moved a fraction alpha of the way to batch.

    running is the average so far, and batch is the latest batch's value of that statistic.

    Shapes: running (N,), batch (N,) -> (N,)
    """
    return (1 - alpha) * running + alpha * batch


def running_statistics(batches: Array, alpha: float) -> tuple[Array, Array]:
    """Return the running (mean, var) after T batches, from a start at mean 0 and variance 1.

    This version has a bug: find it, and mend it.

    Shapes: batches (T, B, N) -> mean (N,), var (N,)
    """
    N = batches.shape[2]
    mean, var = np.zeros(N), np.ones(N)
    for x in batches:
        _, batch_mean, batch_var = batch_norm(x, np.ones(N), np.zeros(N), 1e-5)
        mean = update_running(mean, batch_mean, alpha)
        var = update_running(var, batch_var, alpha)
    return mean, var


def batch_norm_eval(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """Normalise with the given statistics in place of the batch's, then scale and shift.

    Shapes: x (B, N), gamma (N,), beta (N,), mean (N,), var (N,) -> (B, N)
    """
    return gamma * (x - mean) / np.sqrt(var + eps) + beta


def batch_norm_backward(
    grad: Array, x: Array, gamma: Array, eps: float
) -> tuple[Array, Array, Array]:
    """Return (dx, dgamma, dbeta), given the loss's gradient with respect to batch_norm's out.

    Shapes: grad (B, N), x (B, N), gamma (N,) -> dx (B, N), dgamma (N,), dbeta (N,)
    """
    std = np.sqrt(x.var(axis=0) + eps)
    x_hat = (x - x.mean(axis=0)) / std
    dgamma, dbeta = (grad * x_hat).sum(axis=0), grad.sum(axis=0)
    dx = gamma / std * (grad - (dbeta + x_hat * dgamma) / len(x))
    return dx, dgamma, dbeta


def test_layer_norm(layer_norm: Callable[[Array, float], Array]) -> None:
    """Test `layer_norm(x, eps)`, which should standardise each row of x on its own.

    x is an array of B rows and N columns, and so is the result. eps is any positive number.
    """
    x = np.array([[1.0, 7.0], [3.0, 1.0]])  # the variances are 9 and 1
    expected = [[-3 / 4, 3 / 4], [1 / np.sqrt(8), -1 / np.sqrt(8)]]
    np.testing.assert_allclose(layer_norm(x, 7.0), expected)  # like assert np.allclose(...)


def fold_batch_norm(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Layer:
    """Return the (W, b) of one linear layer that equals this one followed by batch_norm_eval.

    Shapes: W (M, N), b (M,), gamma (M,), beta (M,), mean (M,), var (M,) -> W (M, N), b (M,)
    """
    scale = gamma / np.sqrt(var + eps)
    return scale[:, None] * W, scale * (b - mean) + beta
