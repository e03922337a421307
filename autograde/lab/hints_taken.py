"""How many hints a learner has had, kept so that a restart does not take them back."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograde.lab.session import Session, under_nbgrader

FILE = ".autograde-hints.json"  # the grader passes over a name that begins with a dot


def one_more(session: Session, name: str, most: int) -> int:
    stored = (_read(path).get(key + name, 0) for path, key in _places(session))
    count = session.hints_shown[name] = min(
        max([session.hints_shown.get(name, 0), *stored]) + 1, most
    )
    for path, key in _places(session):
        with suppress(OSError):
            path.write_text(json.dumps(_read(path) | {key + name: count}), encoding="utf-8")
            break
    return count


def _places(session: Session) -> Iterator[tuple[Path, str]]:
    """Beside the notebook or, if that folder is read-only, at home. Each has its start of a key."""
    if under_nbgrader():
        return
    yield session.folder / FILE, f"{session.sheet.lesson}/"
    with suppress(RuntimeError):  # there is no home
        yield Path.home() / FILE, f"{session.folder.as_posix()}/{session.sheet.lesson}/"


def _read(path: Path) -> dict[str, int]:
    try:
        counts = json.loads(path.read_bytes()).items()
    except (OSError, ValueError, AttributeError):
        return {}
    return {key: count for key, count in counts if isinstance(count, int)}
