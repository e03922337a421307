from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograde.lab.source import Program, Unreadable, read_cells


@dataclass(frozen=True)
class Master:
    lesson: str
    exercises: tuple[str, ...]

    @classmethod
    def of(cls, lesson: str, notebook: dict[str, Any]) -> "Master":
        marks = [cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"]]
        return cls(
            lesson, tuple(m["grade_id"] for m in marks if m.get("solution") and not m.get("grade"))
        )


@dataclass(frozen=True)
class Submission:
    lesson: str
    program: Program
    written: dict[str, str]
    notes: tuple[str, ...]
    name: str = ""


def read_submission(
    path: str | Path, masters: Iterable[Master], name: str | None = None
) -> Submission:
    cells = read_cells(path).cells
    for master in masters:
        if any(
            f"def {exercise}(" in cell.source for exercise in master.exercises for cell in cells
        ):
            return Submission(master.lesson, Program(cells, master.exercises), {}, ())
    raise Unreadable("It is not one of this course's notebooks.")


def choose(submissions: Sequence[Submission]) -> tuple[Submission, tuple[str, ...]]:
    return submissions[-1], ()
