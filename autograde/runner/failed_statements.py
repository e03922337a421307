"""The statements of a submission that failed, and what that means for its exercises."""

import re
from collections.abc import Collection
from dataclasses import replace

from autograde.judge.calling.subject import Raised
from autograde.submission.cells import Statement

MOST_NOTES = 10
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")

Failures = dict[Statement, Raised]


class Dropped:
    """Remembers the statements that ended their process, so that each is paid for once.

    Such a one gets another chance with stand-ins for functions that it can call. One that only
    raised is run every time, since what it did before that counts, as in a notebook.
    """

    def __init__(self) -> None:
        self._failures: dict[Statement, dict[frozenset[str], Raised]] = {}

    def add(
        self, statement: Statement, why: Raised, needed: list[Statement], stand_ins: Collection[str]
    ) -> None:
        self._failures.setdefault(statement, {})[_helped(statement, needed, stand_ins)] = why

    def among(self, needed: list[Statement], stand_ins: Collection[str]) -> Failures:
        known = (statement for statement in needed if statement in self._failures)
        found = {s: self._failures[s].get(_helped(s, needed, stand_ins)) for s in known}
        return {statement: why for statement, why in found.items() if why}


def notes_on(failures: Failures) -> list[str]:
    notes = [
        f"Line {statement.line} of cell {statement.cell} was passed over. {_cause(why)}"
        for statement, why in failures.items()
    ]
    if (more := len(notes) - MOST_NOTES) > 1:
        return [*notes[:MOST_NOTES], f"{more} more statements were passed over."]
    return notes


def _helped(
    statement: Statement, needed: list[Statement], stand_ins: Collection[str]
) -> frozenset[str]:
    """The stand-ins that a statement names, itself or through the definitions that it names."""
    if not stand_ins:
        return frozenset()
    words = set(re.findall(r"\w+", statement.source))
    rest = set(needed)
    while reached := {other for other in rest if other.binds & words}:
        rest -= reached
        words.update(*(re.findall(r"\w+", other.source) for other in reached))
    return frozenset(words.intersection(stand_ins))


def _cause(why: Raised) -> str:
    if why.cause == "handed-over":
        return f"It calls {why.text}, which is not available during grading."
    return f"It raised {why.text[:300]}" if why.cause == "exception" else why.text


def failure_of(name: str, failures: Failures) -> tuple[Statement, Raised] | None:
    """The last statement that should have given `name` a value, and why it did not."""
    return next(((s, why) for s, why in reversed(failures.items()) if name in s.binds), None)


def traced(raised: Raised, failures: Failures) -> Raised:
    """A `NameError` for want of a dropped statement, retold with that statement's own failure."""
    undefined = _UNDEFINED.match(raised.text) if raised.cause == "exception" else None
    if not undefined or not (found := failure_of(undefined[1], failures)):
        return raised
    statement, why = found
    if why.cause == "handed-over":
        return why
    if why.cause == "exception":
        text = f"{undefined[0]}, because cell {statement.cell} failed with {why.text}"
        return replace(raised, text=text[:2000])
    text = f"`{undefined[1]}` never got its value. {why.text}"
    return replace(raised, cause=why.cause, text=text[:2000])
