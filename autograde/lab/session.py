"""The lesson that this kernel is working on."""

import difflib
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from autograde.judge import catalog
from autograde.judge.key import Key, Sheet
from autograde.judge.marking import Scheme
from autograde.judge.verdict import Verdict, listed


@dataclass
class Session:
    sheet: Sheet
    namespace: dict[str, Any]
    hidden: dict[str, Key] = field(default_factory=dict)
    hints_shown: dict[str, int] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)  # whose each earlier function is
    origins_card: Any = None  # the output that says so
    # The last verdict on each exercise, and the objects that were judged.
    checked: dict[str, tuple[Verdict, list[Any]]] = field(default_factory=dict)

    @property
    def scheme(self) -> Scheme:
        return Scheme(catalog.lesson(self.sheet.lesson), self.sheet, self.hidden)


@dataclass(frozen=True)
class NotAtHand:
    """Takes the place of an earlier function that is in neither a notebook nor the zip."""

    advice: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise NameError(self.advice)


_current: Session | None = None


def begin(lesson: str, namespace: dict[str, Any]) -> None:
    """Start a lesson. Checks look for the answers in `namespace`, the notebook's globals."""
    global _current
    _current = Session(catalog.sheet(lesson), namespace)


def current() -> Session:
    if _current is None:
        raise RuntimeError("Run the notebook's first code cell before this one.")
    return _current


def under_nbgrader() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def on_colab() -> bool:
    return "google.colab" in sys.modules


def name_of(given: Any, names: Iterable[str]) -> str:
    """An exercise's or question's name, from that name or from the function itself."""
    name, names = str(getattr(given, "__name__", given)), list(names)
    if name not in names:
        options = listed(difflib.get_close_matches(name, names) or names)
        raise ValueError(f"This lesson has no `{name}`. It has {options}.")
    return name
