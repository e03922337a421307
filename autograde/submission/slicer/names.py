"""Which global names a statement reads, binds and changes, by Python's rules of scope."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_IN_PLACE = "append extend insert pop remove clear add discard update setdefault sort reverse fill"
MUTATORS = frozenset(_IN_PLACE.split())  # methods. What is changed in other ways needs a replay.


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)

    def absorb(self, other: "Effects", local: set[str]) -> None:
        """Add what an inner scope does to names that are not its own."""
        self.reads |= other.reads - local
        self.binds |= other.binds - local
        self.changes |= other.changes - local
        self.calls |= other.calls - local


class Scope:
    """What some code does as it runs (`now`), and when its functions are called (`later`)."""

    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.now, self.later = Effects(), Effects()
        self.declared: set[str] = set()  # by `global`
        self.functions: set[str] = set()  # bound by `def`, or to a lambda
        self.imports: set[str] = set()  # packages, at any depth
        # A stack, because a long sum nests deeper than Python lets a visitor recurse.
        self._stack = list(nodes)
        while self._stack:
            self._visit(self._stack.pop())

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Store):
                self.now.reads.add(node.id)
            if not isinstance(node.ctx, ast.Load):
                self.now.binds.add(node.id)
        elif isinstance(node, Function):
            self._function(node)
        elif isinstance(node, ast.ClassDef):
            self._class(node)
        elif isinstance(node, Comprehension):
            self._comprehension(node)
        elif isinstance(node, ast.AnnAssign) and node.value is None:
            self._stack.append(node.annotation)
        elif not isinstance(node, ast.Constant):
            self._record(node)
            self._stack.extend(ast.iter_child_nodes(node))

    def _record(self, node: ast.AST) -> None:
        match node:
            case ast.Call(callee):
                self._call(callee)
            case ast.Attribute(ctx=ast.Load()) | ast.Subscript(ctx=ast.Load()):
                pass
            case ast.Attribute() | ast.Subscript():
                self.now.changes.update(root(node))
            case ast.AugAssign(target=ast.Name(name)):
                self.now.reads.add(name)
                self.now.changes.add(name)
            case ast.Assign([ast.Name(name)], ast.Lambda()):
                self.functions.add(name)
            case ast.AnnAssign(ast.Name(name), _, ast.Lambda()):
                self.functions.add(name)
            case ast.Import(names):
                self.imports.update(alias.name.partition(".")[0] for alias in names)
            case ast.ImportFrom(module):
                self.imports.add((module or "").partition(".")[0])
            case ast.alias(name=name, asname=asname):
                self.now.binds.add(asname or name.partition(".")[0])
            case ast.Global(names):
                self.declared.update(names)
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                self.now.binds.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self.now.binds.add(name)

    def _call(self, callee: ast.expr) -> None:
        self.now.calls.add(callee.id if isinstance(callee, ast.Name) else "")
        if isinstance(callee, ast.Attribute) and callee.attr in MUTATORS:
            self.now.changes.update(set(root(callee.value)) - {"np"})

    def _decorate(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        self.now.binds.add(node.name)
        self._stack.extend(node.decorator_list)
        for decorator in node.decorator_list:
            self._call(decorator)

    def _function(self, node: Function) -> None:
        spec = node.args
        every = [*spec.posonlyargs, *spec.args, *spec.kwonlyargs, spec.vararg, spec.kwarg]
        parameters = [parameter for parameter in every if parameter]
        annotations = [p.annotation for p in parameters] + [getattr(node, "returns", None)]
        self._stack.extend(filter(None, [*spec.defaults, *spec.kw_defaults, *annotations]))
        inner = Scope([node.body] if isinstance(node, ast.Lambda) else node.body)
        local = (inner.now.binds | {parameter.arg for parameter in parameters}) - inner.declared
        self.later.absorb(inner.now, local)
        self.later.absorb(inner.later, local)
        self.imports |= inner.imports
        if not isinstance(node, ast.Lambda):
            self._decorate(node)
            self.functions.add(node.name)

    def _class(self, node: ast.ClassDef) -> None:
        self._decorate(node)
        self._stack.extend([*node.bases, *node.keywords])
        inner = Scope(node.body)
        self.now.absorb(inner.now, inner.now.binds - inner.declared)
        self.now.reads |= flow(node.body)[0]  # `eps = eps` in a class reads the global
        self.later.absorb(inner.later, set())
        self.imports |= inner.imports

    def _comprehension(self, node: Comprehension) -> None:
        first, *others = node.generators
        self._stack.append(first.iter)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        inner = Scope([*results, *first.ifs, *others])
        local = Scope(generator.target for generator in node.generators).now.binds
        self.now.absorb(inner.now, local)
        self.later.absorb(inner.later, local)


def root(node: ast.AST) -> list[str]:
    """["a"] for a, a.b[0] or a.get(0); nothing for an expression that does not start at a name."""
    while True:
        match node:
            case ast.Attribute(value) | ast.Subscript(value):
                node = value
            case ast.Call(ast.Attribute(value, "get" | "setdefault")):
                node = value
            case _:
                return [node.id] if isinstance(node, ast.Name) else []


def flow(body: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that a block may read before it binds them, and those that it always binds."""
    reads: set[str] = set()
    bound: set[str] = set()
    for node in body:
        node_reads, node_binds = _flow(node)
        reads |= node_reads - bound
        bound |= node_binds
    return reads, bound


def is_block(node: ast.AST) -> bool:
    return (hasattr(node, "body") or hasattr(node, "cases")) and not isinstance(
        node, Function | ast.ClassDef
    )


def _flow(node: ast.AST) -> tuple[set[str], set[str]]:
    if not is_block(node):
        now = Scope([node]).now
        return now.reads, now.binds
    parts = ast.stmt | ast.ExceptHandler | ast.match_case
    head = Scope(child for child in ast.iter_child_nodes(node) if not isinstance(child, parts)).now
    blocks = [flow(getattr(node, name, [])) for name in ("body", "orelse", "finalbody")]
    blocks += map(_flow, getattr(node, "handlers", []) + getattr(node, "cases", []))
    own = head.binds | {getattr(node, "name", "")}
    reads = head.reads.union(*(block_reads - own for block_reads, _ in blocks))
    if isinstance(node, ast.With):
        return reads, head.binds | blocks[0][1]
    return reads, blocks[0][1] & blocks[1][1] if isinstance(node, ast.If) else set()
