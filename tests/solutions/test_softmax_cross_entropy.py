"""Lesson 05's references against the lecture, SciPy, scikit-learn and finite differences."""

import numpy as np
import pytest
from scipy import ndimage, special
from sklearn import metrics

from solutions import softmax_cross_entropy as lesson
from tests.solutions.differences import assert_gradients, normal

pytestmark = pytest.mark.filterwarnings("error")
Z, GRAD = normal((5, 6), (5, 6))
LABELS = np.array([0, 5, 2, 2, 1])


def test_the_lectures_examples():
    found = lesson.softmax(np.array([[5, 2, -1]]))
    np.testing.assert_allclose(found, [[0.9503, 0.0473, 0.0024]], atol=5e-5)
    assert round(lesson.binary_cross_entropy(np.array([0.8]), np.array([1])), 3) == 0.223
    assert round(lesson.cross_entropy(np.array([[0.1, 0.7, 0.2]]), np.eye(3)[1:2]), 3) == 0.357


@pytest.mark.parametrize("scale", [1, 1000])
def test_softmax_cummax_and_the_fused_loss_match_scipy(scale):
    z = scale * Z
    np.testing.assert_allclose(lesson.softmax(z), special.softmax(z, axis=1))
    logs = np.logaddexp.accumulate(z, axis=1) - special.logsumexp(z, axis=1, keepdims=True)
    np.testing.assert_allclose(lesson.cummax(z), np.exp(logs))
    expected = -special.log_softmax(z, axis=1)[range(5), LABELS].mean()
    assert lesson.softmax_cross_entropy(z, LABELS)[0] == pytest.approx(expected)


def test_maxout_is_a_maximum_filter_read_once_in_each_group():
    np.testing.assert_array_equal(lesson.maxout(Z, 3), ndimage.maximum_filter1d(Z, 3)[:, 1::3])


def test_the_losses_match_scikit_learn():
    p, y = special.softmax(Z, axis=1), LABELS % 2
    assert lesson.mean_squared_error(Z, GRAD) == pytest.approx(metrics.mean_squared_error(GRAD, Z))
    assert lesson.binary_cross_entropy(p[:, 0], y) == pytest.approx(metrics.log_loss(y, p[:, 0]))
    expected = metrics.log_loss(LABELS, p, labels=range(6))
    assert lesson.cross_entropy(p, np.eye(6)[LABELS]) == pytest.approx(expected)


def test_certain_predictions_have_a_finite_loss():
    p = np.array([0.0, 1.0])
    assert lesson.binary_cross_entropy(p, p) == lesson.cross_entropy(p[None], p[None]) == 0
    assert 20 < lesson.binary_cross_entropy(p, 1 - p) < 40
    assert 20 < lesson.cross_entropy(p[None], 1 - p[None]) < 40


@pytest.mark.parametrize(("name", "rest"), [("softmax", ()), ("cummax", ()), ("maxout", (2,))])
def test_backward_matches_differences(name, rest):
    forward, backward = getattr(lesson, name), getattr(lesson, f"{name}_backward")
    grad = GRAD[:, : forward(Z, *rest).shape[1]]
    assert_gradients([backward(grad, Z, *rest)], lambda z: np.sum(grad * forward(z, *rest)), Z)


def test_the_fused_gradient_matches_differences():
    _, dz = lesson.softmax_cross_entropy(Z, LABELS)
    assert_gradients([dz], lambda z: lesson.softmax_cross_entropy(z, LABELS)[0], Z)


def test_the_absolute_loss_matches_scikit_learn_and_differences():
    loss, dpred = lesson.absolute_loss(Z, GRAD)
    assert loss == pytest.approx(metrics.mean_absolute_error(GRAD, Z))
    assert_gradients([dpred], lambda pred: metrics.mean_absolute_error(GRAD, pred), Z)


def test_the_model_test_accepts_scipys_log_sum_exp_and_rejects_the_plain_formula():
    lesson.test_log_sum_exp(lambda z: special.logsumexp(z, axis=1))
    with np.errstate(all="ignore"), pytest.raises(AssertionError):
        lesson.test_log_sum_exp(lambda z: np.log(np.exp(z).sum(axis=1)))
