"""The experiments of lesson 07 show what its text says."""

import numpy as np
import pytest

LESSON = "07_batch_norm"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_batch_norm_holds_thirty_layers_level_at_every_scale(seen):
    np.testing.assert_allclose(list(seen.with_it.values()), 0.5**0.5, rtol=0.1)
    assert seen.without["σ = 0.01"][-1] < 1e-30 and seen.without["σ = 1"][-1] > 1e20


def test_running_statistics_settle_and_a_small_alpha_lags(seen):
    usual, slow, none = (np.array(seen.tracks[alpha]) for alpha in (0.1, 0.01, 1))
    np.testing.assert_allclose(usual[35:150, 0], 5, atol=0.3)
    np.testing.assert_allclose(usual[185:, 0], 2, atol=0.3)
    np.testing.assert_allclose(usual[35:, 1], 4, atol=0.9)
    assert usual[50:150, 0].std() < none[50:150, 0].std() / 3
    assert slow[185, 0] > 3
    np.testing.assert_allclose(none[1:], seen.seen)


def test_in_training_a_samples_output_depends_on_its_batch(seen):
    outputs = seen.in_training
    assert seen.in_evaluation == pytest.approx(1, abs=1e-5)
    assert set(outputs[1]) == {0}
    assert np.mean(np.abs(outputs[2]) > 0.99) > 0.95
    spreads = [np.std(outputs[B]) for B in (2, 4, 8, 32, 128)]
    assert spreads == sorted(spreads, reverse=True)


def test_dx_agrees_and_its_columns_add_up_to_zero(seen):
    np.testing.assert_allclose(seen.derived, seen.measured, atol=1e-7)
    np.testing.assert_allclose(seen.derived.sum(axis=0), 0, atol=1e-12)


def test_batch_norm_reaches_90_percent_in_a_few_epochs_not_dozens(seen):
    first = {name: np.argmax(np.array(right) > 0.9) + 1 for name, right in seen.right.items()}
    assert 1 < first["with"] <= 5 and first["without"] >= 24


def test_the_sigmoids_inputs_spread_out_without_batch_norm_alone(seen):
    def growth(name):
        low, _, high = np.transpose(seen.percentiles[name], (1, 0, 2))
        return np.median((high - low)[-1] / (high - low)[4])

    assert growth("without") > 10 and growth("with") < 1.5


def test_only_training_mode_suffers_from_small_batches(seen):
    evaluation, training = seen.by_size.values()
    assert np.ptp(list(evaluation.values())) < 1e-12 and evaluation[1] > 0.95
    assert training[1] < 0.15 and training[2] < training[8] < training[64]


def test_the_folded_network_gives_the_same_scores(seen):
    assert seen.gap < 1e-10
