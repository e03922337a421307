"""What people get wrong in naming a run's fault, and in repairing it."""

from typing import Any

from autograde.judge import mistake
from solutions.debugging import diagnose, remedy
from solutions.notation import Array


@mistake(of=diagnose)
def symptom_for_cause(report: Array) -> str:
    """You blame the learning rate for a small update, also in runs whose forward pass is faulty.
    There the gradient is small for another reason. Which columns should you rule out first?"""
    return "low rate" if report[:, 4].mean() < 0.0001 else diagnose(report)


@mistake(of=diagnose)
def inputs_taken_for_weights(report: Array) -> str:
    """You blame the weights whenever a spread is wide. Large inputs widen the first layer's
    spread too. How far into the network does each of the two faults reach?"""
    return diagnose(report).replace("inputs", "weights")


@mistake(of=diagnose)
def weights_taken_for_inputs(report: Array) -> str:
    """You blame the inputs whenever the first spread is wide. Large weights widen it too. How
    far into the network does each of the two faults reach?"""
    return diagnose(report).replace("large weights", "large inputs")


@mistake(of=diagnose)
def any_narrow_spread(report: Array) -> str:
    """You blame small weights for a narrow spread in a later layer. A dead layer also leaves no
    spread in the layers after it. In which layer does the trouble begin?"""
    return "small weights" if report[:, 0].min() < 0.01 else diagnose(report)


@mistake(of=diagnose)
def any_dead_unit(report: Array) -> str:
    """You blame the biases whenever a unit is dead. A huge spread can also keep a unit saturated
    for every sample. Is the spread of that layer ordinary?"""
    return "large biases" if report[:, 2].max() > 0 else diagnose(report)


@mistake(of=remedy)
def every_fix_at_once(report: Array) -> Any:
    """You adjust several settings in every run, whatever its fault. Name the cause first, change
    that setting alone, and give each of the others a factor of exactly 1."""
    return 1 / report[0, 0], 1 / report[0, 0], 0, 0.001 / report[:, 4].mean()


@mistake(of=remedy)
def nothing_changed(report: Array) -> Any:
    """All your factors are 1, also for runs that have a fault, so those fail as before. The
    setting that is at fault needs another factor."""
    return 1, 1, 1, 1


@mistake(of=remedy)
def factor_upside_down(report: Array) -> Any:
    """Your factor says how many times too large the setting is, so multiplying by it makes the
    fault worse. It should take the value that you see to the value that you want."""
    return [1 / factor if factor else 0 for factor in remedy(report)]


@mistake(of=remedy)
def always_tenfold(report: Array) -> Any:
    """You change the right setting in the right direction, but not far enough. Runs are off by
    different amounts, so work the factor out from the report."""
    return [10 if factor > 1 else 0.1 if 0 < factor < 1 else factor for factor in remedy(report)]


@mistake(of=remedy)
def biases_left_large(report: Array) -> Any:
    """You leave large biases as they are, with a factor of 1. A factor multiplies its setting:
    which one takes any bias back to where a sound run's biases start?"""
    return [factor or 1 for factor in remedy(report)]
