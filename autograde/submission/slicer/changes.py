"""Which names each piece changes in place: itself, through a helper or through an alias."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from autograde.submission.slicer.names import IN_PLACE, Effects, Slot
from autograde.submission.slicer.pieces import PROVIDED, Piece

MAX_STEPS = 300_000
MUTATING_METHODS = """append appendleft extend insert pop popitem remove clear add discard update
    setdefault sort reverse fill put resize setflags register __setitem__"""
MUTATORS: set[Slot] = {
    *(("." + name, 0) for name in MUTATING_METHODS.split()),
    *(("." + name, 1) for name in ("fill_diagonal", "copyto", "put", "putmask", "shuffle", "at")),
    IN_PLACE,
}


def mutates(slot: Slot) -> bool:
    """Whether Python's or NumPy's function of this name changes this argument."""
    return slot in MUTATORS or slot[1] == "out"


class Budget:
    """Following calls and aliases is the one step that can be quadratic, so it is rationed."""

    def __init__(self) -> None:
        self.left = MAX_STEPS

    def spend(self, steps: int) -> bool:
        self.left -= steps
        return self.left > 0


class Changes:
    """A call of an exercise is a trial of it, and is not counted even if it changes a global."""

    def __init__(self, pieces: Sequence[Piece], exercises: Collection[str], budget: Budget) -> None:
        self._pieces, self._budget = pieces, budget
        self._modules = PROVIDED.union(*(p.certain for p in pieces if p.kind == "import"))
        self._mutators = _own_mutators(pieces, exercises)
        self._bodies: dict[str, list[Effects]] = defaultdict(list)
        for piece in pieces:
            body = Effects(calls=set(piece.reads)) if piece.kind == "alias" else piece.scope.later
            if body.reads or body.binds or body.calls:
                for name in piece.scope.now.binds.difference(exercises) | piece.scope.methods:
                    self._bodies[name].append(body)

    def __iter__(self) -> Iterator[set[str]]:
        sharing: dict[str, set[str]] = {}  # the names that are views of one object
        for piece in self._pieces:
            changed = self._changed(piece.scope.now)
            for name in piece.certain - changed:
                sharing.pop(name, set()).discard(name)
            for name in changed & sharing.keys():
                if self._budget.spend(len(sharing[name])):
                    changed |= sharing[name]
            for name, viewed in piece.scope.aliases.items():
                if viewed not in self._modules:
                    sharing[name] = sharing.setdefault(viewed, {viewed})
                    sharing[name].add(name)
            yield changed

    def _changed(self, now: Effects) -> set[str]:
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
                if name in self._bodies and self._budget.left > 0:
                    stack += self._bodies[name]
                    self._budget.spend(sum(len(body.reads) + 1 for body in self._bodies[name]))
        return changed


def _own_mutators(pieces: Sequence[Piece], exercises: Collection[str]) -> set[Slot]:
    """The arguments that the student's helpers change, or pass on to be changed."""
    callers: dict[Slot, list[Slot]] = defaultdict(list)
    for piece in pieces:
        for parameter, slot in piece.scope.forwards:
            if parameter[0] not in exercises:
                callers[slot].append(parameter)
    stack, found = list(filter(mutates, callers)), set()
    while stack:
        parameters = callers.pop(stack.pop(), [])
        found.update(parameters)
        stack += parameters
    return found
