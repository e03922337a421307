"""The training runs of lesson 10: a sound one, and ways of spoiling it.

Nothing here earns a mark. The checks hand an answer only the health reports of other runs.
"""

from dataclasses import dataclass

import numpy as np

from autograde.judge.authoring.probe import Array

SAMPLES, FEATURES, UNITS, CLASSES = 600, 60, 24, 5
RATE = 0.3

# How far a drawn run's setting is off: a factor, or for the biases their distance from zero.
FAULTS = {
    "large inputs": (800.0, 1500.0),
    "large weights": (9.0, 14.0),
    "small weights": (0.07, 0.12),
    "large biases": (10.0, 12.0),
    "low rate": (0.001, 0.003),
    "high rate": (80.0, 160.0),
}
SETTINGS = ("inputs", "weights", "biases", "rate")  # a cause's last word is one of these


@dataclass(frozen=True, repr=False)
class Run:
    """All that training starts from. `params` is laid out for dense links with tanh between."""

    x: Array
    y: Array
    params: list[tuple[Array, ...]]
    lr: float

    def scaled(
        self, inputs: float = 1, weights: float = 1, biases: float = 1, rate: float = 1
    ) -> "Run":
        """A copy with each setting multiplied by its factor. The output layer stays as it is."""
        hidden = [(weights * p[0], biases * p[1]) if p else () for p in self.params[:-1]]
        return Run(inputs * self.x, self.y, [*hidden, self.params[-1]], rate * self.lr)


def sound(rng: np.random.Generator, depth: int = 4) -> Run:
    """Five clusters on a circle in two features. All other features are noise."""
    y = np.arange(SAMPLES) % CLASSES
    angles = 2 * np.pi * y / CLASSES
    x = rng.standard_normal((SAMPLES, FEATURES))
    x[:, :2] = 0.2 * x[:, :2] + 1.4 * np.column_stack([np.cos(angles), np.sin(angles)])

    def layer(inputs: int, outputs: int, gain: float = 1) -> tuple[Array, ...]:
        return gain * inputs**-0.5 * rng.standard_normal((outputs, inputs)), np.zeros(outputs)

    params: list[tuple[Array, ...]] = []
    for inputs in [FEATURES] + [UNITS] * (depth - 1):
        params += [layer(inputs, UNITS), ()]
    return Run(x, y, [*params, layer(UNITS, CLASSES, gain=0.1)], RATE)


def spoiled(run: Run, cause: str, amount: float, layer: int) -> Run:
    """The run with one fault. Large biases go into this hidden layer, counted from 0."""
    if cause != "large biases":
        return run.scaled(**{cause.split()[-1]: amount})
    params = list(run.params)
    params[2 * layer] = (params[2 * layer][0], np.resize([amount, -amount], UNITS))
    return Run(run.x, run.y, params, run.lr)


def drawn(rng: np.random.Generator, cause: str, depth: int, layer: int) -> Run:
    run = sound(rng, depth)
    return run if cause == "sound" else spoiled(run, cause, rng.uniform(*FAULTS[cause]), layer)


def six(rng: np.random.Generator) -> dict[str, Run]:
    """A run for each fault, in an order that `rng` decides."""
    causes = [list(FAULTS)[i] for i in np.argsort(rng.random(len(FAULTS)))]
    return {name: drawn(rng, cause, 4, 1) for name, cause in zip("ABCDEF", causes, strict=True)}
