"""The folder in which a learner works. In a clone that is never the tracked `notebooks/`."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from autograde import atomic
from autograde.course.files import CourseError
from autograde.judge.catalog import INSTALLED

IN_A_CLONE = "my-course"  # which git ignores


def notebooks_in(folder: Path) -> list[Path]:
    paths = [folder / f"{lesson}.ipynb" for lesson in INSTALLED.lesson_names()]
    return [path for path in paths if path.is_file()]


def _is_tracked(folder: Path) -> bool:
    folder = folder.resolve()
    marks = folder.with_name("pyproject.toml"), folder.with_name("autograde") / "lessons"
    return folder.name == "notebooks" and all(mark.exists() for mark in marks)


def _by_default() -> Path:
    return Path() if notebooks_in(Path()) else Path("notebooks")


def to_work_in(folder: Path | None) -> Path:
    folder = folder or _by_default()
    if not _is_tracked(folder):
        return folder
    own = folder.resolve().with_name(IN_A_CLONE)
    return Path(IN_A_CLONE) if own.parent == Path.cwd().resolve() else own


def course_notebooks(folder: Path | None = None) -> list[Path]:
    if found := notebooks_in(folder or to_work_in(None)) or notebooks_in(folder or _by_default()):
        return found
    if folder:
        raise CourseError(f"{folder} is a folder that holds no notebook of the course.")
    raise CourseError("No notebook of the course is here. Name their folder, or run autograde lab.")


def set_up(folder: Path) -> Iterator[str]:
    """Add the notebooks that are missing. Yields a line for each step."""
    from autograde.build.rebuild import write_notebooks  # slow, and `check` does without

    tracked = folder.resolve().with_name("notebooks")
    if folder.resolve().name == IN_A_CLONE and _is_tracked(tracked):
        yield from _bring_along(tracked, folder)
    missing = [n for n in INSTALLED.lesson_names() if not (folder / f"{n}.ipynb").exists()]
    write_notebooks(folder, missing, "student")
    kept = len(INSTALLED.lesson_names()) - len(missing)
    yield f"The notebooks are in {folder}: {len(missing)} new, {kept} kept."


def _bring_along(tracked: Path, folder: Path) -> Iterator[str]:
    """Move work out of `notebooks/`, and leave that as git has it, so that a pull goes through."""
    from autograde.build import notebook, rebuild
    from autograde.build.materials import OURS

    for path in sorted(tracked.rglob("*")):
        name = path.relative_to(tracked)
        if not path.is_file() or any(part.startswith(".") for part in name.parts):
            continue
        content, target, blank = path.read_bytes(), folder / name, None
        if path in notebooks_in(tracked):
            blank = notebook.dumps(notebook.edition(OURS, path.stem).notebook()).encode()
            is_run = b'"output_type"' in content
            if not is_run and not rebuild.holds_work(tracked, path.stem, "student"):
                continue
        if target.exists() and (not blank or target.read_bytes() != blank):
            spares = (target.with_stem(f"{path.stem}-from-notebooks-{n}") for n in count(1))
            target = target if target.read_bytes() == content else _first_free(spares)
        atomic.write(target, content)
        atomic.write(path, blank) if blank else path.unlink()
        yield f"Moved your {Path('notebooks', name)} to {target}."


def _first_free(paths: Iterator[Path]) -> Path:
    return next(path for path in paths if not path.exists())
