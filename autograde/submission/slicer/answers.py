"""Which of the statements that bind an exercise's name are the student's answer to it."""

from collections.abc import Collection, Sequence

from autograde.submission.cells import Cell
from autograde.submission.slicer.pieces import Piece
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
        self.choices: dict[str, list[str]] = {name: [] for name in exercises}  # notes on each
        # The code that an exercise starts from is its stub.
        self.pieces = [
            p._replace(kind="stub")
            if p.yields and not p.guard and p.functions & {*exercises}
            else p
            for p in pieces
        ]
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
            if any(_is_answer(piece, name) for piece in mentions):
                continue
            if found := answer_in_prose(cells, name, given):
                if found[0].cell not in recovered.values():
                    self.pieces = sorted(self.pieces + found, key=lambda piece: piece.cell)
                number = recovered[name] = found[0].cell
                self.notes.append(
                    f"The answer to {name} is in text cell {number}; it was read as code."
                )
        return recovered

    def _settle(self, name: str, mentions: list[Piece]) -> None:
        attempts = [piece for piece in mentions if _is_answer(piece, name)]
        working = [piece for piece in attempts if not piece.fault]
        working = [piece for piece in working if not piece.yields] or working
        if not working and attempts:
            self.broken[name] = attempts[-1]
            self.definitions[name] = []
            return
        # `accuracy = accuracy(x, y)` is no answer, and nor is a wrapper around a stub.
        others = (p for p in mentions if p.kind in ("import", "value", "class", "other"))
        working = working or [p for p in others if not p.yields and name not in p.reads]
        self.definitions[name] = working or [p for p in mentions if p.kind == "stub"][-1:]
        if working:
            self._explain(name, working, mentions)

    def _explain(self, name: str, working: list[Piece], mentions: list[Piece]) -> None:
        winner, chosen = working[-1], set(map(id, working))
        notes = self.choices[name]
        used = f"the definition in cell {winner.cell} was marked"
        others = [p for p in mentions if id(p) not in chosen]
        later = [p for p in others if (p.cell, p.line) > (winner.cell, winner.line)]
        if len(working) > 1 and name not in winner.reads:
            notes.append(f"{name} is defined {len(working)} times; {used}, as the last.")
        if stubs := [piece for piece in others if piece.kind == "stub"]:
            notes.append(f"Cell {stubs[-1].cell} still holds the stub of {name}; {used}.")
        if broken := [piece for piece in later if piece.fault]:
            cell = broken[-1].cell
            notes.append(f"The later {name} in cell {cell} cannot be run; {used}.")
        if reused := [p for p in later if p.kind not in ("stub", "broken") and not p.yields]:
            cell = reused[-1].cell
            notes.append(f"Cell {cell} uses the name {name} for something else; {used}.")


def _is_answer(piece: Piece, name: str) -> bool:
    return name in piece.functions and piece.kind != "stub"
