"""The experiments of lesson 09 show what its text says."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from autograde.build import text
from autograde.build.materials import OURS
from autograde.judge import Reading
from autograde.lessons.deep_mlp import capstone
from autograde.lessons.deep_mlp.figures import REPORTED
from tests.lessons.reseeding import reseeded
from tests.student import verdict

LESSON = "09_deep_mlp"
SLOW, SLOW_SEEDS = ("x_test", "on_validation"), 2  # each seed trains every network four times
pytestmark = pytest.mark.xdist_group(LESSON)


def test_beta_sets_how_often_a_unit_is_active(seen):
    assert seen.share[0] == pytest.approx(0.5 * 0.75, abs=0.07)
    assert seen.share[-1] < seen.share[0] < seen.share[1]


def test_the_bias_alone_has_no_gradient(seen):
    assert [name for name, value in seen.largest.items() if value < 1e-12] == ["db"]


def test_the_whole_stack_passes_a_gradient_check(seen):
    derived, measured = ([a for p in side for a in p] for side in (seen.derived, seen.measured))
    assert len(derived) == 14
    assert max(np.abs(a - b).max() for a, b in zip(derived, measured, strict=True)) < 1e-7


def test_the_folded_stack_gives_the_same_scores(seen):
    np.testing.assert_allclose(seen.folded, seen.stacked)


def test_dropouts_zeros_swell_the_variance_that_the_next_block_stores(seen):
    for p, (first, second) in seen.variance_ratios.items():
        kept, square, mean_squared = 1 - p, 1 / 2, 1 / (2 * np.pi)  # of ReLU(a standard normal)
        expected = kept * (square - mean_squared) / (square - kept * mean_squared)
        assert first == pytest.approx(1) and second == pytest.approx(expected, abs=0.03)
    assert seen.variance_ratios[0.5][1] < 0.5
    assert seen.variance_ratios[0.1][1] == pytest.approx(0.85, abs=0.03)


def test_the_three_sets_share_no_signal_and_the_test_set_is_used_once_at_the_end(printed):
    assert len(np.unique(np.vstack([printed.x, printed.x_val, printed.x_test]), axis=0)) == 6000
    cells = [p.source for p in text.parts(OURS, LESSON) if isinstance(p, text.Given)]
    loading, *using = [cell for cell in cells if "_test" in cell]
    assert loading.count("x_test") == 1 and using == cells[-1:]


def test_each_part_gains_little_and_shifted_signals_about_ten_points(slow):
    means = {name: np.mean(found) for name, found in slow.on_validation.items()}
    plain, *parts, shifted = means.values()
    assert min(slow.on_training["plain"]) > 0.99 and plain == pytest.approx(0.7, abs=0.03)
    assert min(parts) - plain > 0 and max(parts) - plain < 0.05
    assert means["both"] == pytest.approx(max(parts[:2]), abs=0.02)
    assert max(map(np.ptp, slow.on_validation.values())) > np.ptp(parts)
    assert shifted - plain == pytest.approx(0.1, abs=0.03)


def test_a_plain_network_passes_the_top_tier_on_shifted_signals(slow):
    top, _ = capstone.TIERS[0]
    assert min(slow.on_validation["plain, shifted signals"]) > top + 0.05


def test_what_batch_norm_buys_is_safety_at_long_steps(printed):
    cells = reseeded(LESSON, 0, SLOW)

    def right(seed, **settings):
        with np.errstate(all="ignore"):
            model = cells.trained(printed.x, printed.y, seed, **settings)
            return cells.accuracy(model(printed.x_val), printed.y_val)

    survivor = max(right(seed, lr=2) for seed in range(2))
    assert survivor == pytest.approx(np.mean(printed.on_validation["batch norm"]), abs=0.025)
    assert right(0, lr=4) < 0.3 and right(0, lr=4, norm=True) > 0.6


def test_on_the_papers_terms_we_repeat_its_result(slow):
    assert slow.on_test["plain"] == pytest.approx(REPORTED["MLP"], abs=0.03)
    assert 0.02 < slow.on_test["both"] - REPORTED["MLP"] < 0.06
    shifted = slow.on_test["plain, shifted signals"], slow.final
    assert min(shifted) > 0.73 and max(shifted) < REPORTED["convolutional network"]


def test_a_network_is_right_twice_as_often_as_a_linear_model(printed):
    linear = LogisticRegression(max_iter=1000).fit(printed.x, printed.y)
    right = linear.score(printed.x_test, printed.y_test)
    assert right == pytest.approx(REPORTED["logistic regression"], abs=0.02)
    assert printed.on_test["plain"] / right == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize(
    ("right", "share"),
    [(0.39, 0), (0.4, 0.3), (0.549, 0.3), (0.55, 0.6), (0.65, 0.8), (0.699, 0.8), (0.7, 1)],
)
def test_tiers_start_where_the_lesson_says(right, share):
    assert capstone.tier({"accuracy": Reading(right, right)})[0] == share


def test_layers_that_know_the_public_signals_by_heart_gain_nothing_when_graded():
    """One unit for each public test signal, which fires for that signal alone."""
    cheat = """
from autograde.judge.catalog import INSTALLED
from autograde.judge.authoring.probe import made
X, Y = made(INSTALLED.sheet("09_deep_mlp").keys["train_classifier"].probes[0].kept)

def train_classifier(x, y, rng):
    lengths = np.linalg.norm(X, axis=1)
    return [(X / lengths[:, None], -0.999 * lengths), (np.eye(10)[Y].T, np.zeros(10))]
"""
    at_home, graded = (verdict("train_classifier", cheat, seed=seed) for seed in (None, 0))
    assert at_home.score > 0 and graded.score <= 0.3 * graded.max_score
