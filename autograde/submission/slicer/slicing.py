"""The backward slice: the pieces that a name's final value depends on."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator

from autograde.submission.slicer.history import STAR, History
from autograde.submission.slicer.ordering import Order
from autograde.submission.slicer.pieces import Piece


class Slicer:
    def __init__(self, history: History) -> None:
        self.history, self.pieces = history, history.pieces
        self._futures = [
            index
            for index, piece in enumerate(self.pieces)
            if piece.kind == "import" and piece.source.startswith("from __future__")
        ]
        self.order = Order(history, self._related())
        self._timelines: dict[tuple[str, bool], list[tuple[int, int]]] = {}

    def _related(self) -> set[int]:
        """All that could matter in any order. Usually it is a few pieces, so the rest is cheap."""
        found: set[int] = set()
        seen = {(name, False) for name in self.history.exercises}
        stack = list(seen)
        while stack:
            for index in self.history.of(*stack.pop()):
                if index not in found:
                    found.add(index)
                    piece = self.pieces[index]
                    names = self.history.with_star(piece.reads) + self._later(piece)
                    wanted = {(n, view) for n in names for view in (False, piece.yields)} - seen
                    seen |= wanted
                    stack += wanted
        return found

    def _later(self, piece: Piece) -> list[str]:
        """The names that a piece's functions read when they are called."""
        return self.history.with_star(piece.scope.later.reads)

    def slice(self, name: str, without: Collection[str] = ()) -> list[Piece]:
        """The pieces to run so that `name` can be called, leaving out the names in `without`."""
        end = len(self.pieces)
        needed: set[int] = set()
        final: dict[str, list[int]] = {}
        walked: set[tuple[str, bool, int]] = set()
        stack = [(name, end, False)]
        while stack:
            wanted, at, in_experiment = stack.pop()
            if wanted in without or (at == end and wanted in final):
                continue
            if at == end:
                final[wanted] = list(self._reaching(wanted, end, False))
            for index in self._reaching(wanted, at, in_experiment):
                if (wanted, in_experiment, index) in walked:
                    break
                walked.add((wanted, in_experiment, index))
                if index not in needed:
                    needed.add(index)
                    piece, position = self.pieces[index], self.order.position[index]
                    stack += [(used, position, piece.yields) for used in self.order.uses[index]]
                    stack += [(used, end, False) for used in self._later(piece)]
        ordered = self._in_order(needed)
        ordered += self._in_order(self._overwritten(ordered, final))
        indices = self._futures[:1] + ordered if ordered else []
        return [self.pieces[i] for i in indices if self.pieces[i].kind != "provided"]

    def _reaching(self, name: str, at: int, in_experiment: bool) -> Iterator[int]:
        """The pieces before a position that shape a name's value there, latest first."""
        key, position = (name, in_experiment), self.order.position
        if key not in self._timelines:
            events = self.history.of(*key)
            self._timelines[key] = sorted((position[i], i) for i in events if i in position)
        timeline = self._timelines[key]
        for place in reversed(range(bisect_left(timeline, (at, 0)))):
            index = timeline[place][1]
            yield index
            if name in self.pieces[index].certain and name not in self.pieces[index].reads:
                return

    def _in_order(self, indices: Iterable[int]) -> list[int]:
        return sorted(indices, key=self.order.position.__getitem__)

    def _overwritten(self, ordered: list[int], final: dict[str, list[int]]) -> set[int]:
        """The definitions to run again, because a piece needed for another name rebinds theirs."""
        last = {name: index for index in ordered for name in self.pieces[index].scope.now.binds}
        again: set[int] = set()
        for name, indices in final.items():
            if not indices or name not in last:
                continue
            starred = name in self.history.exercises and STAR in last
            position = self.order.position
            if last[name] not in indices or (
                starred and position[last[STAR]] > position[last[name]]
            ):
                again.update(indices)
        return again
