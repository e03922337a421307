"""The activations against SciPy and 40-digit arithmetic, and their slopes against differences."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy import special

from solutions import activations
from tests.solutions.differences import assert_gradients, differences, normal

X = np.array([[-3.0, -0.7, 0.2], [1.5, -0.01, -2.2], [0.6, 4.0, 0.9], [-1.1, 2.4, -5.0]])
GRAD = np.random.default_rng(0).normal(size=X.shape)
FAR = np.array([-1e5, -800, -40, -1e-9, 0, 1e-9, 40, 800, 1e5])
SLOPES = np.array([0.25, -0.5, 2.0])

PRINTED = {  # as on the slides, which Decimal can follow without overflow
    "sigmoid": lambda x: 1 / (1 + (-x).exp()),
    "tanh": lambda x: (x.exp() - (-x).exp()) / (x.exp() + (-x).exp()),
    "softplus": lambda x: (1 + x.exp()).ln(),
    "silu": lambda x: x / (1 + (-x).exp()),
    "relu": lambda x: max(x, 0),
    "leaky_relu": lambda x, alpha: alpha * x if x < 0 else x,
    "elu": lambda x, alpha: alpha * (x.exp() - 1) if x < 0 else x,
}
ALPHA = {"leaky_relu": (0.01,), "elu": (1.7,)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", PRINTED)
def test_forward_follows_the_slides_formula_without_overflow(name):
    x, alpha = np.append(X, FAR), ALPHA.get(name, ())
    with localcontext() as context:
        context.prec = 40
        exact = [float(PRINTED[name](*map(Decimal, (entry, *alpha)))) for entry in x]
    np.testing.assert_allclose(getattr(activations, name)(x, *alpha), exact, rtol=1e-13)


def test_sigmoid_and_softplus_agree_with_scipy():
    x = np.append(X, FAR)
    np.testing.assert_allclose(activations.sigmoid(x), special.expit(x), rtol=1e-13)
    np.testing.assert_allclose(activations.softplus(x), -special.log_expit(-x), rtol=1e-13)


def test_prelu_gives_each_column_its_slope():
    x = np.array([[-4.0, -4.0, -4.0], [3.0, 0.0, 3.0]])
    np.testing.assert_array_equal(activations.prelu(x, SLOPES), [[-1, 2, -8], [3, 0, 3]])


@pytest.mark.parametrize("name", PRINTED)
def test_backward_agrees_with_finite_differences(name):
    f, backward = getattr(activations, name), getattr(activations, f"{name}_backward")
    alpha = ALPHA.get(name, ())
    measured = differences(lambda x: np.sum(GRAD * f(x, *alpha)), X)
    np.testing.assert_allclose(backward(GRAD, X, *alpha), measured, atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "left", "right"),
    [
        ("sigmoid", 0, 0),
        ("tanh", 0, 0),
        ("softplus", 0, 1),
        ("relu", 0, 1),
        ("silu", 0, 1),
        ("leaky_relu", 0.01, 1),
        ("elu", 0, 1),
    ],
)
def test_slopes_far_from_zero_are_their_limits(name, left, right):
    backward = getattr(activations, f"{name}_backward")
    slopes = backward(np.ones((1, 2)), np.array([[-1e5, 1e5]]), *ALPHA.get(name, ()))
    np.testing.assert_array_equal(slopes, [[left, right]])


def test_prelu_backward_agrees_with_finite_differences():
    def loss(x, alpha):
        return np.sum(GRAD * activations.prelu(x, alpha))

    dx, dalpha = activations.prelu_backward(GRAD, X, SLOPES)
    np.testing.assert_allclose(dx, differences(lambda x: loss(x, SLOPES), X), atol=1e-6)
    np.testing.assert_allclose(dalpha, differences(lambda a: loss(X, a), SLOPES), atol=1e-6)


def test_a_sigmoid_layers_backward_pass_agrees_with_finite_differences():
    grad, x, W, b = normal((5, 2), (5, 3), (2, 3), 2)
    derived = activations.sigmoid_layer_backward(grad, x, W, b)
    assert_gradients(derived, lambda x, W, b: np.sum(grad * special.expit(x @ W.T + b)), x, W, b)
