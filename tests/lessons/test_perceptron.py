"""The experiments of lesson 01 show what its text says."""

import numpy as np
import pytest

from solutions.perceptron import perceptron_epoch
from tests.student import verdict

LESSON = "01_perceptron"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_the_suggested_first_try_is_nearly_right():
    found = verdict("sgn", "def sgn(z):\n    return np.sign(z)")
    assert (found.score, found.mistakes) == (0.5, ["zero-gives-zero"])


def test_updating_in_place_keeps_half_and_is_told_so():
    cell = """
def perceptron_epoch(x, y, w, b, lr):
    for row, label in zip(x, y):
        if (row @ w + b >= 0) != (label > 0):
            w += lr * label * row
            b += lr * label
    return w, b
"""
    found = verdict("perceptron_epoch", cell, seed=0)
    assert (found.score, found.mistakes) == (1.5, ["changed-argument"])


def test_the_slides_point_lies_on_the_boundary(seen):
    np.testing.assert_allclose(seen.scores, [0, 48, -2.7], atol=1e-12)
    np.testing.assert_array_equal(seen.classes, [1, 1, -1])


def test_the_sliders_reach_a_setting_that_asks_for_a_petal_of_two_and_a_half_cm(seen):
    assert {0, 2} <= set(seen.slopes) and -5 in seen.biases
    np.testing.assert_array_equal(seen.flowers[:, 1] >= 2.5, seen.labels == 1)


def test_one_neuron_gives_the_predictions_of_all_three_models(seen):
    assert seen.agree == [True, True, True]
    assert seen.perceptron.score(seen.length, seen.setosa) == 1


def test_ten_unsteady_updates_separate_the_flowers(seen):
    assert len(seen.culprits) == 10
    assert seen.errors[-1] == 0
    assert min(seen.errors[:-1]) > 0 and np.diff(seen.errors).max() >= 24


def test_each_update_moves_its_flowers_score_towards_its_class(seen):
    for step, row in zip(np.diff(seen.path, axis=0), seen.culprits, strict=True):
        assert seen.labels[row] * step @ np.append(seen.flowers[row], 1) > 0


def test_from_zero_the_rate_only_scales_the_weights(seen):
    w, b = np.zeros(2), 0.0
    for _ in range(10):
        w, b = perceptron_epoch(seen.flowers, seen.labels, w, b, 0.01)
    np.testing.assert_allclose(100 * np.append(w, b), seen.path[-1])


def test_and_and_or_are_learned_and_xor_goes_round_in_a_circle(seen):
    assert not any(seen.wrong["AND"][7:] + seen.wrong["OR"][7:])
    assert min(seen.wrong["XOR"]) > 0 and seen.wrong["XOR"][-1] == 2
    *w, b = seen.last["XOR"]
    again = perceptron_epoch(seen.corners, np.array(seen.gates["XOR"]), np.array(w), b, 1.0)
    np.testing.assert_array_equal(np.append(*again), seen.last["XOR"])
