"""The experiments of lesson 03 show what its text says."""

import numpy as np
import pytest
from scipy import stats

from tests.student import verdict

LESSON = "03_activations"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_derived_slopes_agree_with_measured_ones(seen):
    assert list(seen.gaps) == ["Sigmoid", "Tanh", "Softplus", "ReLU", "Leaky ReLU", "ELU"]
    assert max(seen.gaps.values()) < 1e-8


def test_the_slides_formulas_give_out_beyond_709_and_the_cured_ones_do_not(seen):
    np.testing.assert_array_equal(seen.far, [[-1000, 1, 709, 710, 1000]])
    np.testing.assert_allclose(seen.table["your tanh"], [[-1, 0.761594156, 1, 1, 1]])
    np.testing.assert_allclose(seen.table["your softplus"], [[0, 1.313261688, 709, 710, 1000]])
    nan, inf = np.nan, np.inf
    np.testing.assert_allclose(seen.table["the slide's tanh"], [[nan, 0.761594156, 1, nan, nan]])
    np.testing.assert_allclose(
        seen.table["the slide's softplus"], [[0, 1.313261688, 709, inf, inf]]
    )


def crookedness(points):
    """The largest distance of a grid line from a straight one, for a grid of size 1."""
    lines = np.reshape(points, (18, -1, 2))
    centred = lines - lines.mean(axis=1, keepdims=True)
    across = np.linalg.svd(centred)[2][:, 1]
    return np.abs(np.einsum("lpd,ld->lp", centred, across)).max() / np.ptp(points)


def test_every_activation_bends_the_grid(seen):
    bends = {key: crookedness(second) for key, (_, second) in seen.grids.items()}
    assert all(bends["none", scale] < 1e-12 for scale in seen.scales)
    assert all(bends[name, 1] > 0.02 for name in ["sigmoid", "tanh", "softplus", "relu"])
    assert bends["tanh", 0.05] < 0.002


def test_large_weights_press_most_of_the_grid_against_the_border(seen):
    activations = np.linalg.solve(seen.W2, seen.grids["tanh", 4][1].T)
    assert np.mean(np.abs(activations).max(axis=0) > 0.99) > 0.8


def test_sigmoid_and_tanh_saturate_as_the_inputs_spread(seen):
    # Their slopes are 1 / (4 cosh²(x/2)) and 1 / cosh²(x), which reach 0.01 at these inputs.
    for name, edge in [("sigmoid", 2 * np.arccosh(5)), ("tanh", np.arccosh(10))]:
        expected = 2 * stats.norm.sf(edge / np.array(seen.spreads))
        np.testing.assert_allclose(seen.blocked[name], expected, atol=0.03)
        assert seen.blocked[name][1] < 0.01 and seen.blocked[name][-1] > 5 / 6
    np.testing.assert_allclose(seen.blocked["ReLU"], 0.5, atol=0.03)
    assert not any(seen.blocked["leaky ReLU, α = 0.1"])


def test_a_dead_relu_stays_dead_and_its_variants_recover(seen):
    dead, leaky, elu = seen.histories.values()
    assert (dead == dead[0]).all()
    assert leaky[240, 1] > 1 and leaky[300, 1] < 0.001
    assert elu[25, 1] < 0.001


def test_each_feature_has_its_own_left_side(seen):
    np.testing.assert_allclose(seen.slopes[0], [0.25, -0.5, 2], atol=1e-6)
    np.testing.assert_allclose(seen.slopes[-1], 1, atol=1e-6)


def test_the_learned_slopes_settle_at_those_of_their_targets(seen):
    np.testing.assert_allclose(seen.path[-1], [1, 0, -1], atol=0.01)


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("tanh", "(np.e**x - np.e**-x) / (np.e**x + np.e**-x)"),
        ("tanh", "np.sinh(x) / np.cosh(x)"),
        ("softplus", "np.log1p(np.exp(x))"),
    ],
)
def test_a_slides_formula_keeps_most_of_its_credit(name, formula):
    found = verdict(name, f"def {name}(x):\n    return {formula}", seed=0)
    assert (found.score, found.mistakes) == (0.75, ["slide-formula-overflows"])


@pytest.mark.parametrize(("slope", "score"), [(-0.01, 0.5), (0, 1), (0.3, 1), (1, 1), (1.01, 0.5)])
def test_the_slope_at_the_kink_is_free_between_those_of_the_sides(slope, score):
    cell = f"def relu_backward(grad, x):\n    return grad * np.heaviside(x, {slope})"
    assert verdict("relu_backward", cell, seed=0).score == score
