"""The folder in which a learner works. In a clone that is never the tracked `notebooks/`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from autograde import atomic
from autograde.course.files import CourseError
from autograde.judge.catalog import INSTALLED
from autograde.lab import finding

IN_A_CLONE = "my-course"  # which git ignores
TO_MEND = (
    "It is left as it is. Jupyter may have an earlier copy in .ipynb_checkpoints. For a blank "
    "notebook, move the file out of the folder and run autograde lab again."
)


@dataclass(frozen=True)
class Place:
    """Where the work on a lesson is."""

    lesson: str
    path: Path | None
    damaged: dict[Path, str]  # with the cause

    @property
    def is_empty(self) -> bool:
        return not self.path and not self.damaged


def places(folder: Path) -> list[Place]:
    return [
        Place(n, next(iter(finding.notebooks_of(n, folder)), None), finding.damaged(n, folder))
        for n in INSTALLED.lesson_names()
    ]


def _holds_notebooks(folder: Path) -> bool:
    return not all(place.is_empty for place in places(folder))


def free_name(folder: Path, lesson: str) -> Path:
    """The usual one, unless something else has that."""
    others = (f"{lesson}-{n}" for n in count(2))
    return _first_free(folder / f"{stem}.ipynb" for stem in chain([lesson], others))


def _is_tracked(folder: Path) -> bool:
    folder = folder.resolve()
    marks = folder.with_name("pyproject.toml"), folder.with_name("autograde") / "lessons"
    return folder.name == "notebooks" and all(mark.exists() for mark in marks)


def _by_default() -> Path:
    return Path() if _holds_notebooks(Path()) else Path("notebooks")


def to_work_in(folder: Path | None) -> Path:
    folder = folder or _by_default()
    if not _is_tracked(folder):
        return folder
    own = folder.resolve().with_name(IN_A_CLONE)
    return Path(IN_A_CLONE) if own.parent == Path.cwd().resolve() else own


def course_notebooks(folder: Path | None = None) -> list[Place]:
    for each in [folder] if folder else [to_work_in(None), _by_default()]:
        found = places(each)
        if not all(place.is_empty for place in found):
            return found
    if folder:
        raise CourseError(f"{folder} is a folder that holds no notebook of the course.")
    raise CourseError("No notebook of the course is here. Name their folder, or run autograde lab.")


def set_up(folder: Path) -> Iterator[str]:
    """Add the notebooks that are missing. Yields a line for each step."""
    from autograde.build import notebook  # slow, and `check` does without
    from autograde.build.materials import OURS

    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name the folder that the notebooks are in.")
    tracked = folder.resolve().with_name("notebooks")
    if folder.resolve().name == IN_A_CLONE and _is_tracked(tracked):
        yield from _bring_along(tracked, folder)
    found = places(folder)
    missing = [place.lesson for place in found if place.is_empty]
    for lesson in missing:
        book = notebook.edition(OURS, lesson).notebook()
        atomic.write(free_name(folder, lesson), notebook.dumps(book))
    for place in found:
        for path, cause in place.damaged.items():
            yield f"{path} cannot be read. {cause}" + f" {TO_MEND}" * (not place.path)
    kept = len(found) - len(missing)
    yield f"The notebooks are in {folder}: {len(missing)} new, {kept} kept."


def _bring_along(tracked: Path, folder: Path) -> Iterator[str]:
    """Move work out of `notebooks/`, and leave that as git has it, so that a pull goes through."""
    from autograde.build import notebook, rebuild
    from autograde.build.materials import OURS

    for path in sorted(tracked.rglob("*")):
        name = path.relative_to(tracked)
        if not path.is_file() or any(part.startswith(".") for part in name.parts):
            continue
        content, target, blank = path.read_bytes(), folder / name, None
        if name.as_posix() in (f"{lesson}.ipynb" for lesson in INSTALLED.lesson_names()):
            blank = notebook.dumps(notebook.edition(OURS, path.stem).notebook()).encode()
            is_run = b'"output_type"' in content
            if not is_run and not rebuild.holds_work(tracked, path.stem, "student"):
                continue
        if target.exists() and (not blank or target.read_bytes() != blank):
            spares = (target.with_stem(f"{path.stem}-from-notebooks-{n}") for n in count(1))
            target = target if target.read_bytes() == content else _first_free(spares)
        atomic.write(target, content)
        atomic.write(path, blank) if blank else path.unlink()
        yield f"Moved your {Path('notebooks', name)} to {target}."


def _first_free(paths: Iterator[Path]) -> Path:
    return next(path for path in paths if not os.path.lexists(path))
