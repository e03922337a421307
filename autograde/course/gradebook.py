"""One assignment's rows in nbgrader's gradebook, read in a few queries and written in bulk.

Grading writes only the automatic columns, so people's marks and comments survive it.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, bindparam, insert, select, update
from sqlalchemy.exc import DatabaseError

from autograde.course.files import CourseError, Folder

COURSE_ID = "mlp"
Row = dict[str, Any]

# nbgrader does not record which answer a mark was given for, so this table of ours does.
MARKED = Table(
    "autograde_marked",
    MetaData(),
    Column("id", String(32), primary_key=True),  # the grade's
    Column("shown", String),  # a digest of the answer that formgrader has been showing
    Column("mark", String),  # the manual mark and comment, as last seen
    Column("marked", String),  # a digest of the answer that they were given for
)
STUDENT, SUBMISSION, NOTEBOOK, GRADE, COMMENT = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)


@contextmanager
def gradebook(folder: Folder) -> Iterator[Any]:
    path = folder.root / "gradebook.db"
    try:
        with api.Gradebook(f"sqlite:///{path}", COURSE_ID) as book:
            MARKED.create(book.engine, checkfirst=True)
            yield book
    except DatabaseError as error:
        raise CourseError(f"{path} cannot be used: {error.orig}.") from None


def naive(moment: datetime | None) -> datetime | None:
    """nbgrader keeps UTC without saying so."""
    return moment.replace(tzinfo=None) if moment else None


class Ledger:
    """Rows are plain dictionaries, made on first use. Change them with `put`, then `save`."""

    def __init__(self, book: Any, assignment: str) -> None:
        self.book, self.row = book, book.find_assignment(assignment)
        self._notebooks = {n.name: n.id for n in self.row.notebooks}
        self._graded = {(n.name, c.name): c.id for n in self.row.notebooks for c in n.grade_cells}
        self._answers = {
            (n.name, c.name): c.id for n in self.row.notebooks for c in n.solution_cells
        }
        submissions = select(SUBMISSION.c.id).where(SUBMISSION.c.assignment_id == self.row.id)
        notebooks = select(NOTEBOOK.c.id).where(NOTEBOOK.c.assignment_id.in_(submissions))
        grades = select(GRADE.c.id).where(GRADE.c.notebook_id.in_(notebooks))
        self._rows: dict[Table, dict[tuple[Any, ...], Row]] = {}
        self._load(STUDENT, ["id"], True)
        self._load(SUBMISSION, ["student_id", "assignment_id"], SUBMISSION.c.id.in_(submissions))
        self._load(NOTEBOOK, ["assignment_id", "notebook_id"], NOTEBOOK.c.id.in_(notebooks))
        self._load(GRADE, ["notebook_id", "cell_id"], GRADE.c.notebook_id.in_(notebooks))
        self._load(COMMENT, ["notebook_id", "cell_id"], COMMENT.c.notebook_id.in_(notebooks))
        self._load(MARKED, ["id"], MARKED.c.id.in_(grades))
        self._new: dict[Table, list[Row]] = defaultdict(list)
        self._changes: dict[tuple[Table, str], list[Row]] = defaultdict(list)

    def _load(self, table: Table, keys: list[str], where: Any) -> None:
        found = self.book.db.execute(select(table).where(where)).mappings()
        self._rows[table] = {tuple(r[k] for k in keys): {**r, "table": table} for r in found}

    def _get(self, table: Table, **keys: Any) -> Row:
        rows, key = self._rows[table], tuple(keys.values())
        if key not in rows:
            flags = {"needs_manual_grade": True, "flagged": False}
            blank = {name: flags.get(name) for name in table.columns.keys()}  # noqa: SIM118
            rows[key] = blank | {"id": api.new_uuid(), "table": table, "new": True} | keys
            self._new[table].append(rows[key])
        return rows[key]

    def student(self, student: str) -> Row:
        return self._get(STUDENT, id=student)

    def submission(self, student: str) -> Row:
        return self._get(SUBMISSION, student_id=student, assignment_id=self.row.id)

    def notebook(self, student: str, lesson: str) -> Row:
        submission = self.submission(student)["id"]
        return self._get(NOTEBOOK, assignment_id=submission, notebook_id=self._notebooks[lesson])

    def grade(self, student: str, lesson: str, cell: str) -> Row:
        notebook = self.notebook(student, lesson)["id"]
        return self._get(GRADE, notebook_id=notebook, cell_id=self._graded[lesson, cell])

    def comment(self, student: str, lesson: str, cell: str) -> Row:
        notebook = self.notebook(student, lesson)["id"]
        return self._get(COMMENT, notebook_id=notebook, cell_id=self._answers[lesson, cell])

    def marked(self, grade: Row) -> Row:
        return self._get(MARKED, id=grade["id"])

    def put(self, row: Row, **values: Any) -> None:
        for column, value in values.items():
            if row[column] != value:
                row[column] = value
                if "new" not in row:
                    self._changes[row["table"], column].append({"at": row["id"], "to": value})

    def save(self) -> None:
        for table in self._rows:
            if rows := self._new.pop(table, None):
                values = [{column.name: row[column.name] for column in table.c} for row in rows]
                self.book.db.execute(insert(table), values)
                for row in rows:
                    del row["new"]
        for (table, column), changes in self._changes.items():
            change = update(table).where(table.c.id == bindparam("at"))
            self.book.db.execute(change.values({column: bindparam("to")}), changes)
        self._changes.clear()
        self.book.db.commit()
