"""Lesson 06's references against scikit-learn, SciPy and finite differences."""

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.neural_network import MLPClassifier

from solutions import training
from solutions.activations import tanh, tanh_backward
from solutions.linear_layer import linear, linear_backward
from solutions.softmax_cross_entropy import softmax_cross_entropy
from tests.solutions.differences import assert_gradients, normal

DENSE = (linear, lambda grad, x, W, b: linear_backward(grad, x, W))
CHAIN = [DENSE, (tanh, lambda grad, x: (tanh_backward(grad, x),)), DENSE]


def test_backpropagation_matches_differences():
    grad, x, *arrays = normal((6, 2), (6, 3), (4, 3), 4, (2, 4), 2)

    def values(*a):
        return training.chain_forward(x, CHAIN, [a[:2], (), a[2:]])

    params = [tuple(arrays[:2]), (), tuple(arrays[2:])]
    grads = training.chain_backward(grad, values(*arrays), CHAIN, params)
    assert grads[1] == ()
    assert_gradients(grads[0] + grads[2], lambda *a: np.sum(grad * values(*a)[-1]), *arrays)


def test_training_follows_scikit_learns_own_steps():
    (x,), y = normal((30, 4)), np.arange(30) % 3
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": 0.3}
    model = MLPClassifier((5,), "tanh", batch_size=30, random_state=0, **plain)
    model.partial_fit(x, y, classes=range(3))
    first, last = [
        (W.T.copy(), b.copy()) for W, b in zip(model.coefs_, model.intercepts_, strict=True)
    ]
    rng = np.random.default_rng(0)
    params, losses = training.train(
        CHAIN, [first, (), last], softmax_cross_entropy, x, y, 0.3, 20, 30, rng
    )
    for _ in range(20):
        model.partial_fit(x, y)
    np.testing.assert_allclose(losses, model.loss_curve_[1:])
    scores = training.chain_forward(x, CHAIN, params)[-1]
    np.testing.assert_allclose(special.softmax(scores, axis=1), model.predict_proba(x))
    assert training.accuracy(scores, y) == model.score(x, y)


@pytest.mark.parametrize(("name", "variance"), [("xavier_init", 0.005), ("he_init", 0.02)])
def test_initial_weights_are_normal_with_the_papers_variance(name, variance):
    W = getattr(training, name)(100, 300, np.random.default_rng(0))
    assert W.shape == (300, 100)
    assert stats.kstest(W.ravel(), stats.norm(0, variance**0.5).cdf).pvalue > 0.001


def test_the_losses_match_scikit_learn_and_their_gradients_differences():
    pred, target, z = normal((5, 3), (5, 3), (5, 1))
    y = np.array([[0], [1], [1], [0], [1]])
    loss, dpred = training.regression_loss(pred, target)
    assert loss == pytest.approx(metrics.mean_squared_error(target, pred))
    assert_gradients([dpred], lambda p: metrics.mean_squared_error(target, p), pred)
    loss, dz = training.binary_loss(z, y)
    assert loss == pytest.approx(metrics.log_loss(y, special.expit(z)))
    assert_gradients([dz], lambda z: metrics.log_loss(y, special.expit(z)), z)
    assert training.binary_loss(np.array([[900.0]]), np.array([[0]]))[0] == 900


def test_an_epoch_holds_each_row_once_with_its_label():
    x = np.arange(23)[:, None]
    batches = training.minibatches(x, -x, 5, np.random.default_rng(0))
    rows, labels = (np.concatenate(side) for side in zip(*batches, strict=True))
    assert [len(batch) for batch, _ in batches] == [5, 5, 5, 5, 3]
    assert sorted(rows.ravel()) == list(range(23)) != list(rows.ravel())
    np.testing.assert_array_equal(labels, -rows)


def test_a_two_layer_step_goes_down_the_measured_gradient():
    x, *before = normal((5, 2), (3, 2), 3, (1, 3), 1)
    y = np.array([[0], [1], [1], [0], [1]])

    def loss(W1, b1, W2, b2):
        return metrics.log_loss(y, special.expit(np.tanh(x @ W1.T + b1) @ W2.T + b2))

    after = training.two_layer_step(x, y, *before, 0.7)
    moves = [(old - new) / 0.7 for old, new in zip(before, after, strict=True)]
    assert_gradients(moves, loss, *before)
