"""How a lesson declares wrong answers, and right ones that look unusual."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]
ONE_TRUTH = "truth value of an array"  # what `if` or `max` raises on an array, for `raises`


@dataclass(frozen=True)
class Answer:
    """A way of writing an exercise that someone might hand in."""

    exercise: str
    id: str
    function: Function


@dataclass(frozen=True)
class Mistake(Answer):
    explanation: str
    raises: str | None


def mistake(
    of: Function, id: str | None = None, raises: str | None = None
) -> Callable[[Function], Mistake]:
    """Declare a wrong implementation of `of`. Its docstring is what the student is told.

    Its id is the function's name with hyphens. A mistake that only ever raises needs `raises`,
    a regular expression for "Type: message", since an exception alone identifies nothing.
    """

    def declare(function: Function) -> Mistake:
        explanation = " ".join((inspect.getdoc(function) or "").split())
        return Mistake(of.__name__, id or _slug(function), function, explanation, raises)

    return declare


def accepted(of: Function) -> Callable[[Function], Answer]:
    """Declare a right implementation of `of`, which the checks must give full marks."""
    return lambda function: Answer(of.__name__, _slug(function), function)


def _slug(function: Function) -> str:
    return function.__name__.replace("_", "-")
