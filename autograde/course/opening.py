"""Opening a course folder: make it if it is missing, and keep it in step with the lessons."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

import solutions
from autograde.course import files
from autograde.course.assignments import Assignment, assignments
from autograde.course.files import CourseError, Folder
from autograde.course.settings import Settings, read_settings
from autograde.judge import catalog, key
from autograde.runner.limits import Limits

NBGRADER_CONFIG = '''"""Stock nbgrader's settings. Its feedback and export go where they overwrite none of ours."""

from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "mlp"
c.CourseDirectory.feedback_directory = "nbgrader_feedback"
c.ExportPlugin.to = str(Path(__file__).resolve().parent / "nbgrader_grades.csv")
c.ExecutePreprocessor.timeout = 300  # seconds for a cell: the capstone trains a network
'''


@dataclass(frozen=True)
class Course:
    folder: Folder
    settings: Settings
    assignments: dict[str, Assignment]
    seed: str

    @property
    def limits(self) -> Limits:
        return Limits(**self.settings.limits)

    def assignment_of(self, lesson: str) -> Assignment:
        return next(a for a in self.assignments.values() if lesson in a.lessons)

    def named(self, name: str) -> Assignment:
        if name not in self.assignments:
            known = ", ".join(self.assignments)
            raise CourseError(f"The course has no assignment {name!r}. It has {known}.")
        return self.assignments[name]

    def edition(self, assignment: Assignment) -> str:
        """Changes with whatever could change a notebook or a mark."""
        chosen = [(s.lesson, s.points, s.questions, s.hints) for s in assignment.sheets]
        return files.digest(_code_digest(), self.seed, repr(chosen), repr(self.limits))


@cache
def _code_digest() -> str:
    roots = [catalog.LESSONS.parent, Path(solutions.__file__).parent]
    paths = [p for root in roots for p in root.rglob("*") if p.suffix in (".py", ".md", ".json")]
    return files.digest(*(path.read_bytes() for path in sorted(paths)))


@contextmanager
def opened(root: Path, create: bool = False) -> Iterator[Course]:
    """Only one command at a time gets a course folder."""
    folder = Folder(root.resolve())
    if root.exists() and not root.is_dir():
        raise CourseError(f"{root} is a file, and a course is a folder.")
    if not create and not folder.settings.is_file():
        raise CourseError(f"{root} is not a course folder: it has no course.toml.")
    folder.root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.root / ".lock")
    try:
        lock.acquire(timeout=2)  # the workers of a run that was killed take a moment to go
    except Timeout:
        raise CourseError(f"Another autograde command is at work in {root}: let it end.") from None
    try:
        if not folder.settings.exists():
            files.write(folder.settings, Path(__file__).with_name("course.toml").read_bytes())
        settings = read_settings(folder.settings)
        course = Course(folder, settings, assignments(settings), _seed(folder))
        _refresh(course)
        yield course
    finally:
        lock.release()


def _seed(folder: Folder) -> str:
    path = folder.hidden / "seed"
    if not path.exists():
        folder.hidden.mkdir(mode=0o700, exist_ok=True)
        files.write(path, secrets.token_hex(16) + "\n")
    return path.read_text(encoding="utf-8-sig").strip()


def _refresh(course: Course) -> None:
    """Write nbgrader's sources, the hidden answers and the gradebook's cells, where outdated."""
    folder, record = course.folder, course.folder.hidden / "made.json"
    made = files.read_json(record) if record.exists() else {"editions": {}, "sources": {}}
    editions = {name: course.edition(a) for name, a in course.assignments.items()}
    if not (folder.root / "nbgrader_config.py").exists():
        files.write(folder.root / "nbgrader_config.py", NBGRADER_CONFIG)
    needed = [folder.root / "gradebook.db", *(folder.root / "source" / name for name in editions)]
    if editions == made["editions"] and all(path.exists() for path in needed):
        return

    from autograde.build import bundle, keys, notebook  # slow to import, and seldom needed
    from autograde.course.cells import set_cells

    dropped = made["editions"].keys() - editions.keys()
    set_cells(course, dropped)  # first, since it may refuse
    for name in [*dropped, *editions]:
        _clear_source(folder, name, made["sources"])
    sources = {}
    for name, assignment in course.assignments.items():
        for path, content in bundle.handout(assignment.sheets, "source").items():
            files.write(folder.root / "source" / name / path, content)
            if path.endswith(".ipynb"):
                sources[f"{name}/{path}"] = files.digest(content)
        for sheet in assignment.sheets:
            hidden = keys.hidden_keys(sheet.lesson, course.seed)
            files.write(folder.hidden_keys(sheet.lesson), key.dumps(hidden))
            files.write(folder.master(sheet.lesson), notebook.dumps(notebook.notebook(sheet)))
    files.write_json(record, {"editions": editions, "sources": sources})


def _clear_source(folder: Folder, assignment: str, written: dict[str, str]) -> None:
    """Take out what we put there. A notebook that staff have edited is kept in `hidden/edited`."""
    source = folder.root / "source" / assignment
    for package in ("autograde", "solutions"):
        shutil.rmtree(source / package, ignore_errors=True)
    for path in [source / f"{lesson}.ipynb" for lesson in catalog.lesson_names()]:
        if path.exists():
            content = path.read_bytes()
            if (found := files.digest(content)) != written.get(f"{assignment}/{path.name}"):
                files.write(folder.hidden / "edited" / f"{path.stem}-{found[:8]}.ipynb", content)
            path.unlink()
    (source / "requirements.txt").unlink(missing_ok=True)
    if source.is_dir() and not any(source.iterdir()):
        source.rmdir()
