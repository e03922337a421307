import ast
from collections.abc import Iterable

from autograde.lab.source.records import Cell, Problem, Statement


class Program:
    def __init__(self, cells: Iterable[Cell], exercises: Iterable[str]) -> None:
        self.exercises = tuple(exercises)
        self.notes: tuple[str, ...] = ()
        self._all = []
        for number, cell in enumerate(cells, 1):
            try:
                body = ast.parse(cell.source).body if cell.kind == "code" else []
            except SyntaxError:
                continue
            for node in body:
                if isinstance(node, ast.FunctionDef):
                    text = ast.get_source_segment(cell.source, node) or ""
                    self._all.append(Statement(number, node.lineno, text, frozenset([node.name])))

    def needed(self, name: str) -> list[Statement]:
        return list(self._all)

    def code(self, name: str) -> str:
        return "\n\n".join(s.source for s in self._all if name in s.binds)

    def problem(self, name: str) -> Problem | None:
        return None

    def defines(self, name: str) -> bool:
        """Whether the file holds an attempt at `name`: anything but an untouched stub."""
        return "NotImplementedError" not in (self.code(name) or "NotImplementedError")
