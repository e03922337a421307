"""The experiments of lesson 02 show what its text says."""

import numpy as np
import pytest

LESSON = "02_linear_layer"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_both_ways_were_timed_at_each_width(seen):
    """No test asserts a speed, which depends on the machine."""
    assert [len(times) for times in seen.seconds.values()] == [len(seen.widths)] * 2


def test_homogeneous_coordinates_give_the_same_outputs(seen):
    np.testing.assert_allclose(seen.without_bias, seen.with_bias)
    np.testing.assert_allclose(seen.with_bias[-1], [0.5, -3])


def test_three_layers_collapse_into_one(seen):
    assert len(seen.stages) == 4
    np.testing.assert_allclose(seen.direct, seen.stages[-1])


def test_ten_steps_come_close_to_the_line(seen):
    assert len(seen.path) == 11
    np.testing.assert_allclose(seen.path[-1], [2, 1], atol=0.2)
    best = np.polyfit(np.linspace(-1.5, 1.5, 30), seen.y.ravel(), 1)
    np.testing.assert_allclose(seen.path[-1], best, atol=0.03)


def test_the_error_falls_with_the_square_of_the_step_until_rounding_wins(seen):
    errors = dict(zip(np.log10(seen.steps).round(), seen.errors, strict=True))
    assert errors[-2] / errors[-3] == pytest.approx(100, rel=0.01)
    assert min(errors, key=errors.get) in (-5, -6)
    assert errors[-13] > 1e5 * errors[-5]


def test_the_derived_gradient_agrees_with_the_measured_one(seen):
    assert np.abs(seen.derived - seen.measured).max() < 1e-9
