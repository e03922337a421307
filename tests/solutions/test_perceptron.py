"""The neuron and the perceptron's rule against the lecture's example and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import zero_one_loss

from solutions.perceptron import count_wrong, neuron, perceptron_epoch, sgn


def test_sgn_counts_zero_as_positive():
    z = np.array([-3, -1e-300, -0.0, 0, 1e-300, 3])
    np.testing.assert_array_equal(sgn(z), [-1, -1, 1, 1, 1, 1])


def test_the_lectures_example_with_its_erratum():
    x, w = np.array([[10, 30], [50, 10], [51, 8]]), np.array([-0.7, 1])
    np.testing.assert_allclose(neuron(x, w, 25, lambda z: z), [48, 0, -2.7], atol=1e-12)
    np.testing.assert_array_equal(neuron(x[[0, 2]], w, 25, sgn), [1, -1])


def test_a_sigmoid_neuron_is_logistic_regression():
    x, y = load_iris(return_X_y=True)
    model = LogisticRegression().fit(x, y == 2)
    own = neuron(x, model.coef_[0], model.intercept_[0], expit)
    np.testing.assert_allclose(own, model.predict_proba(x)[:, 1])


@pytest.mark.parametrize("seed", range(5))
def test_epochs_follow_scikit_learns(seed):
    """The two rules differ only on a score of exactly 0, which these values never give."""
    rng = np.random.default_rng(seed)
    x, y, w, b = rng.normal(size=(40, 3)), rng.choice([-1, 1], 40), rng.normal(size=3), 0.3
    model = Perceptron(eta0=0.7, shuffle=False, max_iter=3, tol=None)
    model.fit(x, y, coef_init=w.copy(), intercept_init=[b])
    for _ in range(3):
        w, b = perceptron_epoch(x, y, w, b, 0.7)
    np.testing.assert_allclose(np.append(w, b), np.append(model.coef_, model.intercept_))


@pytest.mark.parametrize(("label", "after"), [(1, [0, 0, 0]), (-1, [-1, -1.5, -0.5])])
def test_a_score_of_zero_is_an_error_only_for_the_negative_class(label, after):
    w, b = perceptron_epoch(np.array([[2.0, 3.0]]), np.array([label]), np.zeros(2), 0.0, 0.5)
    np.testing.assert_array_equal(np.append(w, b), after)


def test_errors_are_counted_as_scikit_learn_counts_them():
    z, y = np.array([2, 0, -2, 2, 0, -2, 0]), np.array([1, 1, 1, -1, -1, -1, -1])
    assert count_wrong(z, y) == zero_one_loss(y, [1, 1, -1, 1, 1, -1, 1], normalize=False)
