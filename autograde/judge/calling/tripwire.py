"""Noticing that an answer hands its work to a ready-made or to the reference.

Only a call counts. A notebook may import SciPy, and compare its answers with SciPy's.
"""

import builtins
import importlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograde.judge.calling.inspection import Namespace, is_own, reach
from autograde.judge.calling.subject import Ban

READY_MADE = ("scipy", "sklearn", "torch", "jax", "tensorflow", "keras")
INDIRECT = frozenset({"eval", "exec", "globals"})  # with these, any name can be reached
_ABSENT = object()


class HandedOver(BaseException):
    """Not an `Exception`, so that the answer's own `except` clauses let it through."""


class Tripwire:
    """Takes the place of a banned module or function, and raises when it is called."""

    def __init__(self, name: str, real: Any = _ABSENT, ban: Ban | None = None) -> None:
        self._name, self._real, self._ban = name, real, ban or Ban()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise HandedOver(self._name)

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            return getattr(self._real, attribute)  # such as a version, which does no work
        real = _ABSENT if self._real is _ABSENT else getattr(self._real, attribute, _ABSENT)
        if real is _ABSENT or _banned_origin(real, self._ban):
            return Tripwire(f"{self._name}.{attribute}", real, self._ban)
        return real

    def __instancecheck__(self, instance: Any) -> bool:
        """Asking whether an argument is, say, a tensor hands over no work."""
        return isinstance(self._real, type) and isinstance(instance, self._real)


def _origin(item: Any) -> str:
    """The dotted name under which a module or a callable was defined."""
    if isinstance(item, ModuleType):
        return item.__name__
    if not callable(item):
        return ""
    name = getattr(item, "__name__", type(item).__name__)
    if type(item).__name__ == "fortran":  # how SciPy wraps BLAS and LAPACK
        return f"scipy.{name.split()[-1]}"
    if isinstance(item, np.ufunc):  # these do not know their module
        special = sys.modules.get("scipy.special")
        return f"scipy.special.{name}" if getattr(special, name, None) is item else ""
    return f"{getattr(item, '__module__', '')}.{name}"


def _is_banned(dotted: str, ban: Ban) -> bool:
    root, *rest = dotted.split(".")
    if root == "solutions":
        return not rest or rest[0] not in ("notation", *ban.except_modules)
    return root in READY_MADE


def _banned_origin(item: Any, ban: Ban) -> str | None:
    if isinstance(item, Tripwire):
        return item._name
    origin = _origin(item)
    public = ".".join(part for part in origin.split(".") if not part.startswith("_"))
    return public if _is_banned(origin, ban) else None


@contextmanager
def replaced(target: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """Give names other values for a while."""
    before = {name: target.get(name, _ABSENT) for name in values}
    target.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is _ABSENT:
                target.pop(name, None)
            else:
                target[name] = value


@contextmanager
def wired(namespace: Namespace, name: str, ban: Ban) -> Iterator[None]:
    """While this is open, the named function raises `HandedOver` on calling anything banned."""
    function = namespace[name]
    names, held = reach(function, namespace)
    for item in [function, *held]:  # held by no name, so there is nowhere to put a wire
        if origin := _banned_origin(item, ban):
            raise HandedOver(origin)
    with ExitStack() as stack:
        wiring = _Wiring(stack, ban, namespace)
        wiring.lay(namespace, list(namespace) if INDIRECT.intersection(names) else names)
        wiring.follow([function, *held])
        stack.enter_context(_wired_imports(wiring))
        yield


class _Wiring:
    """Wires in the notebook, and in each module of the student's own that an answer gets to."""

    def __init__(self, stack: ExitStack, ban: Ban, notebook: Namespace) -> None:
        self.ban, self._stack, self._done = ban, stack, {id(notebook)}

    def lay(self, namespace: Namespace, names: list[str]) -> None:
        ban, items = self.ban, {name: namespace[name] for name in names if name in namespace}
        aliases = {id(namespace[banned]): banned for banned in ban.names if banned in namespace}
        wires = {banned: Tripwire(banned) for banned in ban.names if banned in names}
        for name, item in items.items():
            if origin := aliases.get(id(item)) or _banned_origin(item, ban):
                wires[name] = Tripwire(origin, item, ban)
        self._stack.enter_context(replaced(namespace, wires))
        self.follow(items.values())

    def follow(self, items: Iterable[Any]) -> None:
        for item in items:
            if isinstance(item, ModuleType | FunctionType):
                home = vars(item) if isinstance(item, ModuleType) else item.__globals__
                if id(home) not in self._done and is_own(home):
                    self._done.add(id(home))
                    self.lay(home, [name for name in home if not name.startswith("__")])


@contextmanager
def _wired_imports(wiring: _Wiring) -> Iterator[None]:
    """Imports inside the answer get a wire too, whether or not the library is installed."""
    real_import, real_import_module = builtins.__import__, importlib.import_module

    def guarded(name: str, bound: str, real: Callable[[], Any]) -> Any:
        asker = sys._getframe(2)
        if not is_own(asker.f_globals):
            return real()
        # A module that is being loaded outlasts this call, so it gets its wires afterwards.
        is_loading = asker.f_code.co_name == "<module>" and "__file__" in asker.f_globals
        if _is_banned(name, wiring.ban) and not is_loading:
            return Tripwire(bound, sys.modules.get(bound, _ABSENT), wiring.ban)
        wiring.follow([module := real()])
        return module

    def guarded_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        bound = name if fromlist else name.partition(".")[0]
        return guarded(name, bound, lambda: real_import(name, globals, locals, fromlist, level))

    def guarded_import_module(name: str, package: str | None = None) -> Any:
        return guarded(name, name, lambda: real_import_module(name, package))

    with (
        replaced(vars(builtins), {"__import__": guarded_import}),
        replaced(vars(importlib), {"import_module": guarded_import_module}),
    ):
        yield
