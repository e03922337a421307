"""The experiments of lesson 05 show what its text says."""

from itertools import product

import numpy as np
import pytest

from tests.lessons.reseeding import reseeded

LESSON = "05_softmax_cross_entropy"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_the_slides_softmax_is_corrected_and_ignores_a_shift(seen):
    np.testing.assert_allclose(seen.slide, [[0.9503, 0.0473, 0.0024]], atol=5e-5)
    np.testing.assert_allclose(seen.shifted, seen.slide)


def test_temperature_runs_from_the_maximum_to_equal_shares_in_one_order(seen):
    np.testing.assert_allclose(seen.by_temperature[0], [1, 0, 0, 0], atol=1e-6)
    np.testing.assert_allclose(seen.by_temperature[-1], 0.25, atol=0.01)
    assert (np.diff(seen.by_temperature) < 0).all()


def test_the_jacobian_agrees_and_is_positive_on_its_diagonal_alone(seen):
    np.testing.assert_allclose(seen.derived, seen.measured, atol=1e-9)
    np.testing.assert_array_equal(seen.derived > 0, np.eye(4))
    np.testing.assert_allclose(seen.derived.sum(axis=1), 0, atol=1e-15)


def test_sharp_scores_make_a_gate_and_a_gate_can_be_learned(seen):
    np.testing.assert_allclose(seen.sharp, np.arange(12) >= 4, atol=1e-3)
    np.testing.assert_allclose(seen.gates[200], np.arange(12) >= 8, atol=0.05)


def test_at_every_setting_the_gate_rises_to_one_most_steeply_at_its_place():
    cells = reseeded(LESSON, 0, ())
    for place, sharpness in product(range(12), [0.25, 1, 8]):
        gate = cells.cummax(cells.peaked(place, sharpness)).ravel()
        assert gate[-1] == pytest.approx(1) and np.diff(gate, prepend=0).argmax() == place


def test_maxout_builds_convex_shapes(seen):
    t = seen.t.ravel()
    relu, absolute, parabola = seen.tops.values()
    np.testing.assert_allclose(relu, t.clip(0))
    np.testing.assert_allclose(absolute, abs(t))
    np.testing.assert_allclose(parabola, t**2, atol=0.17)
    assert np.diff(parabola, 2).min() > -1e-12
    np.testing.assert_array_equal(seen.routed, [[0, 10, 20, 0, 0, 30]])


def test_the_slides_losses_come_out_and_only_cross_entropy_keeps_growing(seen):
    assert (round(seen.binary, 3), round(seen.categorical, 3)) == (0.223, 0.357)
    assert max(seen.costs["squared error"]) <= 1 < 5 < max(seen.costs["cross-entropy"])


def test_binary_cross_entropy_is_the_case_of_two_classes(seen):
    assert seen.one_neuron == pytest.approx(seen.two_neurons)


def test_the_unfused_gradient_dies_from_a_lead_of_28(seen):
    fused, stepwise = map(np.array, seen.pushes.values())
    np.testing.assert_allclose(stepwise[seen.leads < 27.6], fused[seen.leads < 27.6])
    assert stepwise[seen.leads == 28] < 0.7
    assert stepwise[-1] < 1e-9 and fused[-1] == pytest.approx(1)
