"""The forward pass against the lecture's XOR table and scikit-learn's networks."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import MLPClassifier, MLPRegressor

from solutions.mlp_forward import chance_of_yes, mlp_forward, mlp_forward_columns, xor_network

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def in_columns(x, *rest):
    return mlp_forward_columns(x.T, *rest).T


both_layouts = pytest.mark.parametrize("forward", [mlp_forward, in_columns])


@both_layouts
def test_xor_is_and_of_nand_and_or(forward):
    def step(z):
        return np.heaviside(z, 1)

    W1, b1, W2, b2 = xor_network()
    assert forward(CORNERS, [(W1, b1)], None, step).T.tolist() == [[1, 1, 1, 0], [0, 1, 1, 1]]
    assert forward(CORNERS, [(W1, b1), (W2, b2)], step, step).tolist() == [[0], [1], [1], [0]]


def layers_of(model):
    return [(W.T, b) for W, b in zip(model.coefs_, model.intercepts_, strict=True)]


@both_layouts
@pytest.mark.parametrize("hidden", [(), (5,), (4, 6, 3)])
def test_it_gives_scikit_learns_predictions(forward, hidden):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(7, 3)), rng.normal(size=(7, 2))
    regressor = MLPRegressor(hidden_layer_sizes=hidden, activation="tanh", random_state=0)
    regressor.partial_fit(x, y)
    own = forward(x, layers_of(regressor), np.tanh, lambda z: z)
    np.testing.assert_allclose(own, regressor.predict(x))

    classifier = MLPClassifier(hidden_layer_sizes=hidden, activation="tanh", random_state=0)
    classifier.partial_fit(x, y[:, 0] > 0, classes=[False, True])
    own = forward(x, layers_of(classifier), np.tanh, expit)
    np.testing.assert_allclose(own, classifier.predict_proba(x)[:, 1:])


def test_the_chance_of_yes_is_scikit_learns():
    x = np.random.default_rng(0).normal(size=(30, 3))
    model = MLPClassifier(hidden_layer_sizes=(4, 5), activation="relu", random_state=0)
    model.partial_fit(x, x[:, 0] > 0, classes=[False, True])
    np.testing.assert_allclose(chance_of_yes(x, layers_of(model)), model.predict_proba(x)[:, 1])
