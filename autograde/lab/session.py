"""The lesson that this kernel is working on."""

import difflib
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograde.judge.answer_key import Key, Sheet
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.marking import Scheme
from autograde.judge.scoring.verdict import Verdict, listed
from autograde.lab.snapshot import Snapshot
from autograde.submission.slicer import Program

SET_UP_FIRST = (
    "The set-up cell has not been run since the kernel started. Run the cells above this one, "
    "from the top of the notebook, and then this one again."
)


class Misuse(ValueError):
    """Something that the learner can put right. Its text says how."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of our frames


@dataclass(frozen=True)
class Earlier:
    """A function of an earlier lesson, and a few words on whose it is."""

    function: Any
    origin: str
    sound: bool = True  # or else it is missing, or does not pass, and `origin` says what to do


@dataclass
class Session:
    sheet: Sheet
    namespace: dict[str, Any]
    hidden: dict[str, Key] = field(default_factory=dict)
    folder: Path = field(default_factory=Path.cwd)  # the notebook's, wherever the kernel goes later
    hints_shown: dict[str, int] = field(default_factory=dict)
    meant: dict[str, Any] = field(default_factory=dict)  # what the course's cells mean by a name
    programs: dict[str, dict[Path, Program]] = field(default_factory=dict)  # saved, by lesson
    earlier: dict[str, Earlier] = field(default_factory=dict)  # all that were looked for
    taken: dict[str, Earlier] = field(default_factory=dict)  # those that the set-up cell asked for
    origins_card: Any = None  # the output that lists them
    # The last verdict on each exercise, and the state of what was judged.
    checked: dict[str, tuple[Verdict, Snapshot]] = field(default_factory=dict)

    @property
    def scheme(self) -> Scheme:
        return Scheme(INSTALLED.lesson(self.sheet.lesson), self.sheet, self.hidden)

    def lacking(self, names: Iterable[str], namespace: dict[str, Any]) -> list[str]:
        """Which of these are earlier functions that are not sound, and were not written anew."""
        unsound = {name: found.function for name, found in self.earlier.items() if not found.sound}
        return [name for name in names if name in unsound and namespace.get(name) is unsound[name]]


_current: Session | None = None


def start(lesson: str, namespace: dict[str, Any]) -> Session:
    global _current
    _current = Session(INSTALLED.sheet(lesson), namespace)
    return _current


def begun() -> Session | None:
    return _current


def current() -> Session:
    if _current is None:
        raise Misuse(SET_UP_FIRST)
    return _current


def under_nbgrader() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def hidden_file(name: str) -> Path | None:
    """nbgrader runs a notebook somewhere inside the course folder, whose `hidden` this is in."""
    paths = (folder / "hidden" / name for folder in Path.cwd().parents)
    return next(filter(os.path.isfile, paths), None)


def on_colab() -> bool:
    return "google.colab" in sys.modules


def name_of(given: Any, names: Iterable[str]) -> str:
    """An exercise's or question's name, from that name or from the function itself."""
    name, names = str(getattr(given, "__name__", given)), list(names)
    if name not in names:
        options = listed(difflib.get_close_matches(name, names) or names)
        raise Misuse(f"This lesson has no `{name[:60]}`. It has {options}.")
    return name
