"""The experiments of lesson 05 show what its text says."""

from itertools import product

import numpy as np
import pytest
from scipy import special

from autograde.judge import Draw
from autograde.judge.authoring.paper import Paper
from autograde.judge.catalog import INSTALLED
from solutions.softmax_cross_entropy import cummax_backward, softmax_backward
from tests.lessons.reseeding import reseeded
from tests.solutions.differences import differences
from tests.student import verdict

LESSON = "05_softmax_cross_entropy"
pytestmark = pytest.mark.xdist_group(LESSON)
ITEMS = INSTALLED.lesson(LESSON).exercises


def outcome(prediction):
    (word,) = (option.word for option in ITEMS[prediction].declared() if option.happens)
    return word


def test_the_slides_softmax_is_corrected_and_ignores_a_shift(seen):
    np.testing.assert_allclose(seen.slide, [[0.9503, 0.0473, 0.0024]], atol=5e-5)
    np.testing.assert_allclose(seen.shifted, seen.slide)


def test_temperature_runs_from_the_maximum_to_equal_shares_in_one_order(seen):
    np.testing.assert_allclose(seen.by_temperature[1], [1, 0, 0, 0], atol=1e-4)
    np.testing.assert_allclose(seen.by_temperature[-1], 0.25, atol=0.01)
    assert (np.diff(seen.by_temperature) < 0).all()


def test_the_jacobian_agrees_and_is_positive_on_its_diagonal_alone(seen):
    np.testing.assert_allclose(seen.derived, seen.measured, atol=1e-9)
    np.testing.assert_array_equal(seen.derived > 0, np.eye(4))
    np.testing.assert_allclose(seen.derived.sum(axis=1), 0, atol=1e-15)


def test_sharp_scores_make_a_gate_and_a_gate_can_be_learned(seen):
    cells = reseeded(LESSON, 0, ())
    np.testing.assert_allclose(cells.cummax(cells.peaked(4, 8))[0], np.arange(12) >= 4, atol=1e-3)
    np.testing.assert_allclose(seen.gates[200], np.arange(12) >= 8, atol=0.05)


def test_at_every_setting_the_gate_rises_to_one_most_steeply_at_its_place():
    cells = reseeded(LESSON, 0, ())
    for place, sharpness in product(range(12), [0.25, 1, 8]):
        gate = cells.cummax(cells.peaked(place, sharpness)).ravel()
        assert gate[-1] == pytest.approx(1) and np.diff(gate, prepend=0).argmax() == place


def test_maxout_builds_convex_shapes(seen):
    t = seen.x.ravel()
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
    fused, stepwise = map(np.array, seen.slopes.values())
    np.testing.assert_allclose(stepwise[seen.leads < 27.6], fused[seen.leads < 27.6])
    assert stepwise[seen.leads == 28] > -0.7 and stepwise[seen.leads >= 33].min() > -0.01
    assert outcome("predict_step_by_step") == "zero"
    assert stepwise[-1] == pytest.approx(-2e-10, rel=0.05)
    assert (fused[0], fused[-1]) == pytest.approx((-0.5, -1))


def test_doubled_scores_raise_the_largest_probability(seen):
    first = dict(zip(seen.temperatures, seen.by_temperature[:, 0].round(2), strict=True))
    assert (outcome("predict_doubled_scores"), first[1], first[0.5]) == ("higher", 0.61, 0.84)


def test_the_numbers_that_the_text_works_out():
    rows = special.softmax([[2, 1, -1], [2.01, 1, -1]], axis=1).round(4)
    np.testing.assert_array_equal(rows, [[0.7054, 0.2595, 0.0351], [0.7075, 0.2577, 0.0349]])
    z = np.array([[0.3, -1.0, 2.0]])
    through_both = cummax_backward(np.array([[5, -2, 4]]), z)
    np.testing.assert_allclose(through_both, softmax_backward(np.array([[7, 2, 4]]), z))


@pytest.mark.parametrize("seed", range(20))
def test_the_case_on_paper_needs_two_decimals_and_ends_at_the_measured_gradient(seed):
    item, paper = ITEMS["cross_entropy_by_hand"], Paper()
    given = item.given(Draw(np.random.default_rng(seed), {}))
    item.declared(paper, **given)
    scores = np.log(given["exponentials"])
    measured = differences(lambda z: -special.log_softmax(z) @ given["onehot"], scores)
    np.testing.assert_allclose(paper.steps[-1].value, measured, atol=1e-5)
    for step in paper.steps:
        np.testing.assert_allclose(step.value, step.value.round(2))
        assert not any(np.allclose(slip.value, step.value, atol=0.02) for slip in step.slips)


@pytest.mark.parametrize(
    ("z", "expected", "caught"),
    [
        ("[[0, 0], [0, 0]]", "[0, 0] + np.log(2)", 1),
        ("[[0, 0], [5, 5]]", "[0, 5] + np.log(2)", 3),
        ("[[1000, 1000]]", "1000 + np.log(2)", 4),
        ("[[1000, 1000], [0, 0]]", "[1000, 0] + np.log(2)", 5),
        ("[[1000, 1000], [0, 0], [3000, 0]]", "[1000 + np.log(2), np.log(2), 3000]", 6),
    ],
)
def test_a_test_earns_more_as_its_inputs_get_harder(z, expected, caught):
    cell = f"""
def test_log_sum_exp(log_sum_exp):
    assert np.allclose(log_sum_exp(np.array({z})), {expected})
"""
    assert verdict("test_log_sum_exp", cell).credit == pytest.approx(caught / 6, abs=0.01)
