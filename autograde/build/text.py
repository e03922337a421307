"""Reading a lesson's text, `lesson.md`, into its parts."""

import ast
import re
from dataclasses import dataclass
from functools import cache

import jupytext

from autograde.build import code, materials
from autograde.build.materials import BuildError
from autograde.judge import catalog


@dataclass(frozen=True)
class Prose:
    source: str


@dataclass(frozen=True)
class Given:
    source: str


@dataclass(frozen=True)
class Slot:
    """Where an exercise's stub and check go."""

    id: str
    hints: list[str]


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    prompt: str
    answer: str
    rubric: str


Part = Prose | Given | Slot | Question


@cache
def parts(lesson: str) -> list[Part]:
    text = (catalog.folder(lesson) / "lesson.md").read_text(encoding="utf-8")
    found: list[Part] = []
    for cell in jupytext.reads(text, fmt="md").cells:
        if "exercise" in cell.metadata:
            steps = re.split(r"^\d+\. ", cell.source, flags=re.MULTILINE)[1:]
            hints = [re.sub(r"\n +", "\n", step).strip() for step in steps]
            found.append(Slot(cell.metadata.exercise, hints))
        elif "question" in cell.metadata:
            found.append(_question(lesson, cell.metadata, cell.source))
        elif cell.cell_type == "code":
            found.append(Given(cell.source))
        elif cell.source.strip():  # a new cell for each section
            sections = re.split(r"\n+(?=## )", cell.source.strip())
            found += [Prose(section) for section in sections]
    slots, declared = [p.id for p in found if isinstance(p, Slot)], catalog.lesson(lesson).exercises
    if slots != list(declared):
        raise BuildError(f"{lesson}: lesson.md sets {slots}, but checks.py declares {[*declared]}")
    return found


def _question(lesson: str, metadata: dict[str, str], source: str) -> Question:
    pieces = re.split(r"^\*\*(?:Answer|Rubric)\.\*\*", source, flags=re.MULTILINE)
    if len(pieces) != 3 or "points" not in metadata:
        raise BuildError(
            f"{lesson}: question {metadata['question']} needs points, **Answer.** and **Rubric.**"
        )
    prompt, answer, rubric = (piece.strip() for piece in pieces)
    return Question(metadata["question"], float(metadata["points"]), prompt, answer, rubric)


def questions(lesson: str) -> list[Question]:
    return [part for part in parts(lesson) if isinstance(part, Question)]


@cache
def earlier(lesson: str) -> dict[str, str]:
    """The functions of earlier lessons that this one's answers and given code call."""
    nodes = [
        node
        for part in parts(lesson)
        if isinstance(part, Given)
        for node in ast.walk(ast.parse(part.source))
        if isinstance(node, ast.Name)
    ]
    homes = materials.homes(materials.lessons_before(lesson))
    own = materials.references(lesson)
    for node in nodes:
        if isinstance(node.ctx, ast.Store) and (node.id in own or node.id in homes):
            raise BuildError(f"{lesson}: given code assigns to {node.id}, an exercise's name")
    used = {node.id for node in nodes} | {name for f in own.values() for name in code.uses(f)}
    return {name: home for name, home in homes.items() if name in used}
