"""Reading a lesson's text, `lesson.md`, into its parts."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from autograde.build import code
from autograde.build.materials import BuildError, Materials, where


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
# It marks the paragraph below it, which the solved pages leave out. No notebook holds the mark.
NOTEBOOK_ONLY = re.compile(r"^[ \t]*<!--\s*notebook[ -]only\s*-->\s*", re.MULTILINE | re.I)


def path_of(materials: Materials, lesson: str) -> Path:
    paths = [source.path / "lesson.md" for source in materials.catalog.sources(lesson)]
    return next(filter(Path.exists, reversed(paths)), paths[0])


def _at(path: Path, snippet: str, lines_above: int = 0) -> str:
    """The file, and the last line of it on which this text begins."""
    text = path.read_text(encoding="utf-8-sig")
    line = text.count("\n", 0, max(text.rfind(snippet), 0)) + 1 - lines_above
    return f"{path}, line {line}"


@cache
def _cells(materials: Materials, lesson: str) -> list[Any]:
    import jupytext  # slow to import

    path = path_of(materials, lesson)
    return list(jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt="md").cells)


@cache
def parts(materials: Materials, lesson: str) -> list[Part]:
    path, exercises = path_of(materials, lesson), materials.catalog.lesson(lesson).exercises
    found: list[Part] = []
    for cell in _cells(materials, lesson):
        _require_sound_regions(path, cell.metadata, cell.source)
        source = _unmarked(cell.source)
        if "exercise" in cell.metadata:
            steps = re.split(r"^\d+\. ", source, flags=re.MULTILINE)[1:]
            hints = [re.sub(r"\n +", "\n", step).strip() for step in steps]
            found.append(Slot(cell.metadata.exercise, hints))
        elif "question" in cell.metadata:
            found.append(_question(path, cell.metadata, source))
        elif cell.cell_type == "code":
            found.append(Given(cell.source))
        elif source.strip():  # a new cell for each section
            sections = re.split(r"\n+(?=## )", source.strip())
            found += [Prose(section) for section in sections]
    if not found or not isinstance(found[0], Prose):
        raise BuildError(f"{path}, line 1: a lesson begins with its title and some text")
    ids = [part.id for part in found if isinstance(part, Slot | Question)]
    for part in (part for part in found if isinstance(part, Slot | Question)):
        at = f'="{part.id}"'
        if ids.count(part.id) > 1 or not re.fullmatch(r"[A-Za-z_][\w-]{0,50}", part.id, re.ASCII):
            raise BuildError(f"{_at(path, at)}: {part.id!r} has to be a plain name, used once")
        if isinstance(part, Slot) and part.id not in exercises:
            raise BuildError(f"{_at(path, at)}: checks.py declares no exercise {part.id}")
    is_own = any(s.is_own and s.path == path.parent for s in materials.catalog.sources(lesson))
    for name, exercise in exercises.items():
        # A course's text of one of our lessons may leave ours out, or be older than they are.
        is_optional = is_own and not materials.catalog.is_own_exercise(exercise)
        if name not in ids and not exercise.retired and not is_optional:
            raise BuildError(
                f"{where(exercise.declared)}: {path.name} does not set {name}. Give it a place "
                "there or, if it is only for older notebooks, declare it with retired=True"
            )
    return found


def _unmarked(source: str) -> str:
    """A mark also ends the paragraph above it."""
    first, *marked = NOTEBOOK_ONLY.split(source)
    for piece in marked:
        first = f"{first.rstrip()}\n\n{piece}"
    return first


def notebook_only(materials: Materials, lesson: str) -> list[str]:
    """The paragraphs that make sense only in a live notebook."""
    texts = (cell.source for cell in _cells(materials, lesson) if cell.cell_type == "markdown")
    marked = (piece for source in texts for piece in NOTEBOOK_ONLY.split(source)[1:])
    return [re.split(r"\n\s*\n", piece)[0].strip() for piece in marked if piece]


def given_code(materials: Materials, lesson: str) -> list[ast.Module]:
    """The code cells, whose lines are numbered as in the file."""
    whole, start, trees = path_of(materials, lesson).read_text(encoding="utf-8-sig"), 0, []
    earlier(materials, lesson)  # which tells of a syntax error
    for part in (part for part in parts(materials, lesson) if isinstance(part, Given)):
        start = max(whole.find(f"\n{part.source}\n```", start) + 1, start)
        trees.append(ast.increment_lineno(ast.parse(part.source), whole.count("\n", 0, start)))
    return trees


def _require_sound_regions(path: Path, metadata: dict[str, str], source: str) -> None:
    """Jupytext takes a faulty region for text, which would show students a model answer."""
    if inner := re.search(r"^[ \t]*<!--\s*#\s*(end)?region\b.*", source, re.MULTILINE):
        raise BuildError(
            f"{_at(path, source[inner.start() :])}: each <!-- #region ... --> needs one "
            "<!-- #endregion -->, before the next begins"
        )
    if "question" not in metadata and re.search(r"^\*\*Rubric\.\*\*", source, re.MULTILINE):
        raise BuildError(
            f"{_at(path, source, lines_above=bool(metadata))}: students would see this rubric. "
            'Begin a question with <!-- #region question="a-name" points=2 -->'
        )


def _question(path: Path, metadata: dict[str, str], source: str) -> Question:
    id, points = str(metadata["question"]), metadata.get("points")
    pieces = re.split(r"^\*\*(?:Answer|Rubric)\.\*\*", source, flags=re.MULTILINE)
    if len(pieces) != 3 or not isinstance(points, int | float) or points <= 0:
        at = _at(path, f'question="{id}"')
        raise BuildError(f"{at}: question {id} needs points, **Answer.** and **Rubric.**")
    prompt, answer, rubric = (piece.strip() for piece in pieces)
    return Question(id, float(points), prompt, answer, rubric)


def questions(materials: Materials, lesson: str) -> list[Question]:
    return [part for part in parts(materials, lesson) if isinstance(part, Question)]


@cache
def earlier(materials: Materials, lesson: str) -> dict[str, str]:
    """The functions of earlier lessons that this one's answers and given code call."""
    path, own = path_of(materials, lesson), materials.references(lesson)
    homes = materials.homes(materials.lessons_before(lesson))
    for name in own.keys() & homes.keys():
        # A later edition of ours may come to use a name that a course's own lesson has.
        if materials.catalog.is_own(homes[name]) or not materials.catalog.is_own(lesson):
            raise BuildError(f"{where(own[name])}: {homes[name]} has an exercise {name} already")
        del homes[name]
    used = {name for function in own.values() for name in code.uses(function)}
    for part in (part for part in parts(materials, lesson) if isinstance(part, Given)):
        try:
            tree = ast.parse(part.source)
        except SyntaxError as error:
            raise BuildError(f"{_at(path, (error.text or '').strip())}: {error.msg}") from None
        _require_known_exercises(path, part.source, tree, own)
        nodes = [n for n in ast.walk(tree) if isinstance(n, ast.Name)]
        for node in nodes:
            if isinstance(node.ctx, ast.Store) and (node.id in own or node.id in homes):
                at = _at(path, part.source.split("\n")[node.lineno - 1])
                raise BuildError(f"{at}: given code assigns to {node.id}, an exercise's name")
        used |= {node.id for node in nodes}
    return {name: home for name, home in homes.items() if name in used}


def _require_known_exercises(path: Path, source: str, tree: ast.AST, own: Collection[str]) -> None:
    """In a notebook a mistyped name raises nothing, and its experiment would wait for ever."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "ready":
            for name in (each.value for each in node.args if isinstance(each, ast.Constant)):
                if name not in own:
                    at = _at(path, source.split("\n")[node.lineno - 1])
                    raise BuildError(f"{at}: this lesson has no exercise {name!r} to wait for")
