"""Right answers to lesson 03 that do not look like the reference."""

from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.activations import (
    elu,
    elu_backward,
    leaky_relu,
    leaky_relu_backward,
    prelu,
    prelu_backward,
    relu,
    relu_backward,
    sigmoid,
    sigmoid_backward,
    sigmoid_layer_backward,
    silu,
    silu_backward,
    softplus,
    softplus_backward,
    tanh,
    tanh_backward,
    test_softsign_backward,
)
from solutions.linear_layer import numerical_gradient
from solutions.notation import Array


@accepted(of=sigmoid)
def as_printed_with_a_warning(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


@accepted(of=sigmoid)
def split_by_sign(x: Array) -> Array:
    out, right = np.empty(x.shape), x >= 0
    out[right] = 1 / (1 + np.exp(-x[right]))
    out[~right] = np.exp(x[~right]) / (1 + np.exp(x[~right]))
    return out


@accepted(of=sigmoid)
def through_tanh(x: Array) -> Array:
    return 0.5 * (1 + np.tanh(x / 2))


@accepted(of=sigmoid)
def through_softplus(x: Array) -> Array:
    return np.exp(-np.logaddexp(0, -x))


@accepted(of=sigmoid)
def clipped_widely(x: Array) -> Array:
    e = np.exp(np.clip(x, -30, 30))
    return e / (1 + e)


@accepted(of=sigmoid_backward)
def output_minus_its_square(grad: Array, x: Array) -> Array:
    return (sigmoid(x) - sigmoid(x) ** 2) * grad


@accepted(of=sigmoid_backward)
def exponentials_below_the_line(grad: Array, x: Array) -> Array:
    return grad / (2 + np.exp(x) + np.exp(-x))


@accepted(of=tanh)
def stretched_sigmoid(x: Array) -> Array:
    return 2 * sigmoid(2 * x) - 1


@accepted(of=tanh)
def by_symmetry(x: Array) -> Array:
    small = np.exp(-2 * np.abs(x))
    return np.sign(x) * (1 - small) / (1 + small)


@accepted(of=tanh)
def as_printed_after_clipping(x: Array) -> Array:
    x = np.clip(x, -20, 20)
    return (np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))


@accepted(of=tanh_backward)
def over_cosh_squared(grad: Array, x: Array) -> Array:
    return grad / np.cosh(x) ** 2


@accepted(of=tanh_backward)
def through_the_sigmoid(grad: Array, x: Array) -> Array:
    return 4 * sigmoid_backward(grad, 2 * x)


@accepted(of=softplus)
def logaddexp(x: Array) -> Array:
    return np.logaddexp(0, x)


@accepted(of=softplus)
def linear_above_a_threshold(x: Array) -> Array:
    return np.where(x > 20, x, np.log(1 + np.exp(x)))


@accepted(of=softplus_backward)
def from_the_output(grad: Array, x: Array) -> Array:
    return grad * (1 - np.exp(-softplus(x)))


@accepted(of=softplus_backward)
def written_out(grad: Array, x: Array) -> Array:
    return grad / (1 + np.exp(-x))


@accepted(of=relu)
def times_a_mask(x: Array) -> Array:
    return x * (x > 0)


@accepted(of=relu)
def clipped(x: Array) -> Array:
    return np.clip(x, 0, None)


@accepted(of=relu)
def mean_with_the_absolute_value(x: Array) -> Array:
    return (x + np.abs(x)) / 2


@accepted(of=relu)
def entry_by_entry(x: Array) -> Array:
    return np.reshape([max(entry, 0) for entry in x.flat], x.shape)


@accepted(of=relu_backward)
def slope_one_at_the_kink(grad: Array, x: Array) -> Array:
    dx = grad.copy()
    dx[x < 0] = 0
    return dx


@accepted(of=relu_backward)
def slope_half_at_the_kink(grad: Array, x: Array) -> Array:
    return grad * np.heaviside(x, 0.5)


@accepted(of=relu_backward)
def gate_on_the_output(grad: Array, x: Array) -> Array:
    return np.where(relu(x) > 0, grad, 0)


@accepted(of=relu_backward)
def double_loop(grad: Array, x: Array) -> Any:
    B, N = x.shape
    return [[grad[i, n] if x[i, n] > 0 else 0 for n in range(N)] for i in range(B)]


@accepted(of=leaky_relu)
def larger_of_the_two(x: Array, alpha: float) -> Array:
    return np.maximum(x, alpha * x)


@accepted(of=leaky_relu)
def two_halves(x: Array, alpha: float) -> Array:
    return np.maximum(x, 0) + alpha * np.minimum(x, 0)


@accepted(of=leaky_relu_backward)
def slope_alpha_at_the_kink(grad: Array, x: Array, alpha: float) -> Array:
    return np.where(x > 0, grad, alpha * grad)


@accepted(of=leaky_relu_backward)
def mean_slope_at_the_kink(grad: Array, x: Array, alpha: float) -> Array:
    return grad * (alpha + (1 - alpha) * np.heaviside(x, 0.5))


@accepted(of=elu)
def chosen_after_overflow(x: Array, alpha: float) -> Array:
    return np.where(x > 0, x, alpha * (np.exp(x) - 1))


@accepted(of=elu)
def maximum_plus_minimum(x: Array, alpha: float) -> Array:
    return np.maximum(0, x) + np.minimum(0, alpha * np.expm1(x))


@accepted(of=elu_backward)
def output_plus_alpha(grad: Array, x: Array, alpha: float) -> Array:
    return np.where(x > 0, grad, grad * (elu(x, alpha) + alpha))


@accepted(of=elu_backward)
def left_entries_scaled(grad: Array, x: Array, alpha: float) -> Array:
    dx = grad.copy()
    dx[x < 0] *= alpha * np.exp(x[x < 0])
    return dx


@accepted(of=prelu)
def two_rectifiers(x: Array, alpha: Array) -> Array:
    return relu(x) - alpha * relu(-x)


@accepted(of=prelu)
def column_by_column(x: Array, alpha: Array) -> Array:
    return np.column_stack([leaky_relu(x[:, n], alpha[n]) for n in range(len(alpha))])


@accepted(of=prelu_backward)
def einsum(grad: Array, x: Array, alpha: Array) -> Any:
    return np.where(x > 0, grad, grad * alpha), np.einsum("bn,bn,bn->n", grad, x, 1.0 * (x <= 0))


@accepted(of=prelu_backward)
def through_two_rectifiers(grad: Array, x: Array, alpha: Array) -> Any:
    right = np.heaviside(x, 0.5)
    return [grad * (right + alpha * (1 - right)), -np.diag(grad.T @ relu(-x))]


@accepted(of=silu)
def one_fraction(x: Array) -> Array:
    return x / (1 + np.exp(-x))


@accepted(of=silu_backward)
def through_its_own_output(grad: Array, x: Array) -> Array:
    return (silu(x) + sigmoid(x) * (1 - silu(x))) * grad


@accepted(of=silu_backward)
def two_routes(grad: Array, x: Array) -> Array:
    return grad * sigmoid(x) + sigmoid_backward(grad * x, x)


@accepted(of=sigmoid_layer_backward)
def slope_from_the_output(grad: Array, x: Array, W: Array, b: Array) -> Any:
    a = sigmoid(x @ W.T + b)
    dz = grad * a * (1 - a)
    return dz @ W, dz.T @ x, dz.sum(axis=0)


@accepted(of=test_softsign_backward)
def random_inputs(softsign_backward: Any) -> Any:
    rng = np.random.default_rng(0)
    x, grad = rng.normal(0, 4, (5, 4)), rng.normal(size=(5, 4))
    measured = numerical_gradient(lambda x: np.sum(grad * x / (1 + abs(x))), x, 1e-5)
    return np.abs(softsign_backward(grad, x) - measured).max() < 1e-6
