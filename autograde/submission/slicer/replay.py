"""The other way to run a notebook: the student's own statements, all of them, in order.

A slice follows names, so it misses whatever is done by another route, and it knows only the end of
the notebook. A replay is slow, so it is offered only where it could come to something else.
"""

import re
import sys
from collections.abc import Collection, Iterator, Sequence

from autograde.submission.slicer.pieces import Piece

CHECK = re.compile(r"""(?<![\w.])(?:lab\.)?check\(\s*["']?(\w+)["']?\s*\)""")
MOST_CHECKS = 3  # of one exercise: its first, and its last ones
# Through these, a statement can reach a name that it does not spell.
INDIRECT = {"exec", "eval", "globals", "locals", "vars", "setattr", "builtins", "sys", "__main__"}
FILES = re.compile(r"\b(open|load|loadtxt|genfromtxt|fromfile|read_\w+|import_module|__import__)\(")
WELL_KNOWN = {"numpy", *sys.stdlib_module_names}


class Replay:
    def __init__(
        self, pieces: Sequence[Piece], slices: dict[str, list[Piece]], given: Collection[str]
    ) -> None:
        self._slices, self._every = slices, pieces
        self._places = {id(piece): place for place, piece in enumerate(pieces)}
        # A cell of the lesson that a student has added to is still mostly the lesson's.
        text = "\n".join(["", *given, ""])
        theirs = (p for p in pieces if not p.yields or p.guard == "main")
        self._own = {id(p) for p in theirs if p.functions or f"\n{p.source}\n" not in text}
        self.pieces = self._to_run({id(piece) for found in slices.values() for piece in found})
        self._is_indirect = any(INDIRECT & p.words for p in self.pieces if id(p) in self._own)

    def _to_run(self, sliced: set[int]) -> list[Piece]:
        """Of the lesson's own code, only what the student's builds on, and no experiment."""
        runnable = [p for p in self._every if p.kind not in ("provided", "broken")]
        wanted = {name for p in runnable if id(p) in self._own for name in p.scope.later.reads}
        kept = []
        for piece in reversed(runnable):
            is_used = piece.guard != "ready" and wanted & piece.scope.now.binds
            if is_used or id(piece) in self._own or id(piece) in sliced:
                kept.append(piece)
                wanted |= piece.words
        return kept[::-1]

    def moments(self, name: str) -> Iterator[tuple[int, list[Piece]]]:
        """How many of `pieces` to run before judging, and which of those bear on the answer."""
        sliced = self._slices[name]
        seen = [_identities(sliced)]
        for end in [*self._checks(name), len(self._every)]:
            before = [piece for piece in self.pieces if self._places[id(piece)] < end]
            bearing, is_complete = self._bearing(name, sliced, before)
            key = _identities(bearing) if is_complete else {len(before)}
            if key not in seen:
                seen.append(key)
                yield len(before), bearing

    def _checks(self, name: str) -> list[int]:
        """Where it is checked or, in a file without checks, where it is first written."""
        every = list(enumerate(self._every))
        places = [n for n, p in every if "check" in p.reads | p.words and name in _checked(p)]
        written = [p.cell for _, p in every if name in p.functions and p.kind != "stub"]
        if not places and written:
            return [n for n, piece in every if piece.cell > written[0]][:1]
        return [place + 1 for place in places[:1] + places[1:][1 - MOST_CHECKS :]]

    def _bearing(
        self, name: str, sliced: list[Piece], before: list[Piece]
    ) -> tuple[list[Piece], bool]:
        """The pieces that name something of the answer's, and whether no other can matter."""
        used = {name}.union(*(piece.words for piece in sliced))
        objects = {n for piece in sliced if not _is_inert(piece) for n in piece.scope.now.binds}
        kept = set(map(id, sliced))
        left = [piece for piece in before if id(piece) in self._own and id(piece) not in kept]
        settled: set[str] = set()  # further down, by the slice, so that an earlier value is moot
        bearing, is_complete = [], True
        for piece in reversed(before):
            scope = piece.scope
            if id(piece) in kept:
                bearing.append(piece)
                settled |= piece.certain - piece.reads
            elif piece.kind == "stub" or id(piece) not in self._own:
                continue
            elif objects & piece.words or used & (scope.later.binds | scope.later.changes):
                bearing.append(piece)
                is_complete = False
            elif (used | {"*"}) & scope.now.binds - settled and _identities([piece]):
                bearing.append(piece)
                is_complete = is_complete and piece.kind == "def" and piece.words <= used
        outside = any(FILES.search(p.source) or not p.imports <= WELL_KNOWN for p in sliced)
        if left and (self._is_indirect or outside):
            bearing += [p for p in left if INDIRECT & p.words or FILES.search(p.source)]
            is_complete = False
        unique = {id(piece): piece for piece in bearing}.values()
        return sorted(unique, key=lambda piece: self._places[id(piece)]), is_complete


def _checked(piece: Piece) -> list[str]:
    return CHECK.findall(piece.source) if piece.kind != "def" else []


def _is_inert(piece: Piece) -> bool:
    """Whether it binds a plain function or a standard module, which a use leaves as it is."""
    if piece.kind == "import":
        return piece.imports <= WELL_KNOWN
    return piece.kind in ("def", "stub") and not piece.source.startswith("@")


def _identities(pieces: list[Piece]) -> set[int]:
    """NumPy is always there, however often it is imported."""
    return {id(piece) for piece in pieces if not piece.source.startswith("import numpy as np")}
