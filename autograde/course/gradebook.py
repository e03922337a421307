"""One assignment's rows in nbgrader's gradebook, read in a few queries and written in bulk.

Grading writes only the automatic columns, so people's marks and comments survive it. This is
plain SQL because importing nbgrader takes as long as grading a hundred notebooks.
"""

import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from typing import Any

from autograde.course.files import CourseError, Folder

Row = dict[str, Any]

# nbgrader does not record which answer a mark was given for, so this table of ours does.
MARKED = """create table if not exists autograde_marked (
    id text primary key, -- the grade's
    shown text, -- a digest of the answer that formgrader has been showing
    mark text, -- the manual mark and comment, as last seen
    marked text -- a digest of the answer that they were given for
)"""

_SUBMISSIONS = "select id from submitted_assignment where assignment_id = :id"
_NOTEBOOKS = f"select id from submitted_notebook where assignment_id in ({_SUBMISSIONS})"
_GRADES = f"select id from grade where notebook_id in ({_NOTEBOOKS})"
# For each table: the columns that identify a row, and which rows are the assignment's.
TABLES = {
    "student": (["id"], "1"),
    "submitted_assignment": (["student_id", "assignment_id"], f"id in ({_SUBMISSIONS})"),
    "submitted_notebook": (["assignment_id", "notebook_id"], f"id in ({_NOTEBOOKS})"),
    "grade": (["notebook_id", "cell_id"], f"notebook_id in ({_NOTEBOOKS})"),
    "comment": (["notebook_id", "cell_id"], f"notebook_id in ({_NOTEBOOKS})"),
    "autograde_marked": (["id"], f"id in ({_GRADES})"),
}
DEFAULTS = {"needs_manual_grade": True, "flagged": False}


@contextmanager
def gradebook(folder: Folder) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(folder.gradebook, timeout=60)) as db:  # formgrader shares it
            db.row_factory = sqlite3.Row
            db.execute(MARKED)
            yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{folder.gradebook} cannot be used: {error}.") from None


def _stored(value: Any) -> Any:
    """As SQLAlchemy keeps it: a time in UTC without saying so, a span as a time after 1970."""
    if isinstance(value, timedelta):
        value = datetime(1970, 1, 1) + value
    return f"{value:%Y-%m-%d %H:%M:%S.%f}" if isinstance(value, datetime) else value


def hand_on(db: sqlite3.Connection, assignment: str, heirs: dict[str, str]) -> None:
    """Put submissions, with their marks, under other students. Two may change places."""
    own = "assignment_id = (select id from assignment where name = ?)"
    found = db.execute(f"select student_id, id from submitted_assignment where {own}", [assignment])
    ids: dict[str, str] = dict(map(tuple, found))
    free = {old: new for old, new in heirs.items() if new not in ids or new in heirs}
    moves = [(new, ids[old]) for old, new in free.items() if old in ids]
    move = "update submitted_assignment set student_id = ? where id = ?"
    db.executemany(move, [(None, id) for _, id in moves])
    db.executemany(move, moves)
    db.executemany("insert or ignore into student (id) values (?)", [[new] for new, _ in moves])
    unused = "id not in (select student_id from submitted_assignment)"
    db.executemany(f"delete from student where id = ? and {unused}", [[old] for old in heirs])
    db.commit()


class Ledger:
    """Rows are plain dictionaries, made on first use. Change them with `put`, then `save`."""

    def __init__(self, db: sqlite3.Connection, assignment: str) -> None:
        self._db = db
        found = db.execute("select * from assignment where name = ?", [assignment]).fetchone()
        if found is None:
            raise CourseError(
                f"gradebook.db has lost the assignment {assignment}: delete hidden/made.json "
                "to have it entered again."
            )
        self.assignment = dict(found, table="assignment")
        cells = db.execute(
            "select notebook.name, notebook.id, type, base_cell.name, base_cell.id from base_cell "
            "join notebook on notebook_id = notebook.id where assignment_id = :id",
            self.assignment,
        ).fetchall()
        self._notebooks = {lesson: id for lesson, id, *_ in cells}
        self._cells = {(lesson, kind, name): id for lesson, _, kind, name, id in cells}
        self._columns: dict[str, list[str]] = {}
        self._rows: dict[str, dict[tuple[str, ...], Row]] = {}
        for table, (keys, where) in TABLES.items():
            rows = db.execute(f"select * from {table} where {where}", self.assignment)
            self._columns[table] = [column[0] for column in rows.description]
            self._rows[table] = {tuple(r[k] for k in keys): dict(r, table=table) for r in rows}
        self._new: dict[str, list[Row]] = defaultdict(list)
        self._changes: dict[tuple[str, str], list[tuple[Any, str]]] = defaultdict(list)

    def _get(self, table: str, *key: str) -> Row:
        rows = self._rows[table]
        if key not in rows:
            rows[key] = {column: DEFAULTS.get(column) for column in self._columns[table]}
            rows[key] |= {"id": uuid.uuid4().hex, "table": table, "new": True}
            rows[key].update(zip(TABLES[table][0], key, strict=True))
            self._new[table].append(rows[key])
        return rows[key]

    def student(self, student: str) -> Row:
        return self._get("student", student)

    def submission(self, student: str) -> Row:
        return self._get("submitted_assignment", student, self.assignment["id"])

    def notebook(self, student: str, lesson: str) -> Row:
        submission = self.submission(student)["id"]
        return self._get("submitted_notebook", submission, self._notebooks[lesson])

    def grade(self, student: str, lesson: str, cell: str) -> Row:
        notebook = self.notebook(student, lesson)["id"]
        return self._get("grade", notebook, self._cell(lesson, "GradeCell", cell))

    def comment(self, student: str, lesson: str, cell: str) -> Row:
        notebook = self.notebook(student, lesson)["id"]
        return self._get("comment", notebook, self._cell(lesson, "SolutionCell", cell))

    def marked(self, grade: Row) -> Row:
        return self._get("autograde_marked", grade["id"])

    def _cell(self, lesson: str, kind: str, name: str) -> str:
        if (lesson, kind, name) not in self._cells:
            raise CourseError(
                f"gradebook.db has lost the cell {name} of {lesson}: delete hidden/made.json to "
                "have it entered again."
            )
        return str(self._cells[lesson, kind, name])

    def put(self, row: Row, **values: Any) -> None:
        for column, value in zip(values, map(_stored, values.values()), strict=True):
            if row[column] != value:
                row[column] = value
                if "new" not in row:
                    self._changes[row["table"], column].append((value, row["id"]))

    def save(self) -> None:
        for table, rows in self._new.items():
            values = ", ".join(f":{column}" for column in self._columns[table])
            self._db.executemany(f"insert into {table} values ({values})", rows)
            for row in rows:
                del row["new"]
        for (table, column), changes in self._changes.items():
            self._db.executemany(f"update {table} set {column} = ? where id = ?", changes)
        self._new.clear()
        self._changes.clear()
        self._db.commit()
