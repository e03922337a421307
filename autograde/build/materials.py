"""The private side of a lesson: its references, its mistakes and its accepted answers."""

import importlib
from functools import cache
from pathlib import Path

from autograde.judge import catalog
from autograde.judge.authoring.exercise import module_of
from autograde.judge.authoring.mistake import Answer, Function, Mistake

PRIVATE = ("mistakes", "accepted")  # how the names of a lesson's private modules begin


class BuildError(Exception):
    """A lesson's files contradict each other. The text says how, in one line."""


@cache
def references(lesson: str) -> dict[str, Function]:
    module = importlib.import_module(f"solutions.{module_of(lesson)}")
    names = catalog.lesson(lesson).exercises
    for name in names:
        if not hasattr(module, name):
            raise BuildError(f"{lesson}: {module.__name__} has no function named {name}")
    return {name: getattr(module, name) for name in names}


def lessons_before(lesson: str) -> list[str]:
    return [name for name in catalog.lesson_names() if name < lesson]


def homes(lessons: list[str]) -> dict[str, str]:
    """For each exercise of these lessons, the lesson that sets it."""
    return {name: lesson for lesson in lessons for name in catalog.lesson(lesson).exercises}


def references_up_to(lesson: str) -> dict[str, Function]:
    lessons = [*lessons_before(lesson), lesson]
    return {name: function for each in lessons for name, function in references(each).items()}


def public_modules(lesson: str) -> list[Path]:
    """The others, which students get."""
    paths = sorted(catalog.folder(lesson).glob("*.py"))
    return [path for path in paths if not path.name.startswith(PRIVATE)]


def mistakes(lesson: str, exercise: str | None = None) -> list[Mistake]:
    return [a for a in _declared(lesson, "mistakes", exercise) if isinstance(a, Mistake)]


def accepted(lesson: str, exercise: str | None = None) -> list[Answer]:
    return _declared(lesson, "accepted", exercise)


def _declared(lesson: str, stem: str, exercise: str | None) -> list[Answer]:
    """From `STEM.py` and, where a lesson splits it, `STEM_*.py`."""
    paths = sorted(catalog.folder(lesson).glob(f"{stem}*.py"))
    package = f"autograde.lessons.{module_of(lesson)}"
    return [
        item
        for path in paths
        for item in vars(importlib.import_module(f"{package}.{path.stem}")).values()
        if isinstance(item, Answer) and exercise in (None, item.exercise)
    ]
