"""The experiments of lesson 02 show what its text says."""

import numpy as np
import pytest

from autograde.judge import Draw
from autograde.judge.authoring.paper import Paper
from autograde.judge.catalog import INSTALLED
from solutions.linear_layer import linear, linear_backward
from tests.solutions.differences import assert_gradients

LESSON = "02_linear_layer"
pytestmark = pytest.mark.xdist_group(LESSON)
ITEMS = INSTALLED.lesson(LESSON).exercises


def outcome(prediction):
    (word,) = (option.word for option in ITEMS[prediction].declared() if option.happens)
    return word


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


def test_the_middle_step_is_the_best_of_the_three(seen):
    errors = dict(zip(np.log10(seen.steps).round(), seen.errors, strict=True))
    assert outcome("predict_best_step") == "middle"
    assert 1e5 * errors[-5] < min(errors[-1], errors[-13])


def test_the_larger_rate_overshoots_further_at_every_step(seen):
    assert outcome("predict_larger_rate") == "grows"
    assert (np.diff(seen.bold_losses) > 0).all() and (np.diff(seen.losses) < 0).all()
    misses = np.array(seen.bold_path)[:, 1] - seen.y.mean()
    np.testing.assert_allclose(misses[1:] / misses[:-1], -2, rtol=1e-4)


def test_the_worked_example_has_the_slopes_that_the_text_finds(seen):
    x, W, z, grad = seen.example.values()
    np.testing.assert_array_equal(linear(x, W, np.zeros(2)), z)
    dx, dW, db = linear_backward(grad, x, W)
    assert (dW[0, 1], db[0], dx[0, 1]) == (140, 40, -100)
    moved = linear(x, W + [[0, 0.01], [0, 0]], np.zeros(2)) - z
    np.testing.assert_allclose(moved, [[0.02, 0], [0.04, 0]])
    assert np.sum(grad * moved) == pytest.approx(1.4)


@pytest.mark.parametrize("draw", range(20))
def test_the_case_on_paper_agrees_with_differences_and_no_slip_is_right(draw):
    item, paper = ITEMS["linear_by_hand"], Paper()
    given = item.given(Draw(np.random.default_rng(draw), {}))
    item.declared(paper, **given)
    x, W, b, grad = (given[name].astype(float) for name in ["x", "W", "b", "grad"])
    z, rise, slope, dW, db, dx = (step.value for step in paper.steps)
    np.testing.assert_array_equal(z, linear(x, W, b))
    np.testing.assert_array_equal(rise, linear(x, W + [[0, 0], [1, 0]], b) - z)
    assert slope == dW[1, 0]
    assert_gradients([dx, dW, db], lambda *args: np.sum(grad * linear(*args)), x, W, b)
    for step in paper.steps:
        values = [step.value, *(slip.value for slip in step.slips)]
        assert len({tuple(np.ravel(value)) for value in values}) == len(values)
