"""Modules as student code finds them: given references, an inert `lab`, and placeholders."""

import base64
import functools
import importlib
import marshal
import math
import sys
from collections.abc import Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograde.judge.tripwire import READY_MADE, Tripwire

REAL = ("scipy", "sklearn")  # the other ready-mades take seconds and gigabytes to import
INERT = ("autograde.lab", "autograde.lessons")
CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf, "nan": math.nan, "newaxis": None}

_given: dict[str, str] = {}


class Inert:
    """Does nothing, whatever is asked of it, and is false."""

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __bool__(self) -> bool:
        return False

    def __iter__(self) -> Iterator[Any]:
        return iter(())


def ready(*args: Any, **kwargs: Any) -> bool:
    return False


def earlier(*names: str) -> Any:
    found = tuple(map(_reference, names))
    return found[0] if len(found) == 1 else found


@functools.cache
def _reference(name: str) -> Any:
    for module in _given:
        if name in (defined := vars(importlib.import_module(module))):
            return defined[name]
    return Tripwire(f"solutions.{name}")


NOTEBOOK = {"check": Inert(), "hint": Inert(), "solution": Inert(), "ready": ready}


class _Quiet(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(Inert(), name)


class _Placeholder(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] in REAL:
            return type(name, (), {})  # they ask whether an array is, say, a `torch.Tensor`
        if self.__name__ == "solutions":
            return importlib.import_module(f"solutions.{name}")
        return CONSTANTS[name] if name in CONSTANTS else Tripwire(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return Tripwire(self.__name__)()


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        root = name.partition(".")[0]
        if root in REAL:
            ours = isinstance(sys.modules.get(root), _Placeholder) or not PathFinder.find_spec(root)
        else:
            ours = root == "solutions" or root in READY_MADE or _is_inert(name)
        return ModuleSpec(name, self, is_package=True) if ours else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        if spec.name in _given:
            return ModuleType(spec.name)
        return _Quiet(spec.name) if _is_inert(spec.name) else _Placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if code := _given.get(module.__name__):
            exec(marshal.loads(base64.b64decode(code)), vars(module))
        elif module.__name__ == "autograde.lab":
            vars(module).update(NOTEBOOK, earlier=earlier, __all__=[*NOTEBOOK, "earlier"])


def _is_inert(name: str) -> bool:
    return ".".join(name.split(".")[:2]) in INERT


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    for name in (*INERT, "solutions"):
        importlib.import_module(name)


def give(modules: dict[str, str]) -> None:
    """Make compiled references importable."""
    _reference.cache_clear()
    _given.update({f"solutions.{name}": code for name, code in modules.items()})
    for name in _given:
        importlib.import_module(name)
