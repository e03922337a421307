"""`autograde build`: bringing the stored answers and the notebooks up to date."""

import dataclasses
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from autograde import atomic
from autograde.build import keys, notebook
from autograde.build.materials import BuildError
from autograde.judge import answer_key, catalog
from autograde.submission.cells import Unreadable
from autograde.submission.read.files import read_cells

CHECKOUT = Path(__file__).resolve().parents[2]


def is_current(stored: Any, fresh: Any) -> bool:
    """Equal but for rounding, which differs between machines."""
    if type(stored) is not type(fresh) and not isinstance(fresh, float | np.generic | np.ndarray):
        return False
    if dataclasses.is_dataclass(fresh):
        return is_current(vars(stored), vars(fresh))
    if isinstance(fresh, dict):
        return is_current(list(stored.items()), list(fresh.items()))
    if isinstance(fresh, list | tuple):
        return len(stored) == len(fresh) and all(map(is_current, stored, fresh))
    if isinstance(fresh, float | np.generic | np.ndarray):
        numeric = isinstance(stored, float | int | np.ndarray)
        alike = numeric and np.shape(stored) == np.shape(fresh)
        return alike and np.allclose(stored, fresh, rtol=1e-7, atol=1e-9, equal_nan=True)
    return bool(stored == fresh)


def store_answers(lesson: str) -> None:
    path, fresh = catalog.folder(lesson) / catalog.STORED, keys.sheet_for(lesson)
    if not path.exists() or not is_current(answer_key.load(path), fresh):
        atomic.write(path, answer_key.dumps(fresh))
        catalog.sheet.cache_clear()


def rebuild(solved: Path | None, force: bool) -> Iterator[str]:
    """Yields a line for each step. With `solved`, that folder alone is written to."""
    lessons, folder = catalog.lesson_names(), solved or CHECKOUT / "notebooks"
    edition: notebook.Edition = "solved" if solved else "student"
    if not solved:
        if not (CHECKOUT / "pyproject.toml").exists():
            raise BuildError(
                "Only a checkout has notebooks/ to rebuild. To get them: autograde lab DIR."
            )
        for lesson in lessons:
            store_answers(lesson)
    kept = [] if force else [name for name in lessons if holds_work(folder, name, edition)]
    written = write_notebooks(folder, [name for name in lessons if name not in kept], edition)
    yield f"Wrote {len(written)} {edition} notebooks to {folder}"
    for name in kept:
        yield f"Kept {folder / name}.ipynb, which may hold someone's work; --force replaces it."


def holds_work(folder: Path, lesson: str, edition: notebook.Edition) -> bool:
    """Whether the file is anything other than what some build of this edition wrote."""
    path = folder / f"{lesson}.ipynb"
    if not path.exists():
        return False
    try:
        document = read_cells(path)
    except Unreadable:
        return True
    built = notebook.stamp(edition, (cell.source for cell in document.cells))
    return document.metadata.get("autograde") != {"lesson": lesson, "built": built}


def write_notebooks(folder: Path, lessons: Iterable[str], edition: notebook.Edition) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for lesson in lessons:
        book = notebook.notebook(catalog.sheet(lesson), edition)
        paths.append(folder / f"{lesson}.ipynb")
        atomic.write(paths[-1], notebook.dumps(book))
    return paths
