"""Lesson 07: batch normalisation."""

import numpy as np

from solutions.notation import Array, Layer


def batch_norm(x: Array, gamma: Array, beta: Array, eps: float) -> tuple[Array, Array, Array]:
    """Normalise every feature over the batch, scale and shift it, and return (out, mean, var).

    mean and var are the batch's own statistics: var divides by B and does not include eps.

    Shapes: x (B, D), gamma (D,), beta (D,) -> out (B, D), mean (D,), var (D,)
    """
    mean, var = x.mean(axis=0), x.var(axis=0)
    return gamma * (x - mean) / np.sqrt(var + eps) + beta, mean, var


def update_running(running: Array, batch: Array, alpha: float) -> Array:
    """Return the new running average of a statistic, in which this batch's has weight alpha.

    Shapes: running (D,), batch (D,) -> (D,)
    """
    return (1 - alpha) * running + alpha * batch


def batch_norm_eval(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """Normalise with the given statistics in place of the batch's, then scale and shift.

    Shapes: x (B, D), gamma (D,), beta (D,), mean (D,), var (D,) -> (B, D)
    """
    return gamma * (x - mean) / np.sqrt(var + eps) + beta


def batch_norm_backward(
    grad: Array, x: Array, gamma: Array, eps: float
) -> tuple[Array, Array, Array]:
    """Return (dx, dgamma, dbeta), given the loss's gradient with respect to batch_norm's out.

    Shapes: grad (B, D), x (B, D), gamma (D,) -> dx (B, D), dgamma (D,), dbeta (D,)
    """
    std = np.sqrt(x.var(axis=0) + eps)
    x_hat = (x - x.mean(axis=0)) / std
    dgamma, dbeta = (grad * x_hat).sum(axis=0), grad.sum(axis=0)
    dx = gamma / std * (grad - (dbeta + x_hat * dgamma) / len(x))
    return dx, dgamma, dbeta


def fold_batch_norm(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Layer:
    """Return the (W, b) of one linear layer that equals this one followed by batch_norm_eval.

    Shapes: W (D, N), b (D,), gamma (D,), beta (D,), mean (D,), var (D,) -> W (D, N), b (D,)
    """
    scale = gamma / np.sqrt(var + eps)
    return scale[:, None] * W, scale * (b - mean) + beta
