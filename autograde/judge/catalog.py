"""The public side of a set of lessons: those in this package, and a course's own."""

import importlib
import itertools
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from autograde.judge import answer_key
from autograde.judge.answer_key import Sheet
from autograde.judge.authoring.exercise import Exercise, Lesson, module_of

LESSONS = Path(__file__).resolve().parent.parent / "lessons"
PACKAGE = "autograde.lessons"
STORED = "stored.json"
ADDED = "added"  # in a handout, the folder that holds what a course added to one of our lessons

_catalogs = itertools.count()


@dataclass(frozen=True)
class Source:
    """A folder of a lesson's files."""

    path: Path
    package: str
    place: str  # under `autograde/lessons` in a handout
    is_own: bool = False  # it is in the course's `lessons/`

    def modules(self, stem: str) -> list[str]:
        """`STEM.py` and, where a lesson splits it, `STEM_*.py`."""
        paths = sorted(self.path.glob(f"{stem}*.py"))
        return [path.stem for path in paths if re.fullmatch(rf"{stem}(_\w+)?", path.stem)]

    def load(self, module: str) -> ModuleType:
        # Cached bytecode is told from its source by the second, and authors are quicker than that.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, self.is_own
        try:
            return importlib.import_module(f"{self.package}.{module}")
        finally:
            sys.dont_write_bytecode = before


class Catalog:
    """A folder in `own` is a lesson or, if it is named as one of ours, adds to that."""

    def __init__(self, own: Path | None = None) -> None:
        self.own = own
        self._lessons: dict[str, Lesson] = {}
        self._sheets: dict[str, Sheet] = {}

    @cached_property
    def _sources(self) -> dict[str, list[Source]]:
        found: dict[str, list[Source]] = {}
        for pattern in ("*/checks.py", f"*/{ADDED}/checks.py"):
            for path in sorted(LESSONS.glob(pattern)):
                parts = path.parent.relative_to(LESSONS).parts
                source = Source(path.parent, ".".join([PACKAGE, *parts]), "/".join(parts))
                found.setdefault(parts[0], []).append(source)
        if self.own and self.own.is_dir():
            root = ModuleType(f"{PACKAGE}._own_{next(_catalogs)}")  # apart from any other course's
            root.__path__, sys.modules[root.__name__] = [str(self.own)], root
            importlib.invalidate_caches()
            marks = [*self.own.glob("*/lesson.md"), *self.own.glob("*/checks.py")]
            for path in sorted({mark.parent for mark in marks if mark.parent.name[0] != "."}):
                place = f"{path.name}/{ADDED}" if path.name in found else path.name
                source = Source(path, f"{root.__name__}.{path.name}", place, is_own=True)
                found.setdefault(path.name, []).append(source)
        return found

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(sorted(own[0].load("checks").lesson.name for own in self._sources.values()))

    def lesson_names(self) -> tuple[str, ...]:
        return self._names

    def all_sources(self) -> list[Source]:
        return [source for own in self._sources.values() for source in own]

    def sources(self, name: str) -> list[Source]:
        return self._sources[module_of(name)]

    def folder(self, name: str) -> Path:
        return self.sources(name)[0].path

    def is_own(self, name: str) -> bool:
        """Whether the course wrote this lesson, or changed it."""
        return self.sources(name)[-1].is_own

    def is_own_exercise(self, exercise: Exercise) -> bool:
        file = Path(exercise.declared.__code__.co_filename)
        return self.own is not None and file.is_relative_to(self.own)

    def lesson(self, name: str) -> Lesson:
        if name not in self._lessons:
            files = ((s, module) for s in self.sources(name) for module in s.modules("checks"))
            declared = (source.load(module).lesson.exercises for source, module in files)
            self._lessons[name] = Lesson(name, {k: e for own in declared for k, e in own.items()})
        return self._lessons[name]

    def sheet(self, name: str) -> Sheet:
        """As `autograde build` stored it, or a release."""
        if name not in self._sheets:
            self._sheets[name] = self.load_keys(self.folder(name) / STORED)
        return self._sheets[name]

    def load_keys(self, path: Path) -> Any:
        return answer_key.load(path, self._function)

    def dump_keys(self, stored: Sheet | dict[str, answer_key.Key]) -> str:
        return answer_key.dumps(stored, self._token)

    def _token(self, function: Any) -> str:
        """A probe's function, by its lesson's folder, its file and its name."""
        package, _, module = str(getattr(function, "__module__", "")).rpartition(".")
        name = getattr(function, "__qualname__", "<")
        source = next((each for each in self.all_sources() if each.package == package), None)
        if "<" in name or source is None:
            raise ValueError(f"a probe holds {function!r}: name a top-level function of checks.py")
        return f"{source.place}/{module}/{name}"

    def _function(self, token: str) -> Any:
        place, module, name = token.rsplit("/", 2)
        source = next(each for each in self.all_sources() if each.place == place)
        return getattr(source.load(module), name)


INSTALLED = Catalog()  # in a student's folder, the lessons that came in the zip
