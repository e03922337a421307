"""`autograde build`: bringing the stored answers and the notebooks up to date."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from autograde.build import keys, notebook
from autograde.judge import catalog, key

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
    if not path.exists() or not is_current(key.load(path), fresh):
        path.write_text(key.dumps(fresh), encoding="utf-8", newline="\n")
        catalog.sheet.cache_clear()


def write_notebooks(folder: Path, lessons: Iterable[str], edition: notebook.Edition) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for lesson in lessons:
        book = notebook.notebook(catalog.sheet(lesson), edition)
        paths.append(folder / f"{lesson}.ipynb")
        paths[-1].write_text(notebook.dumps(book), encoding="utf-8", newline="\n")
    return paths
