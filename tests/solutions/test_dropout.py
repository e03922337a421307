"""Dropout against SciPy's distributions, exact expectations and finite differences."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from solutions.dropout import (
    dropout,
    dropout_backward,
    dropout_eval,
    dropout_mask,
    evaluate_with_dropout,
    inverted_dropout,
)
from tests.solutions.differences import differences, normal

X = np.array([[1.5, -2.0, 0.0], [0.25, 3.0, -1.0]])
MASK = np.array([[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]])


@pytest.mark.parametrize("p", [0.1, 0.7])
def test_the_zeros_of_a_row_are_binomial(p):
    mask = dropout_mask((20_000, 3), p, np.random.default_rng(0))
    counts = np.bincount((mask == 0).sum(axis=1), minlength=4)
    assert set(mask.flat) == {0, 1}
    assert stats.chisquare(counts, 20_000 * stats.binom.pmf(range(4), 3, p)).pvalue > 1e-6


def test_the_extreme_rates_keep_all_and_nothing():
    rng = np.random.default_rng(0)
    assert dropout_mask((50, 50), 0, rng).all() and not dropout_mask((50, 50), 1, rng).any()


def test_survivors_are_unchanged():
    np.testing.assert_array_equal(dropout(X, MASK), [[1.5, 0, 0], [0, 3, -1]])


def expectation(f, p):
    """Over all 64 masks, each weighed by its probability."""
    masks = np.reshape(list(product([0, 1], repeat=X.size)), (-1, *X.shape))
    return sum(stats.bernoulli.pmf(mask, 1 - p).prod() * f(mask) for mask in masks)


@pytest.mark.parametrize("p", [0.2, 0.9])
def test_evaluation_is_the_expectation_and_the_inverted_form_needs_none(p):
    np.testing.assert_allclose(dropout_eval(X, p), expectation(lambda m: dropout(X, m), p))
    np.testing.assert_allclose(X, expectation(lambda m: inverted_dropout(X, m, p), p))


def test_backward_agrees_with_finite_differences():
    grad = np.random.default_rng(0).normal(size=X.shape)
    measured = differences(lambda x: np.sum(grad * dropout(x, MASK)), X)
    np.testing.assert_allclose(dropout_backward(grad, MASK), measured, atol=1e-6)


def test_the_evaluated_scores_are_the_expectation_of_those_in_training():
    W1, b1, W2, b2 = normal((3, 3), (3,), (4, 3), (4,))
    hidden = np.maximum(X @ W1.T + b1, 0)
    expected = expectation(lambda mask: (mask * hidden) @ W2.T + b2, 0.3)
    np.testing.assert_allclose(evaluate_with_dropout(X, W1, b1, W2, b2, 0.3), expected)
