"""For each global name, the pieces that bind it or change it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from autograde.lab.source.names import Effects, mutates
from autograde.lab.source.pieces import PROVIDED, Piece

STAR = "*"  # stands for whatever star imports bind
MAX_STEPS = 300_000


class History:
    """Pieces are known by their index. `definitions` says which may bind each exercise."""

    def __init__(self, pieces: Sequence[Piece], definitions: Mapping[str, list[Piece]]) -> None:
        self.pieces, self.exercises = pieces, set(definitions)
        # Following calls from function to function is the one step that can be quadratic.
        self.steps_left = MAX_STEPS
        self._chosen = {name: set(map(id, found)) for name, found in definitions.items()}
        self.binders: dict[str, list[int]] = defaultdict(list)
        self._bodies: dict[str, list[Effects]] = defaultdict(list)
        for index, piece in enumerate(pieces):
            for name in piece.scope.now.binds:
                self.binders[name].append(index)
            for name in (piece.scope.now.binds - self.exercises) | piece.scope.methods:
                if piece.scope.later.reads or piece.scope.later.binds:
                    self._bodies[name].append(piece.scope.later)
        self._mutators = {s for p in pieces for s in p.scope.mutators if s[0] not in definitions}
        self.imported = {name for p in pieces if p.kind == "import" for name in p.certain}
        self._modules = self.imported | PROVIDED
        self.events: dict[str, list[int]] = defaultdict(list)
        self.touched: list[set[str]] = []  # the same, by piece
        self._record()
        self._own: dict[str, list[int]] = {}

    def spend(self, steps: int) -> bool:
        self.steps_left -= steps
        return self.steps_left > 0

    def _record(self) -> None:
        aliases: dict[str, str] = {}
        for index, piece in enumerate(self.pieces):
            changed = self._changed(piece.scope.now)
            changed |= {aliases[name] for name in changed if name in aliases}
            self.touched.append(changed | piece.scope.now.binds)
            for name in self.touched[index]:
                self.events[name].append(index)
            for name in piece.certain - changed:
                aliases.pop(name, None)
            for name, viewed in piece.scope.aliases.items():
                if viewed not in self._modules:
                    aliases[name] = aliases.get(viewed, viewed)

    def _changed(self, now: Effects) -> set[str]:
        """What a piece changes, itself or through the student's helpers.

        A call of an exercise is a trial of it, and does not count even if it changes a global.
        """
        changed: set[str] = set()
        called: set[str] = set()
        stack = [now]
        while stack:
            effects = stack.pop()
            changed |= effects.changes if effects is now else effects.changes | effects.binds
            for slot, name in effects.passes:
                if (mutates(slot) or slot in self._mutators) and name not in self._modules:
                    changed.add(name)
            for name in effects.calls - called:
                called.add(name)
                if name in self._bodies and self.steps_left > 0:
                    stack += self._bodies[name]
                    self.spend(sum(len(body.reads) + 1 for body in self._bodies[name]))
        return changed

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
