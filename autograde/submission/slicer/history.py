"""For each global name, the pieces that bind it or change it."""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from autograde.submission.slicer.pieces import PROVIDED, Piece

ALWAYS_THERE = PROVIDED | set(vars(builtins))
STAR = "*"  # stands for whatever star imports bind
MAX_STEPS = 300_000


class Budget:
    """Following calls is the one step that can be quadratic, so it is rationed."""

    def __init__(self) -> None:
        self.left = MAX_STEPS

    def spend(self, steps: int) -> bool:
        self.left -= steps
        return self.left > 0


class History:
    """Pieces are known by their index. `definitions` says which may bind each exercise."""

    def __init__(self, pieces: Sequence[Piece], definitions: Mapping[str, list[Piece]]) -> None:
        self.pieces, self.exercises = pieces, set(definitions)
        self.budget = Budget()
        self.imported = {name for p in pieces if p.kind == "import" for name in p.certain}
        self.binders: dict[str, list[int]] = defaultdict(list)
        self.events: dict[str, list[int]] = defaultdict(list)  # those that bind or change it
        self.touched: list[set[str]] = []  # the same, by piece
        for index, piece in enumerate(pieces):
            self.touched.append(piece.scope.now.changes | piece.scope.now.binds)
            for name in piece.scope.now.binds:
                self.binders[name].append(index)
            for name in self.touched[index]:
                self.events[name].append(index)
        self._chosen = {name: set(map(id, found)) for name, found in definitions.items()}
        self._own: dict[str, list[int]] = {}
        self._called = {name for piece in pieces for name in piece.scope.later.calls}

    def of(self, name: str, in_experiment: bool = False) -> list[int]:
        """The pieces that count for a name. An experiment sees its own bindings too."""
        if in_experiment and name not in self.exercises:
            return self.events.get(name, [])
        if name not in self._own:
            self._own[name] = self._filter(name)
        return self._own[name]

    def _filter(self, name: str) -> list[int]:
        pieces, binders = self.pieces, self.binders.get(name, [])
        if name in self.exercises:
            counted = {i for i in binders if id(pieces[i]) in self._chosen[name]}
        else:
            real = [i for i in binders if pieces[i].kind != "stub"] or binders
            if name in self._called:  # scratch work such as `sum = 0` must not break an answer
                functions = [i for i in real if not pieces[i].binds_data(name)]
                real = functions if functions or name in ALWAYS_THERE else real
            own = [i for i in real if not pieces[i].yields]
            counted = set(own if own or name in PROVIDED else real)
        kept, displaced = [], False
        for index in self.events.get(name, []):
            if index in counted:
                displaced = False
            elif name in pieces[index].scope.now.binds:
                displaced = True
                continue
            elif displaced and (pieces[index].yields or name in self.exercises):
                continue  # it changes the object that took the name, not the student's
            kept.append(index)
        return kept

    def with_star(self, names: Iterable[str]) -> list[str]:
        """These names, and the star imports if one of the names may come from them."""
        found = sorted(names)
        if STAR in self.binders and any(self._may_be_starred(name) for name in found):
            found.append(STAR)
        return found

    def _may_be_starred(self, name: str) -> bool:
        if name in PROVIDED or name in self.exercises:
            return False
        events = self.of(name)
        return not events or name in self.imported or self.pieces[events[-1]].yields
