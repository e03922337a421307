"""Which cell gave each name its value, and which edits never reached the kernel."""

import builtins
import re
import time
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from typing import Any

from autograde.judge.calling.inspection import reach
from autograde.lab.session import current
from autograde.submission.cells import Document
from autograde.submission.read.lines import clean
from autograde.submission.slicer import Piece, parse

# What a statement that cannot be parsed sets out to define, as in `EPS = 1e-` or `df f(x):`.
MEANT = re.compile(r"(\w+) *=(?!=)|(?:\w+ +)?(\w+) *\(.*\) *:|class +(\w+)")
STOPPED = (
    "A cell that defines `{name}` stopped with {error} before that took effect, so the kernel does "
    "not have that version. Mend the cell, or go back to the one that you mean, and run it."
)
REMOVED = (
    "The cell that defined `{name}` no longer does, and the kernel still holds the old one. "
    "Define it again, or run the cell where it now is, or restart the kernel."
)


@dataclass(frozen=True)
class Binding:
    cell: str  # as it was typed
    cell_id: str | None  # where the front end sends one
    statement: str  # empty where the cell's text does not show it, as with `import *`
    when: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Run:
    """One run of a cell."""

    cell: str
    cell_id: str | None = None
    changed: Set[str] = frozenset()  # the names that it gave another object
    kept: Set[str] = frozenset()  # those that still stand for what they did, whatever it says
    error: str = ""  # the kind that stopped it
    line: int = 0  # at which that was, or 0 if none of it was run


@dataclass(frozen=True)
class Stale:
    """Why a name's value is not what the notebook shows."""

    text: str
    cell_id: str | None


class Executed:
    def __init__(self) -> None:
        self.bindings: dict[str, list[Binding]] = {}  # the last of each cell, and the newest last
        self.stale: dict[str, Stale] = {}

    def note(self, run: Run, namespace: dict[str, Any]) -> None:
        cell_id, pieces = run.cell_id, parse(clean(run.cell))
        done, undone = dict.fromkeys(run.changed, ""), dict[str, str]()
        for piece in pieces:
            is_done = not run.error or piece.last_line < run.line
            for name in _binds(piece):
                if name in run.changed or (is_done and name in piece.certain and not piece.yields):
                    done[name] = piece.source
                elif not is_done and _is_a_version(piece, name, namespace):
                    undone[name] = piece.source
        for name, statement in undone.items():  # the kernel may have this very code already
            if (last := self.last(name)) and last.statement == statement:
                done.setdefault(name, statement)
        self.stale = {n: s for n, s in self.stale.items() if not cell_id or s.cell_id != cell_id}
        for name in done.keys() - run.kept:
            others = [b for b in self.bindings.get(name, []) if cell_id and b.cell_id != cell_id]
            self.bindings[name] = [*others, Binding(run.cell, cell_id, done[name])]
            self.stale.pop(name, None)
        lost = self._lost(cell_id, {name for piece in pieces for name in _binds(piece)} | {*done})
        for name in undone.keys() - done.keys() | lost & namespace.keys():
            text = (STOPPED if run.error else REMOVED).format(name=name, error=run.error)
            self.stale[name] = Stale(text, cell_id)

    def _lost(self, cell_id: str | None, written: set[str]) -> set[str]:
        """What this cell once defined and does not now, unless another cell says the same."""
        lost = set()
        for name, (*others, last) in self.bindings.items():
            if cell_id and last.cell_id == cell_id and last.statement and name not in written:
                if twin := next((b for b in others if b.statement == last.statement), None):
                    self.bindings[name] = [*(b for b in others if b is not twin), twin]
                else:
                    lost.add(name)
        return lost

    def last(self, name: str) -> Binding | None:
        return self.bindings[name][-1] if name in self.bindings else None

    def behind(self, name: str, namespace: dict[str, Any]) -> dict[str, Binding]:
        return {n: last for n in _reached(name, namespace) if (last := self.last(n))}

    def doubts(self, name: str, namespace: dict[str, Any]) -> list[str]:
        """Sentences on why this answer, as the kernel has it, is not the one in the notebook."""
        reached = _reached(name, namespace)
        return list(dict.fromkeys(self.stale[n].text for n in reached if n in self.stale))

    def absent(self, name: str, namespace: dict[str, Any], document: Document) -> list[Binding]:
        """The statements behind this answer that a saved notebook does not hold."""
        held = _statements(cell.source for cell in document.cells if cell.kind == "code")
        behind = self.behind(name, namespace).values()
        return [each for each in behind if each.statement and each.statement not in held]

    def held_by(self, document: Document) -> int:
        """How many of the statements that are in force here a saved notebook holds."""
        held = _statements(cell.source for cell in document.cells if cell.kind == "code")
        return len(held & {bindings[-1].statement for bindings in self.bindings.values()})


EXECUTED = Executed()  # it outlasts a session, since the set-up cell may be run again


def cells_behind(name: str) -> list[str]:
    """The executed cells, as typed, that last bound this name and each global that it reaches."""
    behind = EXECUTED.behind(name, current().namespace).values()
    return list(dict.fromkeys(binding.cell for binding in behind))


def _reached(name: str, namespace: dict[str, Any]) -> list[str]:
    return [name, *reach(namespace.get(name), namespace)[0]]


def _binds(piece: Piece) -> set[str]:
    meant = MEANT.match(piece.source.lstrip()) if piece.fault else None
    return {
        *piece.scope.now.binds,
        *piece.functions,
        *filter(None, meant.groups() if meant else ()),
    }


def _is_a_version(piece: Piece, name: str, namespace: dict[str, Any]) -> bool:
    """Scratch work such as `accuracy = np.mean(hits)` is no new version of a function."""
    if piece.yields:
        return False
    if not callable(namespace.get(name, vars(builtins).get(name))) or name in piece.functions:
        return True
    return piece.kind in ("class", "import") or bool(
        piece.fault and "=" not in piece.source[: len(name) + 2]
    )


def _statements(cells: Iterable[str]) -> set[str]:
    return {piece.source for cell in cells for piece in parse(cell)}
