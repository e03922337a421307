"""Lesson 09's backward passes against finite differences. `test_torch.py` has the forward ones."""

import numpy as np

from solutions.activations import relu
from solutions.deep_mlp import (
    block,
    block_backward,
    fold_stack,
    shifted_copies,
    skip_block,
    skip_block_backward,
    stack_backward,
    stack_forward,
)
from solutions.mlp_forward import mlp_forward
from tests.solutions.differences import assert_gradients, normal

X, GRAD, NOISE, *ARRAYS = normal(
    (7, 3), (7, 2), (2, 7, 4), (4, 3), 4, 4, 4, (4, 4), 4, 4, 4, (2, 4), 2
)
MASKS, STATS = list(1.0 * (NOISE > -0.7)), [(row[0], row[1] ** 2) for row in NOISE]


def params(*arrays):
    return [arrays[:4], arrays[4:8], arrays[8:]]


def values(*arrays, masks=MASKS):
    return stack_forward(X, params(*arrays), STATS, masks, 0.2, 0.1, 0.01)[0]


def test_a_blocks_backward_matches_differences():
    derived = block_backward(NOISE[1], X, *ARRAYS[:4], MASKS[0], 0.01)
    assert_gradients(
        derived, lambda *a: np.sum(NOISE[1] * block(*a, MASKS[0], 0.01)[0]), X, *ARRAYS[:4]
    )


def test_a_stacks_backward_matches_differences():
    grads = stack_backward(GRAD, values(*ARRAYS), params(*ARRAYS), MASKS, 0.01)
    assert_gradients(sum(grads, ()), lambda *a: np.sum(GRAD * values(*a)[-1]), *ARRAYS)


def test_a_folded_stack_gives_evaluations_scores():
    plain = mlp_forward(X, fold_stack(params(*ARRAYS), STATS, 0.2, 0.01), relu, lambda z: z)
    np.testing.assert_allclose(plain, values(*ARRAYS, masks=None)[-1])


def test_a_skip_block_in_numbers():
    W1, b1, W2, b2 = np.array([[1, 1], [1, -1]]), [0, 0], np.array([[2, 5], [-1, 7]]), [1, 0]
    assert skip_block(np.array([[1, 2]]), W1, b1, W2, b2).tolist() == [[1 + 6 + 1, 2 - 3]]


def test_a_skip_blocks_backward_matches_differences():
    grad, *arrays = normal((7, 3), (7, 3), (4, 3), 4, (3, 4), 3)
    derived = skip_block_backward(grad, *arrays)
    assert_gradients(derived, lambda *a: np.sum(grad * skip_block(*a)), *arrays)


def test_shifted_copies_keep_their_labels():
    x, y = shifted_copies(np.array([[1, 2, 3], [4, 5, 6]]), np.array([3, 7]), [1, 0])
    assert x.tolist() == [[3, 1, 2], [6, 4, 5], [1, 2, 3], [4, 5, 6]] and y.tolist() == [3, 7, 3, 7]
