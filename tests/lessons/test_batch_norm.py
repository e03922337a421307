"""The experiments of lesson 07 show what its text says."""

import numpy as np
import pytest

from autograde.lessons.batch_norm.figures import drift, spread

LESSON = "07_batch_norm"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_batch_norm_holds_thirty_layers_level_at_every_scale(seen):
    np.testing.assert_allclose(list(seen.with_it.values()), 0.5**0.5, rtol=0.1)
    assert seen.without["σ = 0.01"][-1] < 1e-30 and seen.without["σ = 1"][-1] > 1e20


def test_running_statistics_settle_and_a_small_alpha_lags(seen):
    usual, slow, none = (np.array(seen.tracks[alpha]) for alpha in (0.1, 0.01, 1))
    np.testing.assert_allclose(usual[35:150, 0], 5, atol=0.4)
    np.testing.assert_allclose(usual[185:, 0], 2, atol=0.4)
    np.testing.assert_allclose(usual[35:, 1], 4, atol=1.2)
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


def test_the_gradient_grows_by_a_fifth_at_each_layer_with_batch_norm_alone(seen):
    without, with_it = (sizes[0] / sizes[-1] for sizes in seen.dW_sizes.values())
    assert 1 / 4 < without < 4 and with_it > 100
    share_that_is_not_mean = 1 - 1 / np.pi  # of the mean square of ReLU(a standard normal)
    assert with_it ** (1 / 29) == pytest.approx(share_that_is_not_mean**-0.5, abs=0.03)


def epochs_to_90_percent(seen):
    return [np.flatnonzero(np.array(right) > 0.9)[0] for right in seen.right.values()]


def test_batch_norm_needs_a_few_epochs_a_fair_start_ten_and_a_poor_one_dozens(seen):
    poor, normalised, fair = epochs_to_90_percent(seen)
    assert normalised <= 4 and normalised < fair <= 11 and poor >= 24


def test_the_plain_networks_inputs_spread_out_and_batch_norms_change_far_less(seen):
    plain, normalised = seen.percentiles["plain"], seen.percentiles["batch norm"]
    assert spread(plain)[0] < 0.1 and spread(plain)[-1] > 10 * spread(plain)[0]
    assert np.median(drift(normalised[5:])) < np.median(drift(plain[5:])) / 3


def test_the_fair_start_drifts_at_once_and_ends_about_as_far(seen):
    poor, fair = (drift(seen.percentiles[name]) for name in ("plain", "plain, weights × 4"))
    assert fair[1] > fair[-1] / 3 and fair[-1] / poor[-1] == pytest.approx(1.1, abs=0.35)


def test_the_poor_starts_spread_grows_before_its_accuracy_does(seen):
    apart = spread(seen.percentiles["plain"])
    halfway = np.flatnonzero(np.array(seen.right["plain"]) > 0.5)[0]
    assert apart[halfway] > 10 * apart[0]


def test_only_training_mode_suffers_from_small_batches(seen):
    evaluation, training = seen.by_size.values()
    assert np.ptp(list(evaluation.values())) < 1e-12 and evaluation[1] > 0.95
    assert training[1] < 0.15 and training[2] < training[8] < training[64]


def test_the_folded_network_gives_the_same_scores(seen):
    assert seen.gap < 1e-10
