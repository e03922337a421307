"""What a lesson's student notebook holds, for recognising what students make of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograde.submission.cells import Cell
from autograde.submission.read.files import notebook_cells
from autograde.submission.read.scripts import SUPPORT

TELLING = 12  # a shorter line, such as `$$` or `plt.show()`, could be anyone's
TITLE = re.compile(
    r"^\*\*Question \d+ \([\d.]+ points?\)\.\*\* *"
)  # which a course's policy changes
SIGNATURE = re.compile(r"^[ \t]*def[ \t]+(\w+)[ \t]*(?:\(([^()]{0,600})\))?", re.M)


@dataclass(frozen=True)
class Prompt:
    id: str
    number: int
    prompt: tuple[str, ...]  # its plain lines, without the title
    cell: str  # the id of the answer's cell


@dataclass(frozen=True)
class Master:
    lesson: str
    exercises: tuple[str, ...]
    parameters: dict[str, tuple[str, ...]]
    questions: tuple[Prompt, ...]
    cells: tuple[Cell, ...]
    given: frozenset[str]  # the source of each cell that students do not fill in, or start from
    lines: frozenset[str]  # the telling lines of those cells
    openings: frozenset[str]  # the first line of each
    labels: dict[str, int]  # each cell's id and grade_id, and its index
    key: str = ""  # which of a lesson's notebooks it is, to whoever made it
    built: str = ""  # the stamp in its metadata

    @classmethod
    def of(
        cls, lesson: str, notebook: dict[str, Any], written: Mapping[str, str], key: str = ""
    ) -> "Master":
        """From a student notebook as plain JSON. `written` has the question of each answer cell."""
        cells = notebook_cells(notebook)
        parameters: dict[str, tuple[str, ...]] = {}
        questions: list[Prompt] = []
        given, starters = [], list[str]()
        for index, (cell, raw) in enumerate(zip(cells, notebook["cells"], strict=True)):
            if not raw.get("metadata", {}).get("nbgrader", {}).get("solution"):
                given += [] if cell.source.startswith(SUPPORT) else [cell.source]
            elif cell.kind == "code":
                parameters[cell.labels[0]] = signatures(cell.source).get(cell.labels[0], ())
                starters += [cell.source] * ("NotImplementedError" not in cell.source)
            else:
                id, prompt = cell.labels[0], plain_lines(TITLE.sub("", cells[index - 1].source))
                questions.append(Prompt(written[id], len(questions) + 1, tuple(prompt), id))
        texts = [lines for source in given if (lines := plain_lines(source))]
        return cls(
            lesson,
            tuple(parameters),
            parameters,
            tuple(questions),
            tuple(cells),
            frozenset(given + starters),
            frozenset(line for lines in texts for line in lines if len(line) >= TELLING),
            frozenset(lines[0] for lines in texts),
            {label: index for index, cell in enumerate(cells) for label in cell.labels},
            key,
            notebook.get("metadata", {}).get("autograde", {}).get("built", ""),
        )

    def place_of(self, cell: Cell) -> int | None:
        """The index of the lesson's cell that this one's metadata says it is."""
        return next((self.labels[label] for label in cell.labels if label in self.labels), None)


def plain(line: str) -> str:
    """A line without the spaces and comment marks that editors and exports add."""
    return line.lstrip("# \t").rstrip()


def plain_lines(source: str) -> list[str]:
    return [text for line in source.split("\n") if (text := plain(line))]


def signatures(source: str) -> dict[str, tuple[str, ...]]:
    """Each function's parameter names, read loosely so that a syntax error hides nothing."""
    return {
        name: tuple(re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\[.*?\]+", "", parameters)))
        for name, parameters in SIGNATURE.findall(source)
    }
