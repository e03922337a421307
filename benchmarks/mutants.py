"""Mechanical changes to a function: operators, axes, constants, dropped terms, exchanged names."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
}
PAIRS = [
    ("sum", "mean"),
    ("max", "min"),
    ("maximum", "minimum"),
    ("argmax", "argmin"),
    ("var", "std"),
    ("zeros", "ones"),
    ("exp", "expm1"),
    ("log", "log1p"),
]
SIBLINGS = dict(PAIRS) | {b: a for a, b in PAIRS}
DROPPABLE = ("np.sqrt", "np.abs", "np.exp", "np.log", "reversed")


def _changed(node: Any, **fields: Any) -> Any:
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (_changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield _changed(node, left=right, right=left)
        case ast.Compare(ops=[comparison]):
            others = OPERATORS.get(type(comparison), [])
            yield from (_changed(node, ops=[other()]) for other in others)
        case ast.UnaryOp(ast.USub(), operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Attribute(attr=name) if name in SIBLINGS:
            yield _changed(node, attr=SIBLINGS[name])
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + step) for step in (1, -1))
        case ast.Call(function, args, keywords):
            for keyword in keywords:
                yield _changed(node, keywords=[k for k in keywords if k is not keyword])
            for i in range(len(args) - 1):
                yield _changed(node, args=[*args[:i], args[i + 1], args[i], *args[i + 2 :]])
            if args and (isinstance(function, ast.Name) or ast.unparse(function) in DROPPABLE):
                yield args[0]
        case ast.Assign() | ast.Expr():
            yield ast.Pass()


def _variants(node: Any) -> Iterator[Any]:
    """Copies of a tree, each with one change."""
    yield from _replacements(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield from (_changed(node, **{field: other}) for other in _variants(value))
        elif isinstance(value, list):
            for i, item in enumerate(value):
                for other in _variants(item) if isinstance(item, ast.AST) else ():
                    yield _changed(node, **{field: [*value[:i], other, *value[i + 1 :]]})


def mutants(source: str) -> dict[str, str]:
    """For the source of one function with a docstring: {a mutant's changed line: its source}."""
    (function,) = ast.parse(source).body
    assert isinstance(function, ast.FunctionDef)
    del function.body[0]
    lines, found = ast.unparse(function).splitlines(), {}
    for variant in _variants(function):
        changed = ast.unparse(variant)
        pairs = zip(lines, changed.splitlines(), strict=True)
        for old, new in [(old.strip(), new.strip()) for old, new in pairs if old != new]:
            found[f"without {old}" if new == "pass" else new] = changed
    return found
