"""A learner may use one of the course's names for something else, as in `accuracy = 0.9`.

Code that means the course's object by that name has it for as long as it runs. Then the learner's
value is put back, so neither loses. The grader, too, marks the function and not the number.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograde.lab.session import Session
from autograde.submission.slicer import parse

TOOLS = ("lab", "figures", "check", "hint", "ready", "solution")
ABSENT = object()


class Loan:
    def __init__(self, namespace: dict[str, Any], lent: dict[str, Any]) -> None:
        self.namespace, self.lent = namespace, lent
        self.theirs = {name: namespace.get(name, ABSENT) for name in lent}
        namespace.update(lent)

    def end(self) -> None:
        """A name that was bound anew meanwhile keeps its new value."""
        for name, value in self.theirs.items():
            if value is not ABSENT and self.namespace.get(name) is self.lent[name]:
                self.namespace[name] = value


LOANS: list[Loan] = []  # to the cells that are running; one cell can run another


def remember(session: Session, source: str) -> None:
    """The function that each exercise's name last held, and each earlier function's.

    If the cell that was just run defined one and then overwrote it, an older one will not do.
    """
    defined = {name for piece in parse(source) for name in piece.functions}
    for name in [*session.sheet.keys, *session.taken]:
        if callable(value := session.namespace.get(name)):
            session.meant[name] = value
        elif name not in session.namespace or name in defined:
            session.meant.pop(name, None)


def displaced(session: Session) -> dict[str, Any]:
    """What the course means by each name that now holds something else."""

    def is_displaced(name: str, meant: Any) -> bool:
        if name in TOOLS:
            return session.namespace.get(name) is not meant
        return name in session.namespace and not callable(session.namespace[name])

    return {name: meant for name, meant in session.meant.items() if is_displaced(name, meant)}


def wanted(session: Session, source: str) -> dict[str, Any]:
    """Those of the displaced that a learner's cell uses in a way that only ours allows."""

    def is_wanted(name: str, ours: Any) -> bool:
        theirs = session.namespace.get(name)
        if callable(ours):
            return not callable(theirs) and bool(re.search(rf"(?<![\w.]){name}\(", source))
        used = re.findall(rf"(?<![\w.]){name}\.(\w+)", source)
        return any(hasattr(ours, each) and not hasattr(theirs, each) for each in used)

    if "lab.begin(" in source:
        return {}  # the set-up cell takes its names back for good
    return {name: ours for name, ours in displaced(session).items() if is_wanted(name, ours)}


@contextmanager
def answers_in_place(session: Session) -> Iterator[None]:
    """Each exercise's name holds its function, and a helper named `check` is the learner's."""
    functions = {name: each for name, each in displaced(session).items() if name not in TOOLS}
    theirs = {
        name: value
        for loan in LOANS
        for name, value in loan.theirs.items()
        if name in TOOLS and value is not ABSENT
    }
    loan = Loan(session.namespace, functions | theirs)
    try:
        yield
    finally:
        loan.end()
