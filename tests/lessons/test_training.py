"""The experiments of lesson 06 show what its text says."""

import numpy as np
import pytest

from tests.lessons.reseeding import reseeded

LESSON = "06_training"
pytestmark = pytest.mark.xdist_group(LESSON)


def test_every_layers_gradient_agrees_to_eight_places(seen):
    assert len(seen.gaps) == 4 and max(seen.gaps) < 1e-8


def test_equal_weights_give_equal_rows_and_zeros_move_only_sigmoids(seen):
    hidden, output = ({k: grads[i][0] for k, grads in seen.first_grads.items()} for i in (0, 2))
    assert not hidden["all 0, tanh"].any() and not output["all 0, tanh"].any()
    assert not hidden["all 0, sigmoid"].any() and output["all 0, sigmoid"].all()
    assert np.ptp(output["all 0, sigmoid"]) < 1e-12
    equal = hidden["all 0.5, tanh"]
    np.testing.assert_allclose(equal, [equal[0]] * 3)
    assert equal[0, 0] != pytest.approx(equal[0, 1])
    assert len(np.unique(hidden["random, tanh"].round(6), axis=0)) == 3


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("start", ["all 0, tanh", "all 0, sigmoid", "all 0.5, tanh"])
def test_equal_units_stay_equal_and_only_tanh_stays_at_zero(start, seed):
    cells, rng = reseeded(LESSON, 1, ()), np.random.default_rng(seed)
    init, activation = cells.starts[start]
    chain, params = cells.network([2, 3, 1], activation, init, rng)
    x, y = rng.normal(size=(8, 2)), rng.normal(size=(8, 1))
    for steps in (2, 50):
        found, _ = cells.train(chain, params, cells.regression_loss, x, y, 0.1, steps, 8, rng)
        (W1, _), _, (W2, b2) = found
        np.testing.assert_allclose(W1, [W1[0]] * 3)
        assert W1.any() == W2.any() == (start != "all 0, tanh") and b2.all()


def test_under_relu_only_he_holds_signal_and_gradient_level(seen):
    for name, low, high in [
        ("σ = 0.01", 0, 1e-30),
        ("Xavier", 1 / 200_000, 1 / 10_000),
        ("He", 0.2, 5),
        ("σ = 1", 1e20, np.inf),
    ]:
        signal, gradient = seen.depth["ReLU"][name]
        assert low < signal[-1] / signal[0] < high
        assert low < gradient[0] / gradient[-1] < high


def test_under_tanh_both_rules_hold_and_unit_weights_explode_only_backwards(seen):
    for rule in ("Xavier", "He"):
        assert all(max(sizes) / min(sizes) < 13 for sizes in seen.depth["tanh"][rule])
    signal, gradient = seen.depth["tanh"]["σ = 1"]
    assert signal[-1] / signal[0] < 2 and gradient[0] / gradient[-1] > 1e8


def test_each_minibatch_holds_all_three_species(seen):
    assert [(len(y), len(set(y))) for _, y in seen.epoch] == [(32, 3)] * 4 + [(22, 3)]


def test_xor_and_the_spirals_need_a_hidden_layer(seen):
    assert list(seen.plane_right) == ["XOR", "Spirals"]
    for right in seen.plane_right.values():
        assert right["linear model"] < 0.8 and right["network"] > 0.97


def test_standardising_helps_more_than_a_smaller_rate_and_a_linear_model_does_as_well(seen):
    raw, careful, standardised, linear = seen.tumour_right.values()
    losses = seen.tumour_losses["network, raw, lr = 0.05"]
    assert max(losses) > 1000 and np.mean(losses[-50:]) > 0.6  # that of always saying "benign"
    assert raw < 0.72 and raw < careful < standardised and standardised > 0.9
    assert linear == pytest.approx(standardised, abs=0.03)


def test_the_networks_best_rate_is_just_below_those_that_break_it(seen):
    linear, network = (list(right.values()) for right in seen.digit_right.values())
    assert network[:3] == sorted(network[:3]) and max(network[3:]) < 0.3
    assert min(linear[3:]) > 0.85


def test_both_models_read_nineteen_digits_in_twenty(seen):
    linear, network = seen.test_right.values()
    assert len(seen.y_test) == 359
    assert min(linear, network) > 0.93 and abs(linear - network) < 0.025


def test_the_network_overfits_the_regression_and_never_clearly_beats_the_linear_model(seen):
    linear, network = (
        {part: list(curve.values()) for part, curve in errors.items()}
        for errors in seen.errors.values()
    )
    for curve in linear.values():
        assert np.ptp(curve[-3:]) < 0.04 and curve[-1] == pytest.approx(0.5, abs=0.12)
    assert min(network["training"]) < linear["training"][-1] / 2
    assert -0.03 < min(network["validation"]) - min(linear["validation"]) < 0.13
    assert network["validation"][-1] > min(network["validation"]) + 0.2
    assert len(seen.x) == 309
