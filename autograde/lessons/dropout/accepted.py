"""Right answers to lesson 08 that do not look like the reference."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograde.judge import accepted
from solutions.activations import relu
from solutions.dropout import (
    dropout,
    dropout_backward,
    dropout_eval,
    dropout_mask,
    evaluate_with_dropout,
    inverted_dropout,
)
from solutions.linear_layer import linear
from solutions.notation import Array

Shape = tuple[int, ...]


@accepted(of=dropout_mask)
def booleans_above_p(shape: Shape, p: float, rng: Generator) -> Array:
    return rng.uniform(size=shape) > p


@accepted(of=dropout_mask)
def below_the_chance_to_keep(shape: Shape, p: float, rng: Generator) -> Array:
    return (rng.random(shape[::-1], dtype=np.float32) < 1 - p).T.astype(np.uint8)


@accepted(of=dropout_mask)
def binomial(shape: Shape, p: float, rng: Generator) -> Array:
    return rng.binomial(1, 1 - p, shape)


@accepted(of=dropout_mask)
def negated_binomial(shape: Shape, p: float, rng: Generator) -> Array:
    return np.logical_not(rng.binomial(1, p, shape))


@accepted(of=dropout_mask)
def choice(shape: Shape, p: float, rng: Generator) -> Array:
    return rng.choice([0.0, 1.0], shape, p=[p, 1 - p])


@accepted(of=dropout_mask)
def entry_by_entry(shape: Shape, p: float, rng: Generator) -> Any:
    mask = np.ones(shape)
    for index in np.ndindex(shape):
        if rng.random() < p:
            mask[index] = 0
    return mask.tolist()


@accepted(of=dropout)
def selected(x: Array, mask: Array) -> Array:
    return np.where(mask, x, 0)


@accepted(of=dropout)
def zeros_written_into_a_copy(x: Array, mask: Array) -> Array:
    out = x.copy()
    out[mask == 0] = 0
    return out


@accepted(of=dropout_backward)
def forward_pass_again(grad: Array, mask: Array) -> Array:
    return dropout(grad, mask)


@accepted(of=dropout_backward)
def gate(grad: Array, mask: Array) -> Array:
    return np.where(mask > 0, grad, 0.0)


@accepted(of=dropout_eval)
def both_outcomes_weighed(x: Array, p: float) -> Array:
    return p * np.zeros(x.shape) + (1 - p) * x


@accepted(of=dropout_eval)
def dropped_share_subtracted(x: Array, p: float) -> Array:
    return x - p * x


@accepted(of=inverted_dropout)
def mask_scaled_first(x: Array, mask: Array, p: float) -> Array:
    return x * (mask / (1 - p))


@accepted(of=inverted_dropout)
def survivors_selected(x: Array, mask: Array, p: float) -> Array:
    return np.where(mask, x * (1 + p / (1 - p)), 0)


@accepted(of=evaluate_with_dropout)
def outgoing_weights_scaled(
    x: Array, W1: Array, b1: Array, W2: Array, b2: Array, p: float
) -> Array:
    return linear(relu(linear(x, W1, b1)), (1 - p) * W2, b2)


@accepted(of=evaluate_with_dropout)
def scaled_before_the_relu(x: Array, W1: Array, b1: Array, W2: Array, b2: Array, p: float) -> Array:
    return linear(relu(dropout_eval(linear(x, W1, b1), p)), W2, b2)
