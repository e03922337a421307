"""The inputs on which an answer is tried."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ORDINARY, EDGE, EXTREME = range(3)


@dataclass(frozen=True)
class Seed:
    """An argument that the answer receives as a fresh `numpy.random.Generator`."""

    value: int


@dataclass(frozen=True)
class Made:
    """An argument too large to store: the judge calls `maker(*args)` for it."""

    maker: Callable[..., Any]
    args: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Probe:
    """One call. `kind` describes the input without giving its values, which may be hidden."""

    kind: str
    args: tuple[Any, ...]
    level: int = ORDINARY
    kept: Any = None  # goes to the exercise's `measure`, never to the answer

    def arguments(self) -> tuple[Any, ...]:
        return tuple(made(arg) for arg in self.args)


Probes = Iterator[Probe]


def made(value: Any) -> Any:
    return value.maker(*value.args) if isinstance(value, Made) else value


def probe(kind: str, *args: Any, kept: Any = None) -> Probe:
    """An ordinary input: an output that is wrong here earns nothing."""
    return Probe(kind, args, ORDINARY, kept)


def edge(kind: str, *args: Any) -> Probe:
    """Ties, zeros, integers, a single row: an output that is wrong only here keeps half."""
    return Probe(kind, args, EDGE)


def extreme(kind: str, *args: Any) -> Probe:
    """An input that breaks floating point, not mathematics: three quarters are kept."""
    return Probe(kind, args, EXTREME)


class Draw:
    """Ordinary values within bounded ranges, short enough to read and to work with by hand."""

    def __init__(self, rng: np.random.Generator, references: Mapping[str, Any]) -> None:
        self.rng = rng
        self.references = references  # for an argument that another exercise has to compute

    def positive(self, *shape: int, low: float = 0.3, high: float = 2.5) -> Array:
        """Values in [low, high] with two decimals, all different if the range has room."""
        steps = np.arange(round(100 * low), round(100 * high) + 1)
        return self.rng.choice(steps, shape, replace=bool(np.prod(shape) > len(steps))) / 100

    def values(self, *shape: int, low: float = 0.3, high: float = 2.5) -> Array:
        """As `positive`, with half of the entries negated. None is near 0, where kinks are."""
        sizes = self.positive(*shape, low=low, high=high)
        signs = self.rng.permutation(np.resize([-1, 1], sizes.size))
        return sizes * signs.reshape(shape)

    def whole(self, *shape: int, low: int = -3, high: int = 3) -> Array:
        """Whole numbers other than 0, for work on paper. All differ if the range has room."""
        steps = np.array([number for number in range(low, high + 1) if number])
        return self.rng.choice(steps, shape, replace=bool(np.prod(shape) > len(steps)))

    def number(self, low: float, high: float) -> float:
        return float(self.positive(1, low=low, high=high)[0])

    def labels(self, count: int, classes: int) -> Array:
        """Integer labels in which every class appears, if there are enough of them."""
        return self.rng.permutation(np.resize(self.rng.permutation(classes), count))

    def seed(self) -> Seed:
        return Seed(int(self.rng.integers(2**32)))
