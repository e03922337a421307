"""The experiments of lesson 06 show what its text says."""

import numpy as np
import pytest

LESSON = "06_training"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_every_layers_gradient_agrees_to_eight_places(seen):
    assert len(seen.gaps) == 4 and max(seen.gaps) < 1e-8


def test_equal_weights_give_equal_rows_and_zeros_give_nothing(seen):
    zeros, equal, random = seen.first_dW.values()
    assert not zeros.any()
    np.testing.assert_allclose(equal, [equal[0]] * 3)
    assert abs(equal[0, 0] - equal[0, 1]) > 0.1
    assert len(np.unique(random.round(6), axis=0)) == 3


def test_under_relu_only_he_holds_signal_and_gradient_level(seen):
    for name, low, high in [
        ("σ = 0.01", 0, 1e-30),
        ("Xavier", 1 / 200_000, 1 / 5_000),
        ("He", 0.2, 5),
        ("σ = 1", 1e20, np.inf),
    ]:
        signal, gradient = seen.depth["ReLU"][name]
        assert low < signal[-1] / signal[0] < high
        assert low < gradient[0] / gradient[-1] < high


def test_under_tanh_xavier_holds_and_unit_weights_explode_only_backwards(seen):
    signal, gradient = seen.depth["tanh"]["Xavier"]
    assert min(signal + gradient) > 0.05
    signal, gradient = seen.depth["tanh"]["σ = 1"]
    assert signal[-1] / signal[0] < 2 and gradient[0] / gradient[-1] > 1e8


def test_each_minibatch_holds_all_three_species(seen):
    assert [(len(y), len(set(y))) for _, y in seen.epoch] == [(32, 3)] * 4 + [(22, 3)]


def test_standardising_rescues_the_tumour_classifier(seen):
    assert max(seen.tumour_losses["raw"]) > 1000
    assert np.mean(seen.tumour_losses["raw"][-50:]) > 0.6  # that of always saying "benign"
    assert seen.tumour_right["raw"] < 0.7 < 0.9 < seen.tumour_right["standardised"]


def test_the_best_learning_rate_is_just_below_the_one_that_breaks(seen):
    *safe, broken = seen.digit_right.values()
    assert safe == sorted(safe) and broken < 0.3
    assert seen.best == 0.3 and seen.test_right > 0.93


def test_the_regression_learns_and_then_overfits(seen):
    training, validation = (list(errors.values()) for errors in seen.errors.values())
    assert training == sorted(training, reverse=True)
    assert min(validation) < 0.65 and validation[-1] > min(validation) + 0.2
    assert len(seen.x) == 309
