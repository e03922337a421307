"""How a lesson declares a small case that is worked on paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograde.judge.authoring.probe import Array


@dataclass(frozen=True)
class Slip:
    """What a step comes to if a known mistake is made in it, and what the student is then told."""

    id: str
    value: Any
    explanation: str


@dataclass(frozen=True)
class Step:
    name: str
    value: Array
    what: str
    slips: Sequence[Slip]


class Paper:
    """Collects the steps. `carry` says which value each one hands on to the later ones."""

    def __init__(self, carry: Callable[[Step], Array] = lambda step: step.value) -> None:
        self.steps: list[Step] = []
        self._carry = carry

    def step(self, name: str, value: Any, what: str, *slips: Slip) -> Array:
        """A value for the student to enter. Go on from what this returns, which may be theirs."""
        self.steps.append(Step(name, np.asarray(value, float), what, slips))
        return self._carry(self.steps[-1])
