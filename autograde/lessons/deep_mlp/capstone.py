"""How the capstone is scored: by the accuracy of the layers that it returns, on unseen signals."""

from typing import Any

import numpy as np

from autograde.judge import Malformed, Reading, Readings
from autograde.judge.authoring.probe import Array
from autograde.judge.scoring.compare import as_array, describe

FEATURES, CLASSES = 40, 10
TIERS = [(0.70, 1.0), (0.65, 0.8), (0.55, 0.6), (0.40, 0.3)]  # (accuracy, share of the points)
GUESSING = 0.2  # chance is 0.1, with a standard error of 0.01 on 1,000 signals
SECONDS = 60  # of CPU: three times what the advised budget is allowed


def _data(seed: int) -> tuple[Array, ...]:
    from autograde.lab import data  # listing the lessons should not load the notebook's tools

    return data.mnist1d(seed)


def signals(seed: int) -> Array:
    """4,000 signals of MNIST-1D"""
    return _data(seed)[0]


def labels(seed: int) -> Array:
    """their labels"""
    return _data(seed)[1]


def unseen(seed: int) -> tuple[Array, ...]:
    return _data(seed)[2:]


def _layers(result: Any) -> list[tuple[Array, Array]]:
    if not isinstance(result, list | tuple) or not result:
        raise Malformed(f"Your function returns {describe(result)}, not a list of layers (W, b).")
    layers: list[tuple[Array, Array]] = []
    width = FEATURES
    for layer in result:
        if not isinstance(layer, list | tuple) or len(layer) != 2:
            raise Malformed("Each item of the list should be a pair (W, b).")
        W, b = map(as_array, layer)
        if W is None or b is None or W.ndim != 2:
            raise Malformed("Each W should be a matrix of numbers, and each b a vector.")
        if W.shape[1] != width and W.shape[0] == width:
            raise Malformed("A W is (inputs, outputs); it should be (outputs, inputs).")
        if W.shape[1] != width or b.shape != W.shape[:1]:
            raise Malformed(
                f"Layer {len(layers) + 1} has {width} inputs, but its W is {W.shape} and its b is "
                f"{b.shape}; they should be (outputs, {width}) and (outputs,)."
            )
        if not (np.isfinite(W).all() and np.isfinite(b).all()):
            raise Malformed("The weights hold NaN or infinity.")
        layers.append((W, b))
        width = len(W)
    if width != CLASSES:
        raise Malformed(f"The last layer has {width} outputs, for {CLASSES} classes.")
    return layers


def on_unseen_signals(result: Any, *args: Any, kept: tuple[Array, Array]) -> Readings:
    active, y = kept
    for W, b in _layers(result):
        scores = np.einsum("bn,mn->bm", active, W) + b
        active = scores.clip(0)
    right = int(np.count_nonzero(np.argmax(scores, axis=1) == y)) / len(y)
    return {
        "accuracy": Reading(right, right),
        "hardly better than guessing (1 is yes)": Reading(right < GUESSING, 0),
    }


def tier(readings: Readings) -> tuple[float, str]:
    right = readings["accuracy"].value
    earned = max((share for least, share in TIERS if right >= least), default=0.0)
    above = [least for least, _ in TIERS if least > right]
    rest = f"The next tier starts at {above[-1]:.0%}." if above else "That is the top tier."
    if not earned:
        rest += " If the training loss is low, do you fold the running statistics that it left?"
    return earned, f"Its accuracy on 1,000 unseen signals is {right:.1%}. {rest}"
