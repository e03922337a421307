"""nbgrader's gradebook, which is a view of the record: its tables, and our rows in them.

This is plain SQL because importing nbgrader takes as long as grading a hundred notebooks.
"""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from autograde import atomic
from autograde.build.bundle import SetLesson
from autograde.course.assignments import Assignment
from autograde.course.files import CourseError

COURSE_ID = "mlp"
# Which of the record's `Shown` rows each submission, or assignment, was last written from.
SHOWN = """create table if not exists autograde_shown (
    folder text, assignment text, seq integer, primary key (folder, assignment)
)"""
# For each table, the rows that cannot be without one of its rows.
DEPENDENTS = {
    "assignment": {"submitted_assignment": "assignment_id", "notebook": "assignment_id"},
    "submitted_assignment": {"submitted_notebook": "assignment_id"},
    "submitted_notebook": {"grade": "notebook_id", "comment": "notebook_id"},
    "notebook": dict.fromkeys(["submitted_notebook", "base_cell", "source_cell"], "notebook_id"),
    "base_cell": {"grade": "cell_id", "comment": "cell_id"}
    | dict.fromkeys(["grade_cells", "solution_cells"], "id"),
}


def stored(value: Any) -> Any:
    """As SQLAlchemy keeps it: a time in UTC without saying so, a span as a time after 1970."""
    if isinstance(value, timedelta):
        value = datetime.fromtimestamp(0, UTC) + value
    return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if isinstance(value, datetime) else value


class Gradebook:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._cells: dict[tuple[str, str, str, str], str] = {}  # by assignment, lesson, type, name
        self._notebooks: dict[tuple[str, str], str] = {}
        self.assignments: dict[str, str] = {}

    def put(self, table: str, key: dict[str, Any], **values: Any) -> str:
        """Make or update the row with this key, and give its id."""
        values = {column: stored(value) for column, value in values.items()}
        where = " and ".join(f"{column} = :{column}" for column in key)
        row = self.db.execute(f"select * from {table} where {where}", key).fetchone()
        if row is None:
            new = {"id": uuid.uuid4().hex} | key | values
            self.db.execute(
                f"insert into {table} ({', '.join(new)}) values (:{', :'.join(new)})", new
            )
            return str(new["id"])
        if changes := [column for column in values if row[column] != values[column]]:
            settings = ", ".join(f"{column} = :{column}" for column in changes)
            self.db.execute(f"update {table} set {settings} where {where}", key | values)
        return str(row["id"])

    def delete(self, table: str, column: str, value: str) -> None:
        for (id,) in self.db.execute(
            f"select id from {table} where {column} = ?", [value]
        ).fetchall():
            for dependent, link in DEPENDENTS.get(table, {}).items():
                self.delete(dependent, link, id)
        self.db.execute(f"delete from {table} where {column} = ?", [value])

    def keep_only(self, table: str, column: str, value: str, kept: set[str]) -> None:
        rows = self.db.execute(f"select id from {table} where {column} = ?", [value]).fetchall()
        for id in {id for (id,) in rows} - kept:
            self.delete(table, "id", id)

    def notebook(self, assignment: str, lesson: str) -> str:
        return self._notebooks[assignment, lesson]

    def cells(self, assignment: str, lesson: str, type: str) -> dict[str, str]:
        return {at[3]: id for at, id in self._cells.items() if at[:3] == (assignment, lesson, type)}

    def set_assignment(self, it: Assignment) -> None:
        """What `nbgrader generate_assignment` would record, also when there are submissions."""
        id = self.put("assignment", {"name": it.name}, course_id=COURSE_ID, duedate=it.deadline)
        self.assignments[it.name] = id
        self.keep_only("notebook", "assignment_id", id, {self._set(it.name, p) for p in it.parts})

    def _set(self, assignment: str, lesson: SetLesson) -> str:
        book, full = lesson.notebook(), lesson.edition.notebook("source", lesson.points)
        at = {"name": lesson.name, "assignment_id": self.assignments[assignment]}
        notebook = self.put("notebook", at, kernelspec=json.dumps(book["metadata"]["kernelspec"]))
        self._notebooks[assignment, lesson.name], kept = notebook, set()
        for stub, solved in zip(book["cells"], full["cells"], strict=True):
            if not (facts := stub["metadata"].get("nbgrader")):
                continue
            cell = stub if facts["solution"] else solved  # a check has its hidden tests
            at, cell_type = {"name": cell["id"], "notebook_id": notebook}, cell["cell_type"]
            source = {"source": cell["source"], "checksum": _checksum(cell)}
            kept.add(
                self.put("source_cell", at, cell_type=cell_type, locked=facts["locked"], **source)
            )
            kinds = {
                "GradeCell": ("grade", {"max_score": facts.get("points"), "cell_type": cell_type}),
                "SolutionCell": ("solution", {}),
            }
            for type, (flag, values) in kinds.items():
                if facts[flag]:
                    kept.add(id := self.put("base_cell", at | {"type": type}))
                    self.put(f"{flag}_cells", {"id": id}, **values)
                    self._cells[assignment, lesson.name, type, cell["id"]] = id
                    self._give_rows(notebook, id, flag)
        for table in ("base_cell", "source_cell"):
            self.keep_only(table, "notebook_id", notebook, kept)
        return notebook

    def _give_rows(self, notebook: str, cell: str, flag: str) -> None:
        """nbgrader expects a row for each cell of a submission, also of one that it graded."""
        table, more = ("grade", ", needs_manual_grade") if flag == "grade" else ("comment", "")
        self.db.execute(
            f"insert or ignore into {table} (id, notebook_id, cell_id{more}) select "
            f"lower(hex(randomblob(16))), id, ?{', 1' * bool(more)} from submitted_notebook "
            "where notebook_id = ?",
            [cell, notebook],
        )


def _checksum(cell: dict[str, Any]) -> str:
    facts = cell["metadata"]["nbgrader"]
    parts = [cell["source"], cell["cell_type"], facts["grade"], facts["solution"], facts["locked"]]
    parts += [facts["grade_id"], *[facts.get("points")] * facts["grade"]]
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


@contextmanager
def gradebook(path: Path, writing: bool) -> Iterator[Gradebook]:
    """While it is open for writing, formgrader waits, so no mark can slip in unseen."""
    if writing:
        ensure_gradebook(path)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db:
            db.row_factory = sqlite3.Row
            if writing:
                db.execute("begin immediate")
                db.execute(SHOWN)
                db.execute("drop table if exists autograde_marked")  # format 1's
            yield Gradebook(db)
            db.commit()
    except sqlite3.DatabaseError as error:
        raise CourseError(
            f"{path} cannot be used: {error}. If it is damaged, delete it: it is written again, "
            "with all marks but those entered in formgrader since the last command."
        ) from None


def ensure_gradebook(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        return
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader import api
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import URL, NullPool, create_engine

    partial = path.with_name(f".{path.name}{atomic.PARTIAL}")
    partial.unlink(missing_ok=True)
    url = URL.create("sqlite", database=str(partial))
    # Or else nbgrader runs the `alembic` command, which only an activated environment finds.
    with create_engine(url, poolclass=NullPool).begin() as connection:
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    api.Gradebook(url, COURSE_ID).close()
    partial.replace(path)
