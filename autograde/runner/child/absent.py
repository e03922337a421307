"""Packages that student code asks for and the grader lacks.

They are noted and, on a later try, pretended. A pretence can wrap a function or a loop, as a
compiler or a progress bar does, and computes nothing, so whatever passes with it is the student's.
"""

import sys
from collections.abc import Iterable, Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FrameType, FunctionType, ModuleType
from typing import Any

from autograde.judge.calling.inspection import is_own

_MACHINERY = ("importlib", "_frozen_importlib", "autograde.")


class Pretence:
    def __init__(self, items: Iterable[Any] = ()) -> None:
        self.__items = items

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        match args:
            case [FunctionType() | type() as decorated, *_]:
                return decorated
            case [int(), *_] if all(isinstance(arg, int) for arg in args):
                return Pretence(range(*args))
            case [Iterable() as items, *_]:
                return Pretence(items)
        return Pretence()

    def __getattr__(self, name: str) -> "Pretence":
        if name.startswith("__"):
            raise AttributeError(name)
        return Pretence()

    def __getitem__(self, key: Any) -> "Pretence":
        return Pretence()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.__items)

    def __enter__(self) -> "Pretence":
        return self

    def __exit__(self, *error: object) -> None: ...

    def __instancecheck__(self, instance: object) -> bool:
        return False


class _Pretended(ModuleType):
    def __getattr__(self, name: str) -> Pretence:
        return getattr(Pretence(), name)


class Absent(MetaPathFinder, Loader):
    """The last of the finders, so it is asked only for what no other has."""

    def __init__(self) -> None:
        self.missed: set[str] = set()
        self.pretends = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if parent := name.rpartition(".")[0]:
            ours = isinstance(sys.modules.get(parent), _Pretended)
        elif ours := _asked_by_student():
            self.missed.add(name)
        return ModuleSpec(name, self, is_package=True) if ours and self.pretends else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Pretended(spec.name)

    def exec_module(self, module: ModuleType) -> None: ...


def _asked_by_student() -> bool:
    """A library that tries for an optional package must hear the truth."""
    frame: FrameType | None = sys._getframe()
    while frame and str(frame.f_globals.get("__name__")).startswith(_MACHINERY):
        frame = frame.f_back
    return frame is not None and is_own(frame.f_globals)


ABSENT = Absent()
