"""Finding the public side of the lessons that are installed, or that lie beside the notebook."""

import importlib
from functools import cache
from pathlib import Path

from autograde.judge import answer_key
from autograde.judge.authoring.exercise import Lesson, module_of

LESSONS = Path(__file__).resolve().parent.parent / "lessons"
STORED = "stored.json"


def _checks(module: str) -> Lesson:
    found: Lesson = importlib.import_module(f"autograde.lessons.{module}.checks").lesson
    return found


@cache
def lesson_names() -> tuple[str, ...]:
    return tuple(sorted(_checks(path.parent.name).name for path in LESSONS.glob("*/checks.py")))


def folder(name: str) -> Path:
    return LESSONS / module_of(name)


def lesson(name: str) -> Lesson:
    return _checks(module_of(name))


@cache
def sheet(name: str) -> answer_key.Sheet:
    stored: answer_key.Sheet = answer_key.load(folder(name) / STORED)
    return stored
