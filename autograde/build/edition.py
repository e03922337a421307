"""An edition: a lesson's notebook and the manifest of its items, as plain data.

A course keeps the editions that it released, and makes its notebooks from those alone.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from autograde.build.code import STUB
from autograde.submission.given import cell_id
from autograde.submission.handed_out import Master

Json = dict[str, Any]
Kind = Literal["function", "numbers", "prediction", "repair", "test", "written"]
Form = Literal["student", "solved", "source"]  # the last is nbgrader's
Points = Mapping[str, float]  # by item; one that is absent is not marked

UNANSWERED = "YOUR ANSWER HERE"
HIDDEN_TESTS = "### BEGIN HIDDEN TESTS\nlab.use_hidden_probes()\n### END HIDDEN TESTS\n"


@dataclass(frozen=True)
class Text:
    """A cell that students read or run."""

    id: str
    type: Literal["markdown", "code"]
    source: str
    locked: bool = False


@dataclass(frozen=True)
class Item:
    id: str
    kind: Kind
    points: float  # by default, and what a rubric counts to
    cells: tuple[str, str]  # a stub and its check, or a prompt and its answer
    prompt: str  # a function's signature and docstring, or a question
    answer: str  # a function's body, or a model answer
    tag: str = ""
    hints: tuple[str, ...] = ()
    rubric: str = ""
    revision: str = ""  # of its checks, when the edition was made
    starter: str = ""  # the body that students are given, if not the two placeholder lines
    optional: bool = False

    @property
    def blank(self) -> str:
        return f"{self.prompt}\n{self.starter or STUB}"

    @property
    def answer_cell(self) -> str:
        return self.cells[self.kind == "written"]

    @property
    def mark_cell(self) -> str:
        return self.cells[1]


@dataclass(frozen=True)
class Edition:
    lesson: str
    parts: tuple[Text | Item, ...]
    earlier: dict[str, str]  # the functions that it takes from earlier lessons, and from which
    figures: str  # the module of that name, since its cells call what a later one may lack
    above_checks: str = ""  # what each check cell begins with

    @cached_property
    def items(self) -> dict[str, Item]:
        return {part.id: part for part in self.parts if isinstance(part, Item)}

    @property
    def points(self) -> dict[str, float]:
        return {id: item.points for id, item in self.items.items() if not item.optional}

    @property
    def exercises(self) -> list[Item]:
        """The items that the judge marks."""
        return [item for item in self.items.values() if item.kind != "written"]

    @property
    def questions(self) -> dict[str, str]:
        """By the cells that their answers go in."""
        return {item.answer_cell: item.id for item in self.of_kind("written")}

    def of_kind(self, kind: Kind) -> list[Item]:
        return [item for item in self.items.values() if item.kind == kind]

    def notebook(self, form: Form = "student", points: Points | None = None) -> Json:
        cells = list(self._cells(form, self.points if points is None else points))
        metadata = {
            "autograde": {
                "lesson": self.lesson,
                "built": stamp(form, [c["source"] for c in cells]),
            },
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        }
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}

    def master(self, points: Points | None = None, key: str = "") -> Master:
        return Master.of(self.lesson, self.notebook("student", points), self.questions, key)

    def _cells(self, form: Form, points: Points) -> Iterator[Json]:
        number = 0
        for part in self.parts:
            if isinstance(part, Text):
                yield (_graded if part.locked else cell)(part.type, part.id, part.source)
            elif part.kind != "written":
                yield from _function(part, form, points.get(part.id, 0), self.above_checks)
            elif part.id in points:
                yield from _question(part, form, points[part.id], number := number + 1)


def stamp(form: Form, sources: list[str]) -> str:
    """Kept in the metadata, so that a later build can tell whether anyone has edited a cell."""
    texts = [form, *filter(None, map(str.strip, sources))]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def cell(kind: str, id: str, source: str) -> Json:
    base: Json = {"cell_type": kind, "id": id, "metadata": {}, "source": source}
    return base | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _graded(kind: str, id: str, source: str, solution: bool = False, points: float = 0) -> Json:
    """A cell that nbgrader knows: an answer, or else locked."""
    nbgrader = {
        "grade": bool(points),
        "grade_id": id,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({"points": float(points)} if points else {})
    editable = {} if solution else {"editable": False}
    return cell(kind, id, source) | {
        "metadata": {"deletable": False, "nbgrader": nbgrader} | editable
    }


def _function(item: Item, form: Form, points: float, above: str) -> Iterator[Json]:
    filling = {
        "student": item.starter or STUB,
        "solved": item.answer,
        "source": f"    ### BEGIN SOLUTION\n{item.answer}\n    ### END SOLUTION",
    }
    if not points:
        unmarked = "is not marked in your course. Experiments that use it will wait for it."
        note = f"`{item.id}` {'is optional, and earns no points.' if item.optional else unmarked}"
        yield cell("markdown", cell_id(note), note)
    answer = _graded("code", item.answer_cell, f"{item.prompt}\n{filling[form]}", solution=True)
    if form == "source" and item.starter:  # which `nbgrader_config.py` puts in the answer's place
        answer["metadata"]["starter"] = item.blank
    yield answer
    hidden = HIDDEN_TESTS if form == "source" and points else ""
    yield _graded("code", item.mark_cell, f'{above}{hidden}check("{item.id}")', points=points)


def _question(item: Item, form: Form, points: float, number: int) -> Iterator[Json]:
    title = f"**Question {number} ({points:g} point{'' if points == 1 else 's'}).**"
    yield _graded("markdown", item.cells[0], f"{title} {item.prompt}")
    filling = {
        "student": UNANSWERED,
        "solved": item.answer,
        "source": f"{item.answer}\n\n**Rubric.**\n\n{item.rubric}",
    }
    yield _graded("markdown", item.answer_cell, filling[form], solution=True, points=points)
