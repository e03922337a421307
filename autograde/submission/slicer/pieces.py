"""A piece is one top-level statement of a cell, with all that is known about it."""

import ast
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from autograde.submission.slicer.names import Scope, flow, is_block

# What a notebook's set-up cell defines, and the grader defines in its place.
PROVIDED = frozenset({"np", "lab", "check", "hint", "ready", "solution"})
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
    # "def", "stub", "class", "import", "data" (a = 1 + b), "value" (a = anything else),
    # "provided" (the grader does it itself), "broken" or "other"
    kind: str
    reads: frozenset[str] = frozenset()  # as it runs
    certain: frozenset[str] = frozenset()  # the names that it always binds
    functions: frozenset[str] = frozenset()
    has_return: bool = False
    yields: bool = False  # part of an experiment, so it gives way to the student's definitions
    guard: str = ""  # "ready" or "main", if it stands under such an `if`
    fault: Fault | None = None

    @property
    def last_line(self) -> int:
        return self.line + self.source.count("\n")

    @property
    def words(self) -> set[str]:
        """The global names that it reads, now or when its functions are called."""
        return self.scope.now.reads | self.scope.later.reads

    @property
    def imports(self) -> set[str]:
        return self.scope.imports

    def binds_data(self, name: str) -> bool:
        """Whether it seems to bind the name to something that cannot be called."""
        if self.kind == "value":
            return bool({name, "np"} & self.reads) and name not in self.functions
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
    kind = _kind(node)
    has_return = isinstance(node, ast.FunctionDef) and any(
        isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node)
    )
    yields = guard == "ready" or (guard == "main" and kind not in ("def", "class", "import"))
    names = frozenset(reads), frozenset(certain - {"*"}), frozenset(scope.functions)
    return Piece(0, line, source, scope, kind, *names, has_return, yields, guard)


def _kind(node: ast.stmt) -> str:
    if _is_provided(node):
        return "provided"
    match node:
        case ast.FunctionDef(body=body):
            return "stub" if all(map(_is_filler, body)) else "def"
        case ast.ClassDef():
            return "class"
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return "data" if isinstance(value, DATA) else "value"
    return "other"


def _is_provided(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lab"), "begin"))):
            return True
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


def _inside_strings(node: ast.stmt) -> set[int]:
    """The lines that begin inside a string, where the indent is data."""
    strings = (n for n in ast.walk(node) if isinstance(n, ast.Constant | ast.JoinedStr))
    return {line for s in strings for line in range(s.lineno + 1, (s.end_lineno or 0) + 1)}
