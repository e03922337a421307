"""Opening a course folder: make it if it is missing, and keep it in step with the lessons."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

import solutions
from autograde.course import files
from autograde.course.assignments import Assignment, assignments
from autograde.course.files import CourseError, Folder
from autograde.course.settings import Settings, read_settings
from autograde.judge import catalog, key
from autograde.judge.exercise import module_of
from autograde.runner.limits import Limits

COURSE_ID = "mlp"
NBGRADER_CONFIG = f'''"""For stock nbgrader, whose feedback and export overwrite none of ours."""

from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{COURSE_ID}"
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

    @property
    def lessons(self) -> list[str]:
        return [lesson for each in self.assignments.values() for lesson in each.lessons]

    def assignment_of(self, lesson: str) -> Assignment:
        return next(a for a in self.assignments.values() if lesson in a.lessons)

    def named(self, name: str) -> Assignment:
        if name not in self.assignments:
            known = ", ".join(self.assignments)
            raise CourseError(f"The course has no assignment {name!r}. It has {known}.")
        return self.assignments[name]

    def edition(self, assignment: str) -> str:
        """Changes with whatever could change a mark."""
        return files.digest(self.editions[assignment], repr(self.limits))

    @cached_property
    def editions(self) -> dict[str, str]:
        """For each assignment, a digest of whatever could change its notebooks or its checks."""
        package, library = catalog.LESSONS.parent, Path(solutions.__file__).parent
        modules = [module_of(lesson) for lesson in self.lessons]
        engine = [p for p in package.iterdir() if p.is_dir() and p != catalog.LESSONS]
        shared = [p for p in library.glob("*.py") if p.stem not in modules]
        code, editions = _digest_of(*engine, *shared), {}
        for name, assignment in self.assignments.items():
            for lesson in assignment.lessons:  # each builds on all before it
                own = catalog.folder(lesson), library / f"{module_of(lesson)}.py"
                code = files.digest(code, _digest_of(*own))
            chosen = [(s.lesson, s.points, s.questions, s.hints) for s in assignment.sheets]
            editions[name] = files.digest(code, self.seed, repr(chosen))
        return editions


def _digest_of(*roots: Path) -> str:
    paths = sorted(path for root in roots for path in [root, *root.rglob("*")])
    return files.digest(*(p.read_bytes() for p in paths if p.suffix in (".py", ".md", ".json")))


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
    if not (seed := path.read_text(encoding="utf-8-sig", errors="replace").strip()):
        raise CourseError(f"{path} is empty: put it back, or delete it to have a new one drawn.")
    return seed


def _refresh(course: Course) -> None:
    """Write nbgrader's sources, the hidden answers and the gradebook's cells, where outdated."""
    folder, record = course.folder, course.folder.hidden / "made.json"
    made = files.read_json(record) if record.exists() else {"editions": {}, "sources": {}}
    if not (folder.root / "nbgrader_config.py").exists():
        files.write(folder.root / "nbgrader_config.py", NBGRADER_CONFIG)
    dropped = sorted(made["editions"].keys() - course.editions.keys())
    outdated = [
        name
        for name, edition in course.editions.items()
        if edition != made["editions"].get(name) or not _is_complete(course, name)
    ]
    if not dropped and not outdated:
        return

    from autograde.build import bundle, keys, notebook  # slow to import, and seldom needed
    from autograde.course.cells import set_cells

    set_cells(course, dropped + outdated)  # first, since it may refuse
    sources = made["sources"]
    for name in dropped + outdated:
        _clear_source(folder, name, sources)
    for assignment in map(course.named, outdated):
        for path, content in bundle.handout(assignment.sheets, "source").items():
            files.write(folder.root / "source" / assignment.name / path, content)
            if path.endswith(".ipynb"):
                sources[f"{assignment.name}/{path}"] = files.digest(content)
        for sheet in assignment.sheets:
            hidden = keys.hidden_keys(sheet.lesson, course.seed)
            files.write(folder.hidden_keys(sheet.lesson), key.dumps(hidden))
            files.write(folder.master(sheet.lesson), notebook.dumps(notebook.notebook(sheet)))
    files.write_json(record, {"editions": course.editions, "sources": sources})


def _is_complete(course: Course, assignment: str) -> bool:
    folder, lessons = course.folder, course.assignments[assignment].lessons
    needed = [folder.gradebook, folder.root / "source" / assignment]
    needed += [*map(folder.master, lessons), *map(folder.hidden_keys, lessons)]
    return all(path.exists() for path in needed)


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
