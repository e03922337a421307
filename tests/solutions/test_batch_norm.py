"""Lesson 07's references against scikit-learn, SciPy and finite differences."""

import numpy as np
from scipy import signal, stats
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from autograde.lessons.batch_norm.checks_layer_norm import by_distance, by_hypotenuse
from solutions import batch_norm as lesson
from tests.solutions.differences import assert_gradients, normal

X, GRAD, GAMMA, BETA = normal((6, 3), (6, 3), 3, 3)


def test_both_modes_standardise_as_scikit_learn_does():
    scaler = StandardScaler().fit(X)
    out, mean, var = lesson.batch_norm(X, GAMMA, BETA, 0)
    np.testing.assert_allclose([mean, var], [scaler.mean_, scaler.var_])
    np.testing.assert_allclose(out, GAMMA * scaler.transform(X) + BETA)
    unseen = lesson.batch_norm_eval(GRAD, GAMMA, BETA, mean, var, 0)
    np.testing.assert_allclose(unseen, GAMMA * scaler.transform(GRAD) + BETA)


def test_the_running_average_is_a_first_order_filter():
    running = np.zeros(3)
    for row in X:
        running = lesson.update_running(running, row, 0.1)
    np.testing.assert_allclose(running, signal.lfilter([0.1], [1, -0.9], X, axis=0)[-1])


def test_backward_matches_differences():
    derived = lesson.batch_norm_backward(GRAD, X, GAMMA, 0.1)
    assert_gradients(
        derived, lambda *a: np.sum(GRAD * lesson.batch_norm(*a, 0.1)[0]), X, GAMMA, BETA
    )


def test_a_regression_on_the_two_layers_finds_the_folded_one():
    x, W, b, mean, root = normal((9, 2), (3, 2), 3, 3, 3)
    rest = GAMMA, BETA, mean, root**2, 0.1
    model = LinearRegression().fit(x, lesson.batch_norm_eval(x @ W.T + b, *rest))
    folded = lesson.fold_batch_norm(W, b, *rest)
    np.testing.assert_allclose(folded[0], model.coef_)
    np.testing.assert_allclose(folded[1], model.intercept_)


def test_running_statistics_filter_those_of_the_batches():
    (batches,) = normal((5, 4, 3))
    mean, var = lesson.running_statistics(batches, 0.2)
    np.testing.assert_allclose(mean, signal.lfilter([0.2], [1, -0.8], batches.mean(1), axis=0)[-1])
    above_one = signal.lfilter([0.2], [1, -0.8], batches.var(1) - 1, axis=0)[-1]
    np.testing.assert_allclose(var, 1 + above_one)


def test_the_right_layer_norms_give_each_rows_z_scores():
    for layer_norm in (by_hypotenuse, by_distance):
        np.testing.assert_allclose(layer_norm(X, 1e-15), stats.zscore(X, axis=1))
