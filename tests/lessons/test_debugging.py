"""Lesson 10's experiments show what its text says, and only a diagnosis earns its marks."""

from itertools import combinations, product

import numpy as np
import pytest

from autograde.build import code
from autograde.judge.catalog import INSTALLED
from autograde.lessons.debugging import checks_causes, runs
from solutions.activations import relu_backward, tanh_backward
from solutions.debugging import diagnose, first_report, remedy, tanh_chain, unit_health
from solutions.softmax_cross_entropy import softmax_cross_entropy
from solutions.training import train
from tests.student import hidden_key, verdict

LESSON = "10_debugging"
pytestmark = pytest.mark.xdist_group(LESSON)

SLOW = ("show_layer",)  # it leaves no values behind, and has a test of its own
GUESSING = np.log(5)
FLAT = ("small weights", "large biases", "low rate")


def last_epoch(run):
    chain, rng = tanh_chain(len(run.params) // 2), np.random.default_rng(0)
    _, losses = train(chain, run.params, softmax_cross_entropy, run.x, run.y, run.lr, 10, 60, rng)
    return np.mean(losses[-10:])


def outcome(prediction):
    options = INSTALLED.lesson(LESSON).exercises[prediction].declared()
    return next(option.word for option in options if option.happens)


def test_without_inputs_the_loss_halves_and_stops_at_the_blind_loss(seen):
    assert seen.no_input[0] == pytest.approx(seen.first) == GUESSING
    assert seen.blind <= seen.no_input[-1] < seen.blind + 0.01 < seen.first / 2


def test_one_batch_is_learned_whatever_its_labels_but_not_without_inputs(seen):
    right, lost, at_random = (losses[-1] for losses in seen.one_batch.values())
    assert max(right, at_random) < 0.02 and outcome("predict_wrong_labels") == "zero"
    assert lost == pytest.approx(GUESSING)


@pytest.mark.parametrize("seed", range(5))
def test_saturated_entries_and_dead_units_are_different_things(seed):
    def health(backward, spread, bias):
        z = spread * np.random.default_rng(1000 * seed).normal(size=(60, 20))
        z[:, :5] += bias
        return unit_health(z, backward(np.ones(z.shape), z))[1:]

    wide, shifted = health(tanh_backward, 6, 0), health(tanh_backward, 1, -8)
    assert wide[0] > 0.55 and wide[1] == 0
    assert shifted[0] < 0.27 and shifted[1] == 0.25
    assert health(relu_backward, 0.1, 0) == pytest.approx((0.5, 0), abs=0.05)


def test_the_sound_report_is_as_described(seen):
    spread, saturated, dead, _, update = seen.sound_report.T
    assert 0.9 < spread[0] < 1.1 and 0.25 < spread[-1] < 0.6
    assert saturated.max() < 0.01 and not dead.any()
    assert update.min() > 0.0005 and update.max() < 0.002
    assert last_epoch(seen.sound) < 0.1


def test_small_weights_shrink_the_spread_by_layer_and_every_gradient_alike(seen):
    spread, _, _, gradient, update = seen.shrunk_report.T
    assert spread[:-1] / spread[1:] == pytest.approx([10] * 3, rel=0.2)
    assert gradient.max() < 2 * gradient.min() and outcome("predict_smallest_gradient") == "alike"
    assert gradient.max() < seen.sound_report[:, 3].min() / 100 and update.max() < 0.0001


def test_three_runs_share_a_curve_two_creep_and_one_is_far_off(seen):
    curves = {diagnose(seen.reports[name]): curve for name, curve in seen.curves.items()}
    assert curves.keys() == runs.FAULTS.keys()
    for one, other in combinations(FLAT, 2):
        assert abs(curves[one] - curves[other]).max() < 0.04
        assert abs(curves[one] - GUESSING).max() < 0.04
    assert all(0.9 < curves[cause][-1] < 1.55 for cause in ("large inputs", "large weights"))
    assert curves["high rate"].min() > 5 * GUESSING


def test_all_six_learn_once_repaired(seen):
    assert len(seen.repaired) == 6 and max(c[-1] for c in seen.repaired.values()) < 0.15


@pytest.mark.parametrize("depth", [3, 5])
@pytest.mark.parametrize("cause", runs.FAULTS)
def test_a_run_fails_untouched_and_learns_at_either_end_of_the_range_that_passes(cause, depth):
    """The check of `remedy` trains nothing, so this ties its ranges to training."""
    run = runs.drawn(np.random.default_rng(depth), cause, depth, depth - 1)
    report, setting = first_report(run.x, run.y, run.params, run.lr), cause.split()[-1]
    factors = {
        "biases": np.array([0, checks_causes.BIAS]) / runs.FAULTS["large biases"][0],
        "rate": np.array(checks_causes.UPDATE) / report[:, 4].mean(),
    }.get(setting, np.array(checks_causes.SPREAD) / report[0, 0])
    assert last_epoch(run) > 0.9
    assert max(last_epoch(run.scaled(**{setting: factor})) for factor in factors) < 0.5


def score(exercise, body, seed=None):
    known = code.solved(diagnose).replace("def diagnose", "def cause_of")
    dose = code.solved(remedy).replace("def remedy", "def dose").replace("diagnose", "cause_of")
    return verdict(exercise, known, dose, f"def {exercise}(report):\n    {body}", seed=seed).score


def test_the_right_cause_and_the_right_dose_earn_everything():
    assert score("diagnose", "return cause_of(report)", seed=0) == 5
    assert score("remedy", "return dose(report)", seed=0) == 4


@pytest.mark.parametrize("cause", checks_causes.CAUSES)
def test_one_answer_for_all_runs_or_one_wrong_cause_earns_nothing(cause):
    other = "low rate" if cause == "sound" else "sound"
    assert score("diagnose", f"return {cause!r}") == 0
    assert score("diagnose", f"return cause_of(report).replace({cause!r}, {other!r})") == 0


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("diagnose", f"return {checks_causes.CAUSES}"),
        ("diagnose", f"return {' '.join(checks_causes.CAUSES)!r}"),
        ("remedy", "return 1, 1, 1, 1"),
        ("remedy", "return 1 / report[0, 0], 1, 0, 0.001 / report[:, 4].mean()"),
        ("remedy", "return np.multiply(dose(report), [1, 1, 0, 1])"),
        ("remedy", "return np.multiply(dose(report), [1, 1, 1, 1.1])"),
        ("remedy", "return np.array(dose(report))[[1, 0, 2, 3]]"),
        ("remedy", "return [f if f == 1 else np.nan for f in dose(report)]"),
    ],
)
def test_all_fixes_at_once_no_fix_and_the_wrong_fix_earn_nothing(exercise, body):
    assert score(exercise, body) == 0


@pytest.mark.parametrize("cause", [cause for cause in runs.FAULTS if cause != "large biases"])
def test_no_fixed_dose_serves_all_runs_of_a_cause(cause):
    probes = INSTALLED.sheet(LESSON).keys["remedy"].probes
    doses = [np.prod(remedy(*probe.args)) for probe in probes if probe.kept[0] == cause]
    low, high = checks_causes.UPDATE if "rate" in cause else checks_causes.SPREAD
    assert max(doses) / min(doses) > high / low


def test_answers_found_by_cycling_at_home_earn_nothing_when_graded():
    probes = INSTALLED.sheet(LESSON).keys["diagnose"].probes
    found = {float(probe.args[0][0, 4]): probe.kept for probe in probes}
    body = f"return {found}.get(report[0, 4], 'sound')"
    assert (score("diagnose", body), score("diagnose", body, seed=0)) == (5, 0)


def by_cause(key):
    return {c: [p.args[0] for p in key.probes if p.kept == c] for c in checks_causes.CAUSES}


def first_spread(report):
    return report[0, 0]


def second_spread(report):
    return report[1, 0]


def mean_update(report):
    return report[:, 4].mean()


def most_dead(report):
    return report[:, 2].max()


# (a sign, the causes that are low in it, the causes that are high in it)
GAPS = [
    (first_spread, ["small weights"], ["sound", "large biases", "low rate", "high rate"]),
    (first_spread, ["sound", "large biases", "low rate", "high rate"], ["large weights"]),
    (first_spread, ["large weights"], ["large inputs"]),
    (second_spread, ["large inputs", "sound"], ["large weights"]),
    (most_dead, ["large inputs", "sound"], ["large biases"]),
    (mean_update, ["low rate"], ["sound"]),
    (mean_update, ["sound"], ["high rate"]),
]


def test_even_the_tightest_threshold_that_passes_at_home_passes_when_graded():
    home = by_cause(INSTALLED.sheet(LESSON).keys["diagnose"])
    for seed, (sign, low, high) in product(range(5), GAPS):
        graded = by_cause(hidden_key("diagnose", seed))
        for causes, extreme, side in [(low, max, 1), (high, min, -1)]:
            at_home, hidden = (
                extreme(sign(report) for cause in causes for report in reports[cause])
                for reports in (home, graded)
            )
            assert side * hidden <= side * at_home + 1e-6 * at_home, (seed, sign.__name__)


def test_a_rule_that_works_only_by_chance_already_fails_at_home():
    """Large inputs now and then give one layer an update like that of a high rate."""
    for limit in (0.01, 0.02, 0.03):
        body = f"return 'high rate' if report[:, 4].max() > {limit} else cause_of(report)"
        assert score("diagnose", body) < 5


def test_sound_runs_are_within_the_ranges_that_the_text_gives():
    keys = [
        INSTALLED.sheet(LESSON).keys["diagnose"],
        *(hidden_key("diagnose", s) for s in range(5)),
    ]
    for report in (report for key in keys for report in by_cause(key)["sound"]):
        assert 0.7 < first_spread(report) < 1.5 and 0.0005 < mean_update(report) < 0.002
