"""The experiments of lesson 01 show what its text says."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression, Perceptron

from autograde.judge import Draw
from autograde.judge.authoring.paper import Paper
from autograde.judge.catalog import INSTALLED
from solutions.perceptron import perceptron_epoch
from tests.student import verdict

LESSON = "01_perceptron"
ITEMS = INSTALLED.lesson(LESSON).exercises
pytestmark = pytest.mark.xdist_group(LESSON)


def outcome(prediction):
    (word,) = (option.word for option in ITEMS[prediction].declared() if option.happens)
    return word


def separable(x, y):
    signed = np.asarray(y)[:, None] * np.column_stack([x, np.ones(len(x))])
    return linprog(np.zeros(3), -signed, -np.ones(len(x)), bounds=(None, None)).success


def test_the_opening_network_is_nearly_a_line_and_then_does_what_no_line_can(seen):
    early, late = (seen.after_steps[steps].predict(seen.crescents) for steps in (10, 400))
    line = LogisticRegression(C=1e4).fit(seen.crescents, early)
    assert line.score(seen.crescents, early) > 0.97
    assert min((early != seen.kinds)[seen.kinds == kind].sum() for kind in (0, 1)) >= 5
    assert (late != seen.kinds).sum() <= 2
    assert not separable(seen.crescents, 2 * seen.kinds - 1)
    assert sum(part.size for part in seen.network.coefs_ + seen.network.intercepts_) == 65


def test_the_first_line_of_the_text_separates_the_flowers(seen):
    np.testing.assert_array_equal(np.sign(seen.flowers @ [-0.2, 1] - 1.5), seen.labels)


def test_the_worked_update_is_the_rules():
    w, b = perceptron_epoch(np.array([[-2, 3]]), np.array([1]), np.array([1, -1]), 0, 0.5)
    assert (w.tolist(), b, w @ [-2, 3] + b) == ([0, 0.5], 0.5, 2)


@pytest.mark.parametrize("seed", range(20))
def test_the_epoch_on_paper_is_scikit_learns_and_no_slip_is_right(seed):
    item, paper = ITEMS["epoch_by_hand"], Paper()
    given = item.given(Draw(np.random.default_rng(seed), {}))
    given = {name: np.array(value, float) for name, value in given.items()}
    item.declared(paper, **given)
    model = Perceptron(eta0=float(given["lr"]), shuffle=False, max_iter=1, tol=None)
    model.fit(given["x"], given["y"], coef_init=given["w"], intercept_init=[given["b"]])
    *_, w, b = (step.value for step in paper.steps)
    np.testing.assert_array_equal(np.append(w, b), np.append(model.coef_, model.intercept_))
    for step in paper.steps:
        assert not any(np.array_equal(slip.value, step.value) for slip in step.slips)


def test_the_suggested_first_try_is_nearly_right():
    found = verdict("sgn", "def sgn(z):\n    return np.sign(z)")
    assert (found.score, found.mistakes) == (0.5, ["zero-gives-zero"])


def test_updating_in_place_keeps_half_and_is_told_so():
    cell = """
def perceptron_epoch(x, y, w, b, lr):
    for row, label in zip(x, y):
        if (row @ w + b >= 0) != (label > 0):
            w += lr * label * row
            b += lr * label
    return w, b
"""
    found = verdict("perceptron_epoch", cell, seed=0)
    assert (found.score, found.mistakes) == (1.5, ["changed-argument"])


def test_the_slides_point_lies_on_the_boundary(seen):
    np.testing.assert_allclose(seen.scores, [0, 48, -2.7], atol=1e-12)
    np.testing.assert_array_equal(seen.classes, [1, 1, -1])


def test_the_sliders_reach_a_setting_that_asks_for_a_petal_of_two_and_a_half_cm(seen):
    assert {0, 2} <= set(seen.slopes) and -5 in seen.biases
    np.testing.assert_array_equal(seen.flowers[:, 1] >= 2.5, seen.labels == 1)


def test_one_neuron_gives_the_predictions_of_all_three_models(seen):
    assert seen.agree
    assert seen.perceptron.score(seen.length, seen.setosa) == 1


def test_ten_unsteady_updates_separate_the_flowers(seen):
    assert len(seen.culprits) == 10
    assert (seen.errors[0], seen.errors[-1]) == (50, 0)
    assert min(seen.errors[:-1]) > 0 and np.diff(seen.errors).max() >= 24
    assert outcome("predict_wrong_flowers") == "jumps"


def test_each_update_moves_its_flowers_score_towards_its_class(seen):
    steps = np.diff([np.append(w, b) for w, b in seen.path], axis=0)
    for step, row in zip(steps, seen.culprits, strict=True):
        assert seen.labels[row] * step @ np.append(seen.flowers[row], 1) > 0


def test_from_zero_the_rate_only_scales_the_weights(seen):
    w, b = np.zeros(2), 0.0
    for _ in range(10):
        w, b = perceptron_epoch(seen.flowers, seen.labels, w, b, 0.01)
    np.testing.assert_allclose(100 * np.append(w, b), np.append(*seen.path[-1]))


def test_and_and_or_are_learned_and_xor_goes_round_in_a_circle(seen):
    assert [separable(seen.corners, y) for y in seen.gates.values()] == [True, True, False]
    assert not any(seen.wrong["AND"][7:] + seen.wrong["OR"][7:])
    assert min(seen.wrong["XOR"]) > 0 and seen.wrong["XOR"][-1] == 2
    again = perceptron_epoch(seen.corners, np.array(seen.gates["XOR"]), seen.w, seen.b, 1.0)
    np.testing.assert_array_equal(np.append(*again), np.append(seen.w, seen.b))
    assert outcome("predict_xor_training") == "circles"
