"""Which of the statements that bind an exercise's name are the student's answer to it."""

from collections.abc import Collection, Sequence

from autograde.submission.cells import Cell
from autograde.submission.slicer.pieces import WRAPPERS, Piece
from autograde.submission.slicer.prose import answer_in_prose


class Answers:
    """For each exercise, the pieces that may define it, and the attempt that cannot be parsed."""

    def __init__(
        self,
        pieces: list[Piece],
        cells: Sequence[Cell],
        exercises: Sequence[str],
        given: Collection[str],
    ) -> None:
        self.notes: list[str] = []
        self.pieces = pieces
        self._callables = {name for piece in pieces for name in piece.functions}
        self._factories = {name for p in pieces if p.is_factory for name in p.certain}
        self._owners = {name for p in pieces if p.kind in ("import", "class") for name in p.certain}
        recovered = self._recover(cells, exercises, given)
        self.definitions: dict[str, list[Piece]] = {}
        self.broken: dict[str, Piece] = {}
        for name, mentions in self._mentions(exercises).items():
            from_text = [p for p in mentions if p.cell == recovered.get(name)]
            self._settle(
                name, from_text or [p for p in mentions if cells[p.cell - 1].kind == "code"]
            )

    def _mentions(self, exercises: Sequence[str]) -> dict[str, list[Piece]]:
        found: dict[str, list[Piece]] = {name: [] for name in exercises}
        for piece in self.pieces:
            for name in piece.functions if piece.fault else piece.scope.now.binds:
                if name in found:
                    found[name].append(piece)
        return found

    def _recover(
        self, cells: Sequence[Cell], exercises: Sequence[str], given: Collection[str]
    ) -> dict[str, int]:
        """Add the text cells that hold the only answer to an exercise, and say which they are."""
        recovered: dict[str, int] = {}
        for name, mentions in self._mentions(exercises).items():
            if any(self._is_answer(piece, name) for piece in mentions):
                continue
            if found := answer_in_prose(cells, name, given):
                if found[0].cell not in recovered.values():
                    self.pieces = sorted(self.pieces + found, key=lambda piece: piece.cell)
                number = recovered[name] = found[0].cell
                self.notes.append(
                    f"The answer to {name} is in text cell {number}; it was read as code."
                )
        return recovered

    def _is_answer(self, piece: Piece, name: str) -> bool:
        """Whether it binds the name to a function, and not, say, `accuracy = accuracy(x, y)`."""
        if name in piece.functions:
            return piece.kind != "stub"
        if not piece.origin:
            return piece.kind == "class"
        first, last = piece.origin[0], piece.origin[-1]
        if piece.kind == "call":
            return last in WRAPPERS or last in self._factories
        if len(piece.origin) == 1:
            return first in self._callables or first in self._owners
        return first == "np" or first in self._owners

    def _settle(self, name: str, mentions: list[Piece]) -> None:
        attempts = [piece for piece in mentions if self._is_answer(piece, name)]
        working = [piece for piece in attempts if not piece.fault]
        working = [piece for piece in working if not piece.yields] or working
        stubs = [piece for piece in mentions if piece.kind == "stub"]
        if all(name in piece.reads for piece in working) and (
            stubs or len(working) < len(attempts)
        ):
            # A wrapper around a stub, or around nothing, is not an answer.
            attempts, working = [p for p in attempts if p.fault], []
        if not working and attempts:
            self.broken[name] = attempts[-1]
            self.definitions[name] = []
            return
        if not working:
            kinds = ("import",) if stubs else ("import", "alias", "call", "value", "other")
            working = [p for p in mentions if p.kind in kinds and not p.yields]
        self.definitions[name] = working or stubs[-1:]
        if working:
            self._explain(name, working, mentions)

    def _explain(self, name: str, working: list[Piece], mentions: list[Piece]) -> None:
        winner, chosen = working[-1], set(map(id, working))
        used = f"the definition in cell {winner.cell} was marked"
        others = [p for p in mentions if id(p) not in chosen]
        later = [p for p in others if (p.cell, p.line) > (winner.cell, winner.line)]
        if len(working) > 1 and name not in winner.reads:
            self.notes.append(f"{name} is defined {len(working)} times; {used}, as the last.")
        if stubs := [piece for piece in others if piece.kind == "stub"]:
            self.notes.append(f"Cell {stubs[-1].cell} still holds the stub of {name}; {used}.")
        if broken := [piece for piece in later if piece.fault]:
            cell = broken[-1].cell
            self.notes.append(f"The later {name} in cell {cell} cannot be run; {used}.")
        if reused := [p for p in later if p.kind not in ("stub", "broken") and not p.yields]:
            cell = reused[-1].cell
            self.notes.append(f"Cell {cell} uses the name {name} for something else; {used}.")
