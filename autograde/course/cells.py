"""Telling nbgrader's gradebook which notebooks and cells the course has."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import from_dict
from nbgrader import api, utils
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, NullPool, create_engine, inspect
from sqlalchemy.exc import DatabaseError

from autograde.build import notebook
from autograde.course.course import COURSE_ID, Course
from autograde.course.files import CourseError
from autograde.judge.answer_key import Sheet


def _stamp_if_new(url: URL) -> None:
    """Or else nbgrader runs the `alembic` command, which only an activated environment finds."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


@contextmanager
def _gradebook(course: Course) -> Iterator[Any]:
    url = URL.create("sqlite", database=str(course.folder.gradebook))
    try:
        _stamp_if_new(url)
        with api.Gradebook(url, COURSE_ID) as book:
            yield book
    except DatabaseError as error:
        raise CourseError(f"{course.folder.gradebook} cannot be used: {error.orig}.") from None


def set_cells(course: Course, names: Iterable[str]) -> None:
    """In one transaction: what `nbgrader generate_assignment` would record, or a refusal."""
    with _gradebook(course) as book:
        rows = {row.name: row for row in book.assignments}
        for name in names:
            sheets = course.assignments[name].sheets if name in course.assignments else []
            row = rows.get(name) or api.Assignment(name=name, course_id=COURSE_ID)
            book.db.add(row)
            if row.submissions:
                _keep_shape(row, sheets)
            else:
                _empty(book, row)
            for sheet in sheets:
                _fill(book, row, sheet)
            if not sheets:
                book.db.delete(row)
        book.db.commit()


def _cells(sheet: Sheet) -> list[Any]:
    """Stubs, and check cells with their hidden tests."""
    pairs = zip(*(notebook.notebook(sheet, e)["cells"] for e in ("student", "source")), strict=True)
    cells = [from_dict(full if full["id"].startswith("check-") else stub) for stub, full in pairs]
    return [cell for cell in cells if "nbgrader" in cell.metadata]


def _keep_shape(row: Any, sheets: list[Sheet]) -> None:
    had = {book.name: {cell.name for cell in book.grade_cells} for book in row.notebooks}
    has = {s.lesson: {cell.id for cell in _cells(s) if utils.is_grade(cell)} for s in sheets}
    if had == has:
        return
    if had.keys() != has.keys():
        change = f"change its lessons from {', '.join(had)}"
    else:
        before, after = (set().union(*cells.values()) for cells in (had, has))
        names = sorted(cell.partition("-")[2] for cell in before ^ after)
        change = f"gain or lose {', '.join(names)}"
    raise CourseError(
        f"{row.name} has been graded, so it cannot {change}; nothing was altered. Undo that "
        "change, or grade into a new course folder."
    )


def _empty(book: Any, row: Any) -> None:
    for old in list(row.notebooks):
        for cell in [*old._base_cells, *old.source_cells]:
            book.db.delete(cell)
        book.db.delete(old)
    book.db.flush()
    book.db.expire(row, ["notebooks"])


def _fill(book: Any, row: Any, sheet: Sheet) -> None:
    found = next((old for old in row.notebooks if old.name == sheet.lesson), None)
    kernel = json.dumps(notebook.notebook(sheet)["metadata"]["kernelspec"])
    owner = found or api.Notebook(name=sheet.lesson, assignment=row, kernelspec=kernel)
    book.db.add(owner)
    old = {(type(cell), cell.name): cell for cell in [*owner._base_cells, *owner.source_cells]}

    def put(kind: Any, name: str, **values: Any) -> None:
        cell = old.get((kind, name)) or kind(name=name, notebook=owner)
        book.db.add(cell)
        for column, value in values.items():
            setattr(cell, column, value)

    for cell in _cells(sheet):
        if utils.is_grade(cell):
            points = float(cell.metadata.nbgrader.points)
            put(api.GradeCell, cell.id, cell_type=cell.cell_type, max_score=points)
        if utils.is_solution(cell):
            put(api.SolutionCell, cell.id)
        put(
            api.SourceCell,
            cell.id,
            cell_type=cell.cell_type,
            locked=utils.is_locked(cell),
            source=cell.source,
            checksum=utils.compute_checksum(cell),
        )
