"""Lesson 10's references, against SciPy, earlier lessons and the numbers in its text."""

import numpy as np
import pytest
from scipy import stats

from solutions.debugging import (
    baseline_losses,
    complete_rows,
    first_report,
    unit_health,
    weight_health,
)
from solutions.linear_layer import numerical_gradient
from solutions.softmax_cross_entropy import softmax_cross_entropy


def test_the_baselines_are_the_losses_of_scores_that_ignore_the_input():
    labels = np.array([0, 3, 3, 1, 3, 0, 3])
    first, blind = baseline_losses(np.bincount(labels, minlength=5) / 7)
    assert first == pytest.approx(softmax_cross_entropy(np.zeros((7, 5)), labels)[0])
    assert blind == pytest.approx(stats.entropy([2, 1, 4]))
    assert baseline_losses(np.array([0.75, 0.25])) == pytest.approx((0.69, 0.56), abs=0.005)


def test_complete_rows_keep_their_own_labels():
    x, y = complete_rows(np.array([[np.nan, 1], [2, 3], [4, np.nan], [5, 6]]), np.arange(4))
    assert (x.tolist(), y.tolist()) == ([[2, 3], [5, 6]], [1, 3])


def test_the_texts_layer_and_weights():
    z = np.array([[-1, 5], [0, 6], [4, 7]])
    assert unit_health(z, np.cosh(z) ** -2.0) == pytest.approx((1.49, 0.67, 0.5), abs=0.005)
    assert weight_health(np.full((1, 2), 50), np.array([[1, -7]]), 0.5) == pytest.approx((5, 0.05))


def test_a_report_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(6, 3)), np.arange(6) % 2
    W1, W2, W3 = rng.normal(size=(4, 3)), rng.normal(size=(4, 4)), rng.normal(size=(2, 4))
    b1, b2 = np.array([0, 0, 0, 20.0]), np.zeros(4)

    def loss(first, second):
        return softmax_cross_entropy(np.tanh(np.tanh(x @ first.T + b1) @ second.T) @ W3.T, y)[0]

    z1 = x @ W1.T + b1
    layers = [
        (z1, W1, numerical_gradient(lambda W: loss(W, W2), W1, 1e-5)),
        (np.tanh(z1) @ W2.T, W2, numerical_gradient(lambda W: loss(W1, W), W2, 1e-5)),
    ]
    report = first_report(x, y, [(W1, b1), (), (W2, b2), (), (W3, np.zeros(2))], 0.3)
    for row, (z, W, dW) in zip(report, layers, strict=True):
        flat, norm = abs(z) > np.arccosh(10), np.linalg.norm(dW)
        spread, dead = stats.tstd(z, ddof=0).mean(), np.mean(flat.sum(axis=0) == 6)
        sizes = norm / W.size**0.5, 0.3 * norm / np.linalg.norm(W)
        assert row == pytest.approx([spread, flat.mean(), dead, *sizes], rel=1e-6)
    assert report[0, 2] == 0.25
