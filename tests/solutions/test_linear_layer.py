"""The linear layer against scikit-learn, SciPy and finite differences."""

import numpy as np
from scipy import optimize
from sklearn.linear_model import LinearRegression

from solutions.linear_layer import (
    collapse,
    homogeneous,
    linear,
    linear_backward,
    numerical_gradient,
    twice_backward,
)
from tests.solutions.differences import assert_gradients, normal


def test_a_layer_predicts_as_scikit_learns_regression_does():
    x, y = normal((9, 3), (9, 2))
    model = LinearRegression().fit(x, y)
    np.testing.assert_allclose(linear(x, model.coef_, model.intercept_), model.predict(x))
    x_tilde, W_tilde = homogeneous(x, model.coef_, model.intercept_)
    np.testing.assert_array_equal(x_tilde[:, -1], 1)
    np.testing.assert_allclose(W_tilde, np.linalg.lstsq(x_tilde, y, rcond=None)[0].T)


def test_a_regression_on_two_layers_finds_the_collapsed_one():
    x, W1, b1, W2, b2 = normal((9, 3), (4, 3), 4, (2, 4), 2)
    model = LinearRegression().fit(x, linear(linear(x, W1, b1), W2, b2))
    W, b = collapse(W1, b1, W2, b2)
    np.testing.assert_allclose(W, model.coef_)
    np.testing.assert_allclose(b, model.intercept_)


def test_the_numerical_gradient_is_rosenbrocks_at_integers_too():
    x = np.array([2, -1, 3])
    np.testing.assert_allclose(numerical_gradient(optimize.rosen, x, 1e-5), optimize.rosen_der(x))


def test_backward_matches_differences():
    grad, x, W, b = normal((5, 2), (5, 3), (2, 3), 2)
    assert_gradients(linear_backward(grad, x, W), lambda *a: np.sum(grad * linear(*a)), x, W, b)


def test_a_layer_that_is_used_twice_matches_differences():
    grad, x, W, b = normal((5, 3), (5, 3), (3, 3), 3)
    derived = twice_backward(grad, x, W, b)
    assert_gradients([derived], lambda W: np.sum(grad * linear(linear(x, W, b), W, b)), W)
