"""How a lesson declares the options of a prediction, and the code that a test is tried on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    word: str  # what the student returns
    text: str  # the outcome that it stands for
    explanation: str  # why it happens, or why one might expect it and it does not
    happens: bool = False


Options = Iterator[Option]


@dataclass(frozen=True)
class Suspects:
    """Implementations of one function. Each docstring is told to a test that misjudges it."""

    right: Sequence[Callable[..., Any]]
    wrong: Sequence[Callable[..., Any]]
