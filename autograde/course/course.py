"""An open course: its folder, its settings, and what follows from them."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

import solutions
from autograde.course import files
from autograde.course.assignments import Assignment
from autograde.course.files import CourseError, Folder
from autograde.course.outputs import Outputs
from autograde.course.settings import Settings
from autograde.judge import catalog
from autograde.judge.authoring.exercise import module_of
from autograde.runner.limits import Limits

COURSE_ID = "mlp"


@dataclass(frozen=True)
class Course:
    folder: Folder
    settings: Settings
    assignments: dict[str, Assignment]
    seed: str
    now: datetime  # when it was opened
    outputs: Outputs
    notes: list[str]  # for staff, on what opening it did

    @property
    def limits(self) -> Limits:
        return Limits(**self.settings.limits)

    @property
    def lessons(self) -> list[str]:
        return [lesson for each in self.assignments.values() for lesson in each.lessons]

    @property
    def given_away(self) -> frozenset[str]:
        """The lessons whose answers may go into handouts, since no mark hangs on them now."""
        return frozenset(
            sheet.lesson
            for assignment in self.assignments.values()
            for sheet in assignment.sheets
            if assignment.is_closed(self.now) or not any((sheet.points | sheet.questions).values())
        )

    def assignment_of(self, lesson: str) -> Assignment:
        return next(a for a in self.assignments.values() if lesson in a.lessons)

    def named(self, name: str) -> Assignment:
        if name not in self.assignments:
            known = ", ".join(self.assignments)
            raise CourseError(f"The course has no assignment {name!r}. It has {known}.")
        return self.assignments[name]

    def edition(self, assignment: str) -> str:
        """Changes with whatever could change a mark."""
        return files.digest(self.editions[assignment], repr(self.limits))

    @cached_property
    def editions(self) -> dict[str, str]:
        """For each assignment, a digest of whatever could change its notebooks or its checks."""
        package, library = catalog.LESSONS.parent, Path(solutions.__file__).parent
        modules = [module_of(lesson) for lesson in self.lessons]
        engine = [p for p in package.iterdir() if p.is_dir() and p != catalog.LESSONS]
        shared = [p for p in library.glob("*.py") if p.stem not in modules]
        code, editions = _digest_of(*engine, *shared), {}
        for name, assignment in self.assignments.items():
            for lesson in assignment.lessons:  # each builds on all before it
                own = catalog.folder(lesson), library / f"{module_of(lesson)}.py"
                code = files.digest(code, _digest_of(*own))
            chosen = [(s.lesson, s.points, s.questions, s.hints) for s in assignment.sheets]
            editions[name] = files.digest(code, self.seed, repr(chosen))
        return editions


def _digest_of(*roots: Path) -> str:
    paths = sorted(path for root in roots for path in [root, *root.rglob("*")])
    return files.digest(*(p.read_bytes() for p in paths if p.suffix in (".py", ".md", ".json")))
