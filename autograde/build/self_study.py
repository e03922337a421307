"""Single-file notebooks for a reader without staff, which also carry the references."""

import importlib
import inspect
from collections.abc import Iterator
from pathlib import Path

from autograde import atomic
from autograde.build import notebook
from autograde.build.bundle import Bundler, Files, SetLesson, lesson_files
from autograde.build.materials import OURS
from autograde.judge.authoring.exercise import module_of
from autograde.judge.catalog import STORED
from autograde.lab.finding import damaged, notebooks_of


class _WithAnswers(Bundler):
    def support(self, lessons: list[SetLesson]) -> Files:
        """As in the installed package, up to the next lesson, which the last cell names."""
        files, catalog = super().support(lessons), self.materials.catalog
        last = max(lesson.name for lesson in lessons)
        names = catalog.lesson_names()[: catalog.lesson_names().index(last) + 2]
        for name in names:
            stored = (catalog.folder(name) / STORED).read_bytes()
            files |= lesson_files(self.materials, catalog.sheet(name))
            files[f"autograde/lessons/{module_of(name)}/{STORED}"] = stored
        for module in ("notation", *map(module_of, names)):
            source = inspect.getsource(importlib.import_module(f"solutions.{module}"))
            files[f"solutions/{module}.py"] = source.encode()
        return files


def write_single_files(folder: Path) -> Iterator[str]:
    """Those that the folder lacks. Yields a line for each step."""
    bundler, written = _WithAnswers(OURS, given_away=()), 0
    for lesson in OURS.catalog.lesson_names():
        path = folder / f"{lesson}.ipynb"
        there = [*notebooks_of(lesson, folder), *damaged(lesson, folder), *[path] * path.exists()]
        if there:
            yield f"Kept {there[0]}, and wrote no notebook for {lesson}."
            continue
        edition = notebook.edition(OURS, lesson)
        atomic.write(path, bundler.single_file(SetLesson(edition, edition.points)))
        written += 1
    yield f"Wrote {written} single-file notebook{'' if written == 1 else 's'} to {folder}."
    if written:
        yield "In Colab, choose File, Upload notebook, and run its cell of support code first."
    else:
        yield "For new ones, name another folder."
