"""A notebook's function, with the values that it reads as they are at this moment."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np


def frozen(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy that is untouched when later cells reuse a name or change an array.

    The notebook's own names are not swapped for the call, as JupyterLab may make it in another
    thread while a cell is running.
    """
    inner = function.func if isinstance(function, partial) else function
    return _Freezer(getattr(inner, "__globals__", {})).freeze(function)


class _Freezer:
    def __init__(self, live: dict[str, Any]) -> None:
        self.live = live
        self.kept: dict[str, Any] = {n: live[n] for n in ("__builtins__", "__name__") if n in live}
        self.copies: dict[int, Any] = {}

    def freeze(self, value: Any) -> Any:
        if id(value) not in self.copies:
            self.copies[id(value)] = value  # for a list that holds itself
            self.copies[id(value)] = self._copy(value)
        return self.copies[id(value)]

    def _copy(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and value.__globals__ is self.live:
            return self._function(value)
        if isinstance(value, np.ndarray | np.random.Generator | set):
            return copy.deepcopy(value)
        if type(value) in (list, tuple):
            return type(value)(map(self.freeze, value))
        if type(value) is dict:
            return {self.freeze(key): self.freeze(each) for key, each in value.items()}
        if type(value) is partial:
            keywords = self.freeze(value.keywords)
            return partial(self.freeze(value.func), *self.freeze(value.args), **keywords)
        return value

    def _function(self, old: FunctionType) -> FunctionType:
        cells = tuple(CellType() for _ in old.__closure__ or ())
        new = self.copies[id(old)] = FunctionType(old.__code__, self.kept, closure=cells)
        new.__name__ = old.__name__
        for part in ("__defaults__", "__kwdefaults__", "__dict__"):
            setattr(new, part, self.freeze(getattr(old, part)))
        for cell, theirs in zip(cells, old.__closure__ or (), strict=True):
            with suppress(ValueError):  # it is still empty
                cell.cell_contents = self.freeze(theirs.cell_contents)
        for name in self.live.keys() & set(_names(old.__code__)):
            self.kept[name] = self.freeze(self.live[name])
        return new


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
