"""Opening a course folder, or making one where that can harm nothing."""

import os
import secrets
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from autograde import atomic
from autograde.build.materials import of_course
from autograde.build.self_check import blaming
from autograde.course import formgrader, migration, privacy, releases
from autograde.course.assignments import assignments
from autograde.course.course import Course
from autograde.course.files import CourseError, Folder
from autograde.course.nbgrader_db import ensure_gradebook
from autograde.course.outputs import Outputs
from autograde.course.record import DATABASE, new_record, open_record
from autograde.course.refreshing import refresh
from autograde.course.settings import read_settings
from autograde.lms.archive.litter import DESKTOP_LITTER

TEMPLATE = Path(__file__).with_name("course.toml")
WELCOME = ("course.toml", "lessons")  # what a folder may hold before it becomes a course


@contextmanager
def opened(root: Path, create: bool = False, policy: str | None = None) -> Iterator[Course]:
    """Only one command at a time gets a course. A new one that has no settings gets `policy`."""
    folder, notes = Folder(root.resolve()), list[str]()
    if root.exists() and not root.is_dir():
        raise CourseError(f"{root} is a file, and a course is a folder.")
    try:
        if not is_course(root):
            _found(root, create, policy)
        if not folder.settings.is_file():
            copy = folder.last_settings
            raise CourseError(
                f"{root} has lost its course.toml, which holds its deadlines and points: put it "
                "back." + f" The one last used is kept as {copy}." * copy.exists()
            )
        with privacy.kept_private(root, notes), _locked(root), blaming(folder.lessons):
            privacy.keep_out_of_git(root)
            settings, materials = read_settings(folder.settings), of_course(folder.lessons)
            seed, outputs = _seed(folder), Outputs(folder)
            if not folder.record.exists():
                _require_nothing_lost(folder)
                with new_record(folder.record) as record:
                    _begin(Course(folder, settings, record, materials, seed, outputs, notes))
            migration.clear_away(folder)
            with open_record(folder.record) as record:
                yield Course(folder, settings, record, materials, seed, outputs, notes)
    except PermissionError as error:
        if _is_anothers(folder.root, error):
            raise privacy.no_access(root, error) from None
        raise


def _require_nothing_lost(folder: Folder) -> None:
    if folder.made.exists() and not migration.is_format_1(folder):
        raise CourseError(
            f"{folder.record} is missing, and held all of the course's work and marks: put it back."
        )


def _begin(course: Course) -> None:
    if migration.is_format_1(course.folder):
        migration.migrate(course)
        course.notes.append("The course folder is now in format 2, with the marks that it had.")
    else:
        with ProcessPoolExecutor(1) as aside:  # each of the two takes a second
            made = aside.submit(ensure_gradebook, course.folder.gradebook)
            for edition in releases.installed(course.materials).values():
                releases.add(course, edition)
            made.result()
    releases.note_handouts(course)


def catch_up(course: Course) -> None:
    """Take in what people have changed since the last command, in formgrader or the settings."""
    formgrader.take_entries(course)
    releases.note_handouts(course)
    course.record.commit()
    refresh(course)


def is_course(root: Path) -> bool:
    folder = Folder(root)
    return (
        folder.seed.is_file() or folder.made.is_file() or folder.record.joinpath(DATABASE).exists()
    )


def _found(root: Path, create: bool, policy: str | None) -> None:
    """The seed comes last, as it makes the folder a course."""
    if not create:
        problem = "is not a course folder" if root.exists() else "is not there"
        raise CourseError(
            f"{root} {problem}. Check the name, or make a course with: "
            f"autograde release --course {root}"
        )
    require_vacant(root)
    folder = Folder(root)
    root.parent.mkdir(parents=True, exist_ok=True)
    root.mkdir(mode=0o700, exist_ok=True)  # which on Windows sets its access list
    with privacy.kept_private(root, []):
        if not folder.settings.exists():
            atomic.write(folder.settings, policy or TEMPLATE.read_bytes())
        _seed(folder)


def require_vacant(root: Path) -> None:
    """Stop, unless a course can be made here."""
    if other := next(_foreign_files(root), None):
        raise CourseError(
            f"{root} is not a course folder, and holds other files, such as {other}. Make the "
            "course in a new or empty folder."
        )
    folder = Folder(root.resolve())
    if folder.settings.exists():  # a slip in them leaves the folder untouched
        with blaming(folder.lessons):
            editions = releases.installed(of_course(folder.lessons))
        assignments(read_settings(folder.settings), editions)


def _foreign_files(root: Path) -> Iterator[Path]:
    for above, folders, names in os.walk(root):
        if Path(above) == root:
            folders[:], names = ([n for n in each if n not in WELCOME] for each in (folders, names))
        for name in sorted(names):
            if name not in DESKTOP_LITTER and not name.endswith(atomic.PARTIAL):
                yield Path(above, name).relative_to(root)


def _is_anothers(root: Path, error: PermissionError) -> bool:
    inside = error.filename and Path(os.path.abspath(error.filename)).is_relative_to(root)
    return bool(inside) and os.name == "posix" and os.path.isdir(root)


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    lock = FileLock(root / ".lock", mode=0o660)
    try:
        lock.acquire(timeout=2)  # the workers of a run that was killed take a moment to go
    except Timeout:
        raise CourseError(f"Another autograde command is at work in {root}: let it end.") from None
    try:
        yield
    finally:
        lock.release()


def _seed(folder: Folder) -> str:
    path = folder.seed
    if not path.exists():
        folder.hidden.mkdir(mode=0o700, exist_ok=True)
        atomic.write(path, secrets.token_hex(16) + "\n")
    if not (seed := path.read_text(encoding="utf-8-sig", errors="replace").strip()):
        raise CourseError(f"{path} is empty: put it back, or delete it to have a new one drawn.")
    return seed
