"""An order in which the pieces can run, even if the cells were moved about."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import groupby

from autograde.submission.slicer.history import ALWAYS_THERE, STAR, History


class Order:
    """Notebook order, except that a piece waits for a name that is only bound further down."""

    def __init__(self, history: History, indices: Iterable[int]) -> None:
        self.history = history
        self.position: dict[int, int] = {}
        self.uses: dict[int, list[str]] = {}  # the names that a piece needs as it runs
        self.waited: dict[int, str] = {}
        self._latest: dict[str, int] = {}
        self._placed: dict[str, list[int]] = defaultdict(list)  # those that bind or change it
        self._waiting: dict[str, list[int]] = defaultdict(list)
        for _, cell in groupby(sorted(indices), key=lambda index: history.pieces[index].cell):
            self._run(list(cell))
        # Whatever still waits is in a circle, and fails here as it would in the notebook.
        for index in sorted(i for waiting in self._waiting.values() for i in waiting):
            self._place(index, self._uses(index))

    def _run(self, indices: list[int]) -> None:
        queue = deque(indices)
        while queue:
            index = queue.popleft()
            uses = self._uses(index)
            missing = next((name for name in uses if self._is_to_come(name, index)), None)
            if missing and self.history.budget.spend(len(uses)):
                self._waiting[missing].append(index)
                self.waited[index] = missing
                continue
            for name in self._place(index, uses):
                if waiting := self._waiting.pop(name, None):
                    changers = set(self.history.of(name))
                    queue.extend(sorted(waiting, key=lambda i: (i not in changers, i)))

    def _is_to_come(self, name: str, index: int) -> bool:
        if name in self._latest or name in ALWAYS_THERE:
            return False
        history, binders = self.history, self.history.binders.get(name, [])
        if name != STAR and STAR in self._latest and name not in history.exercises:
            return False
        return any(i != index for i in binders[:2]) and bool(history.of(name))

    def _place(self, index: int, uses: list[str]) -> list[str]:
        """Give a piece its place, unless a later one overwrote it while it waited."""
        piece = self.history.pieces[index]
        binds = sorted(piece.scope.now.binds)
        if not binds or any(self._latest.get(n, -1) < index or n in piece.reads for n in binds):
            self.position[index] = len(self.position)
            self.uses[index] = uses
            self._latest.update(dict.fromkeys(binds, index))
            for name in self.history.touched[index]:
                self._placed[name].append(index)
        return binds

    def _uses(self, index: int) -> list[str]:
        """What a piece reads, and what the functions that it may call read."""
        pieces, piece = self.history.pieces, self.history.pieces[index]
        uses = set(piece.reads)
        stack = sorted(uses) if piece.scope.now.calls else []
        seen = set(stack)
        while stack and self.history.budget.left > 0:
            # A function can reach a name by any route: an alias, an argument, a table's entry.
            for earlier in self._placed[stack.pop()]:
                later = pieces[earlier].scope.later
                uses |= later.reads
                linked = later.reads | pieces[earlier].reads
                self.history.budget.spend(len(linked) + 1)
                stack += linked - seen
                seen |= linked
        return self.history.with_star(uses)
