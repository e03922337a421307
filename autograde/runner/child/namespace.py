"""A fresh `__main__` for each exercise, and a student's statements run in it."""

import __future__

import functools
import linecache
import os
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from autograde.judge.calling.inspection import Namespace
from autograde.judge.calling.local import explain
from autograde.judge.calling.subject import Raised
from autograde.runner.child.imports import earlier
from autograde.runner.child.lab import NOTEBOOK

Statements = list[tuple[int, int, str]]  # cell, line, source


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody is there to answer `input()` during grading")


def fresh(names: list[str]) -> Namespace:
    main = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(main)
    namespace.update(NOTEBOOK, np=np, lab=sys.modules.get("autograde.lab"), input=_no_input)
    namespace.update({name: earlier(name) for name in names})
    return namespace


def run(
    statements: Statements, namespace: Namespace, stand_ins: Mapping[str, Any]
) -> Iterator[Raised | None]:
    """Run each statement, and yield what it raised."""
    _register(statements)
    for cell, line, source in statements:
        namespace.update(stand_ins)  # so that a table of functions, or a default, takes them up
        raised = None
        try:
            sys.path_importer_cache.pop(os.getcwd(), None)  # a module may just have been written
            exec(_compiled(cell, line, source), namespace)
        except BaseException as error:
            raised = explain(error, namespace)
        yield raised


@functools.cache
def _compiled(cell: int, line: int, source: str) -> CodeType:
    """Annotations are not evaluated: they may name types that only the student's computer has."""
    flags = __future__.annotations.compiler_flag
    return compile("\n" * (line - 1) + source, f"<cell {cell}>", "exec", flags, dont_inherit=True)


def _register(statements: Statements) -> None:
    cells: dict[str, list[str]] = {}
    for cell, line, source in statements:
        name, own = f"<cell {cell}>", source.rstrip("\n").split("\n")
        lines = cells.setdefault(name, [*linecache.getlines(name)])
        lines += ["\n"] * (line - 1 + len(own) - len(lines))
        lines[line - 1 : line - 1 + len(own)] = [text + "\n" for text in own]
    for name, lines in cells.items():
        linecache.cache[name] = (0, None, lines, name)
