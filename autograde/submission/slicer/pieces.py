"""A piece is one top-level statement of a cell, with all that is known about it."""

import ast
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from autograde.submission.slicer.names import Scope, flow, is_block

# What a notebook's set-up cell defines, and the grader defines in its place.
PROVIDED = frozenset({"np", "lab", "check", "hint", "ready", "solution"})
WRAPPERS = {"partial", "vectorize", "frompyfunc", "cache", "lru_cache", "jit", "njit"}
DATA = ast.Constant | ast.BinOp | ast.UnaryOp | ast.Compare | ast.List | ast.ListComp | ast.Dict


class Fault(NamedTuple):
    offset: int  # lines below the piece's first
    message: str
    is_limit: bool = False  # our limit, not Python's grammar


class Piece(NamedTuple):
    cell: int
    line: int
    source: str
    scope: Scope
    # "def", "stub", "class", "import", "alias" (a = b), "call" (a = b(...)), "data" (a = 1 + b),
    # "value" (a = anything else), "provided" (the grader does it itself), "broken" or "other"
    kind: str
    reads: frozenset[str] = frozenset()  # as it runs
    certain: frozenset[str] = frozenset()  # the names that it always binds
    functions: frozenset[str] = frozenset()
    origin: tuple[str, ...] = ()  # for an alias or a call, b's dotted name in parts
    is_factory: bool = False  # calling it gives a function
    has_return: bool = False
    yields: bool = False  # part of an experiment, so it gives way to the student's definitions
    fault: Fault | None = None

    @property
    def last_line(self) -> int:
        return self.line + self.source.count("\n")

    def binds_data(self, name: str) -> bool:
        """Whether it plainly binds the name to something that cannot be called."""
        if self.kind == "call" and self.origin:
            return self.origin[0] in (name, "np") and self.origin[-1] not in WRAPPERS
        return self.kind == "data" or name in self.scope.now.changes - self.functions


class Text:
    """A cell's source, cut by the byte positions that `ast` reports."""

    def __init__(self, source: str) -> None:
        self.data = source.encode()
        self.lines = self.data.split(b"\n")
        self.starts = [0, 0, *accumulate(len(line) + 1 for line in self.lines)]

    def cut(self, node: ast.stmt) -> tuple[int, str]:
        """A statement's first line number, and its text moved to the margin."""
        first, last = node.lineno, node.end_lineno or node.lineno
        if decorators := getattr(node, "decorator_list", None):
            first = decorators[0].lineno
            while first > 1 and not self.lines[first - 1].lstrip().startswith(b"@"):
                first -= 1
        end = self.starts[last] + (node.end_col_offset or 0)
        if self.data[end : end + 40].lstrip(b" \t").startswith(b"#"):
            end = self.starts[last + 1] - 1
        source = self.data[self.starts[first] + node.col_offset : end].decode()
        if node.col_offset and last > first:
            margin = self.lines[first - 1][: node.col_offset].decode()
            kept = _inside_strings(node)
            lines = enumerate(source.split("\n"), first)
            source = "\n".join(s if n in kept else s.removeprefix(margin) for n, s in lines)
        return first, source


def pieces_of(body: list[ast.stmt], text: Text, guard: str = "") -> Iterator[Piece]:
    for node in body:
        if isinstance(node, ast.If) and (inner := _guard(node.test)):
            yield from pieces_of(node.body, text, max(guard, inner))
        elif isinstance(node, ast.Import) and len(node.names) > 1:
            # One missing package must not take the others on its line with it.
            for alias in node.names:
                single = ast.Import([alias])
                yield _piece(single, node.lineno, ast.unparse(single), guard)
        else:
            yield _piece(node, *text.cut(node), guard)


def _guard(test: ast.expr) -> str:
    match test:
        case ast.Call(ast.Name("ready") | ast.Attribute(ast.Name("lab"), "ready")):
            return "ready"
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return "main"
        case ast.BoolOp(ast.And(), values):
            return "ready" if "ready" in map(_guard, values) else ""
    return ""


def _piece(node: ast.stmt, line: int, source: str, guard: str) -> Piece:
    scope = Scope([node])
    reads, certain = flow([node]) if is_block(node) else (scope.now.reads, scope.now.binds)
    kind, origin = _kind(node)
    is_factory, has_return = ".__call__" in scope.methods, False
    if isinstance(node, ast.FunctionDef):
        values = [n.value for n in ast.walk(node) if isinstance(n, ast.Return) and n.value]
        has_return = bool(values)
        is_factory = any(isinstance(value, ast.Lambda) for value in values) or any(
            isinstance(inner, ast.FunctionDef) and (inner.name,) in map(_dotted, values)
            for inner in node.body
        )
    yields = guard == "ready" or (guard == "main" and kind not in ("def", "class", "import"))
    names = frozenset(reads), frozenset(certain - {"*"}), frozenset(scope.functions)
    return Piece(0, line, source, scope, kind, *names, origin, is_factory, has_return, yields)


def _kind(node: ast.stmt) -> tuple[str, tuple[str, ...]]:
    if _is_provided(node):
        return "provided", ()
    match node:
        case ast.FunctionDef(body=body):
            return "stub" if all(map(_is_filler, body)) else "def", ()
        case ast.ClassDef():
            return "class", ()
        case ast.Import() | ast.ImportFrom():
            return "import", ()
        case ast.Assign([ast.Name(), *_], value) | ast.AnnAssign(
            ast.Name(), _, ast.expr() as value
        ):
            if isinstance(value, ast.Call):
                return "call", _dotted(value.func)
            if isinstance(value, DATA):
                return "data", ()
            return "alias" if _dotted(value) else "value", _dotted(value)
    return "other", ()


def _is_provided(node: ast.stmt) -> bool:
    match node:
        case ast.ImportFrom("autograde" | "autograde.lab", names):
            return all((alias.asname or alias.name) in PROVIDED | {"*"} for alias in names)
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            return module.startswith("google.colab")
        case ast.Assign([target], ast.Call(ast.Attribute(ast.Name("lab"), "earlier"), args)):
            targets = [getattr(name, "id", 0) for name in getattr(target, "elts", [target])]
            return targets == [getattr(arg, "value", None) for arg in args]
    return False


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def _dotted(node: ast.expr) -> tuple[str, ...]:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return (node.id, *reversed(parts)) if isinstance(node, ast.Name) else ()


def _inside_strings(node: ast.stmt) -> set[int]:
    """The lines that begin inside a string, where the indent is data."""
    strings = (n for n in ast.walk(node) if isinstance(n, ast.Constant | ast.JoinedStr))
    return {line for s in strings for line in range(s.lineno + 1, (s.end_lineno or 0) + 1)}
