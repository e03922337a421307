"""Lesson 05: activations that mix the entries of a row, and losses."""

from collections.abc import Callable

import numpy as np

from solutions.notation import Array


def softmax(z: Array) -> Array:
    """Turn every row of scores into probabilities. The result is finite for any finite z.

    Shapes: z (B, K) -> (B, K)
    """
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def softmax_backward(grad: Array, z: Array) -> Array:
    """Return dz, given the loss's gradient with respect to softmax(z).

    Shapes: grad (B, K), z (B, K) -> (B, K)
    """
    y_hat = softmax(z)
    return y_hat * (grad - (grad * y_hat).sum(axis=1, keepdims=True))


def cummax(z: Array) -> Array:
    """Give, along every row, the running total of that row's softmax.

    Shapes: z (B, K) -> (B, K)
    """
    return np.cumsum(softmax(z), axis=1)


def cummax_backward(grad: Array, z: Array) -> Array:
    """Return dz, given the loss's gradient with respect to cummax(z).

    Shapes: grad (B, K), z (B, K) -> (B, K)
    """
    from_here_on = np.cumsum(grad[:, ::-1], axis=1)[:, ::-1]
    return softmax_backward(from_here_on, z)


def maxout(z: Array, pieces: int) -> Array:
    """Split every row into groups of `pieces` adjacent columns and keep each group's largest.

    Shapes: z (B, N), where pieces divides N -> (B, N / pieces)
    """
    return z.reshape(len(z), -1, pieces).max(axis=2)


def maxout_backward(grad: Array, z: Array, pieces: int) -> Array:
    """Return dz, given the loss's gradient with respect to maxout(z, pieces).

    Pieces that tie for the largest may share their unit's gradient in any proportion.

    Shapes: grad (B, N / pieces), z (B, N) -> (B, N)
    """
    winner = z.reshape(len(z), -1, pieces).argmax(axis=2)
    won = np.arange(pieces) == winner[:, :, None]
    return (won * grad[:, :, None]).reshape(z.shape)


def mean_squared_error(pred: Array, y: Array) -> float:
    """Average the squared differences over all entries, with no factor of 1/2.

    Shapes: pred (B, M), y (B, M) -> a number
    """
    return float(np.mean((pred - y) ** 2))


def absolute_loss(pred: Array, y: Array) -> tuple[float, Array]:
    """Return (loss, dpred): the mean size of the errors over all entries, and its gradient.

    This version has a bug: find it, and mend it.

    Shapes: pred (B, M), y (B, M) -> loss a number, dpred (B, M)
    """
    errors = pred - y
    return float(np.mean(np.abs(errors))), np.sign(errors) / errors.size


def binary_cross_entropy(p: Array, y: Array) -> float:
    """Average over the batch the loss of giving probability p to class 1 when the label is y.

    Labels are 0 or 1. The loss stays finite even where p is exactly 0 or 1.

    Shapes: p (B,) or (B, 1), y the same shape -> a number
    """
    p_true = np.where(y == 1, p, 1 - p)
    return float(-np.mean(np.log(np.maximum(p_true, 1e-12))))


def cross_entropy(p: Array, onehot: Array) -> float:
    """Average over the batch the categorical cross-entropy of the probabilities p.

    The loss stays finite even where p holds exact zeros.

    Shapes: p (B, K), onehot (B, K) -> a number
    """
    return float(-np.sum(onehot * np.log(np.maximum(p, 1e-12))) / len(p))


def softmax_cross_entropy(z: Array, labels: Array) -> tuple[float, Array]:
    """Return (loss, dz): the mean cross-entropy of softmax(z), and its gradient.

    Labels are integers from 0 to K - 1. Both results stay finite for any finite z.

    Shapes: z (B, K), labels (B,) -> loss a number, dz (B, K)
    """
    shifted = z - z.max(axis=1, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    onehot = np.arange(z.shape[1]) == labels[:, None]
    return float(-log_p[onehot].mean()), (np.exp(log_p) - onehot) / len(z)


def test_log_sum_exp(log_sum_exp: Callable[[Array], Array]) -> None:
    """Test `log_sum_exp(z)`, which should give log(e^z_1 + ... + e^z_K) for each row of z.

    It takes an array of shape (B, K), and returns one of shape (B,). It should be right for any
    finite scores, however large or small.
    """
    z = np.array([[0.0, 0.0], [1000.0, 1000.0], [-1000.0, -1000.0], [3000.0, -3000.0]])
    expected = [np.log(2), 1000 + np.log(2), -1000 + np.log(2), 3000]
    result = log_sum_exp(z)
    assert result.shape == (4,)
    np.testing.assert_allclose(result, expected)
