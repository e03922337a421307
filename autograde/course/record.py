"""The course's record: an SQLite file to which rows are only added, and files kept by content."""

import getpass
import hashlib
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from autograde import atomic
from autograde.course.files import FORMAT, CourseError, digest
from autograde.course.rows import KINDS, Row

R = TypeVar("R", bound=Row)

DATABASE = "record.db"
TABLES = sorted({kind.table for kind in KINDS.values()})
SCHEMA = """
create table {0} (seq integer primary key, at text, who text, kind text, body text);
create trigger {0}_kept before delete on {0} begin select raise(abort, 'rows are only added'); end;
create trigger {0}_fixed before update on {0} begin select raise(abort, 'rows are only added'); end;
"""


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(KINDS[kind])


def _filled_in(row: R, seq: int, at: datetime, who: str) -> R:
    vars(row).update(seq=seq, at=at, who=who)
    return row


class Record:
    """All rows are in memory. New ones are kept only once they are committed."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder, self._db, self._seq, self._who = folder, db, 0, "someone"
        with suppress(KeyError, OSError):
            self._who = getpass.getuser()
        self._rows: dict[type[Row], list[Any]] = defaultdict(list)
        self._bodies: set[bytes] = set()
        for table in TABLES:
            for seq, at, who, kind, body in db.execute(f"select * from {table} order by seq"):
                row = _adapter(kind).validate_json(body)
                self._keep(_filled_in(row, seq, datetime.fromisoformat(at), who), body)

    def all(self, kind: type[R]) -> list[R]:
        """Oldest first."""
        return self._rows[kind]

    def add(self, row: R) -> R:
        body, now = self._body(row), datetime.now(UTC)
        values = self._seq + 1, now.isoformat(), self._who, row.kind, body
        self._db.execute(f"insert into {row.table} values (?, ?, ?, ?, ?)", values)
        self._keep(_filled_in(row, self._seq + 1, now, self._who), body)
        return row

    def add_new(self, row: Row) -> bool:
        """Unless the very same row is there."""
        is_new = _fingerprint(row.kind, self._body(row)) not in self._bodies
        return is_new and bool(self.add(row))

    def commit(self) -> None:
        self._db.commit()

    def trial(self) -> "Record":
        """A copy in memory, to see what a change would do."""
        copy = sqlite3.connect(":memory:")
        self._db.backup(copy)
        return Record(self.folder, copy)

    def path(self, file: str) -> Path:
        return self.folder / "files" / file[:2] / file

    def store(self, content: bytes) -> str:
        atomic.write(self.path(file := digest(content)), content)
        return file

    def _body(self, row: Row) -> str:
        adapter, unset = _adapter(row.kind), {"seq", "at", "who"}
        return adapter.dump_json(row, exclude=unset).decode()

    def _keep(self, row: Row, body: str) -> None:
        self._rows[type(row)].append(row)
        self._bodies.add(_fingerprint(row.kind, body))
        self._seq = max(self._seq, row.seq)


def _fingerprint(kind: str, body: str) -> bytes:
    return hashlib.sha256(f"{kind} {body}".encode()).digest()[:12]


@contextmanager
def open_record(folder: Path) -> Iterator[Record]:
    path = folder / DATABASE
    path.open("r+b").close()  # SQLite would not say that it is a matter of permissions
    try:
        with closing(sqlite3.connect(path)) as db:
            ((found,),) = db.execute("pragma user_version")
            if found > FORMAT:
                raise CourseError(
                    f"{path} is in format {found}, from a newer release of the course; this one "
                    f"reads format {FORMAT}. Install that release."
                )
            yield _loaded(folder, db)
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{path} cannot be used: {error}.") from None


def _loaded(folder: Path, db: sqlite3.Connection) -> Record:
    try:
        return Record(folder, db)
    except (KeyError, ValidationError) as error:
        raise CourseError(f"{folder / DATABASE} holds a row that is damaged or unknown.") from error


@contextmanager
def new_record(folder: Path) -> Iterator[Record]:
    """It appears at `folder` only once it is complete."""
    partial = folder.with_name(f".{folder.name}{atomic.PARTIAL}")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    with closing(sqlite3.connect(partial / DATABASE)) as db:
        tables = "".join(map(SCHEMA.format, TABLES))
        db.executescript(f"begin; {tables} pragma user_version = {FORMAT}; commit;")
        yield Record(partial, db)
        db.commit()
    partial.rename(folder)
