"""How the capstone and the challenge are scored: by their accuracy on unseen signals.

The ten shapes are drawn from the probe's seed, so nothing that was learned or made elsewhere tells
their classes apart. A network that knows the authors' shapes, which it was not shown, is refused.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from autograde.judge import Array, Malformed, Reading, Readings
from autograde.lessons.deep_mlp.networks import Network, narrow_network, plain_network
from autograde.lessons.deep_mlp.signals import CLASSES, made_from, new_shapes

GIVEN, UNSEEN = 4000, 4000
TIERS = [(0.80, 1.0), (0.75, 0.8), (0.60, 0.6), (0.40, 0.3)]  # (accuracy, share of the points)
# One line: how hard the shapes are moves a narrow network by more than a second tier could allow.
NARROW_TIERS = [(0.65, 1.0)]
SECONDS, NARROW_SECONDS = 60, 30  # of CPU
GUESSING = 0.2  # chance is 0.1
# Any network sorts strange shapes a little, and a good one more so. To be refused, it has to be
# right on this share of the authors' signals, and on this part of what it gets on its own.
FAMILIAR, OF_ITS_OWN = 0.5, 0.7
FROM_ELSEWHERE = (
    "Your network can sort the ten shapes of the published MNIST-1D, and none of them is in the "
    "`x` that it was given. So it holds weights or signals from elsewhere, and earns nothing. "
    "Start from random weights inside the function, and train on its arguments `x` and `y` alone. "
    "Shifted or noisy copies of those are fine."
)


@lru_cache(maxsize=4)
def _data(seed: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    return made_from(new_shapes(rng), GIVEN + UNSEEN, rng)


def signals(seed: int) -> Array:
    """4,000 signals of ten new shapes"""
    return _data(seed)[0][:GIVEN]


def labels(seed: int) -> Array:
    """their labels"""
    return _data(seed)[1][:GIVEN]


def unseen(seed: int) -> tuple[Array, ...]:
    return tuple(each[GIVEN:] for each in _data(seed))


@cache
def published() -> tuple[Array, Array]:
    """Signals of the authors' shapes."""
    from autograde.lab import data  # listing the lessons should not load the notebook's tools

    return made_from(data.mnist1d_shapes(), 2000, np.random.default_rng(0))


def _guesses(network: Network, x: Array) -> Array:
    parts = np.array_split(x, 20)  # a very wide layer would not fit in memory with all rows
    return np.concatenate([network(part).argmax(axis=1) for part in parts])


def under_the_best_names(guesses: Array, y: Array) -> float:
    """The accuracy, if the classes that were guessed may be renamed one for one."""
    counts = np.zeros((CLASSES, CLASSES), int)
    np.add.at(counts, (guesses, y), 1)
    best = {frozenset[int](): 0}  # for each set of names that the first rows have taken
    for row in counts.tolist():
        before, best = best, {}
        for taken, right in before.items():
            for name in set(range(CLASSES)) - taken:
                best[taken | {name}] = max(best.get(taken | {name}, 0), right + row[name])
    return max(best.values()) / len(y)


def _readings(network: Network, x: Array, y: Array) -> Readings:
    right = int(np.count_nonzero(_guesses(network, x) == y)) / len(y)
    theirs, their_labels = published()
    known = under_the_best_names(_guesses(network, theirs), their_labels)
    if known >= max(FAMILIAR, OF_ITS_OWN * right):
        raise Malformed(FROM_ELSEWHERE)
    return {
        "accuracy": Reading(right, right),
        "hardly better than guessing (1 is yes)": Reading(right < GUESSING, 0),
    }


def on_unseen_signals(result: Any, *args: Any, kept: tuple[Array, Array]) -> Readings:
    return _readings(plain_network(result), *kept)


def narrow_on_unseen_signals(result: Any, *args: Any, kept: tuple[Array, Array]) -> Readings:
    return _readings(narrow_network(result), *kept)


def _in(tiers: list[tuple[float, float]], advice: str) -> Callable[[Readings], tuple[float, str]]:
    def tier(readings: Readings) -> tuple[float, str]:
        right = readings["accuracy"].value
        earned = max((share for least, share in tiers if right >= least), default=0.0)
        above = [least for least, _ in tiers if least > right]
        rest = f"The next tier starts at {above[-1]:.0%}." if above else "That is the top tier."
        told = f"Its accuracy on {UNSEEN:,} unseen signals is {right:.1%}. {rest}"
        return earned, told if earned else f"{told} {advice}"

    return tier


tier = _in(TIERS, "If the training loss is low, do you fold the running statistics that it left?")
narrow_tier = _in(NARROW_TIERS, "Do you use all the blocks and units that are allowed?")
