"""The experiments of lesson 09 show what its text says."""

import numpy as np
import pytest

from autograde.judge import Reading
from autograde.lessons.deep_mlp import capstone
from tests.student import verdict

LESSON = "09_deep_mlp"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_beta_sets_how_often_a_unit_is_active(seen):
    assert seen.share[0] == pytest.approx(0.5 * 0.75, abs=0.05)
    assert seen.share[-1] < seen.share[0] < seen.share[1]


def test_the_bias_alone_has_no_gradient(seen):
    assert [name for name, value in seen.largest.items() if value < 1e-12] == ["db"]


def test_the_whole_stack_passes_a_gradient_check(seen):
    derived, measured = ([a for p in side for a in p] for side in (seen.derived, seen.measured))
    assert len(derived) == 14
    assert max(np.abs(a - b).max() for a, b in zip(derived, measured, strict=True)) < 1e-7


def test_the_folded_stack_gives_the_same_scores(seen):
    np.testing.assert_allclose(seen.folded, seen.stacked)


def test_each_part_helps_and_the_seeds_blur_the_rest(seen):
    trained, unseen = (
        {k: np.mean(v) for k, v in found.items()} for found in (seen.on_training, seen.on_unseen)
    )
    assert min(trained["neither"], trained["batch norm"]) > 0.99
    assert unseen["neither"] == pytest.approx(2 / 3, abs=0.05)
    assert trained["dropout"] - unseen["dropout"] < 0.7 * (trained["neither"] - unseen["neither"])
    gains = {name: unseen[name] - unseen["neither"] for name in ("batch norm", "dropout", "both")}
    assert min(gains.values()) > 0.01
    assert gains["both"] < gains["batch norm"] + gains["dropout"]
    spread = max(np.ptp(found) for found in seen.on_unseen.values())
    assert spread > np.diff(sorted(gains.values())).min()


def test_the_reference_beats_the_published_mlp(seen):
    assert 0.73 < seen.final < 0.94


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
