"""The extensions that were granted on a platform. They count beside those in `course.toml`."""

from collections.abc import Mapping
from datetime import UTC, datetime

from autograde.course import files
from autograde.course.assignments import Assignment
from autograde.course.files import Folder


def _stored(folder: Folder) -> dict[str, dict[str, str]]:
    return files.read_json(folder.extensions)["granted"] if folder.extensions.exists() else {}


def load(folder: Folder, assignments: Mapping[str, Assignment]) -> None:
    for name, granted in _stored(folder).items():
        if name in assignments:
            assignments[name].granted.clear()
            assignments[name].granted.update(
                {student: datetime.fromisoformat(time) for student, time in granted.items()}
            )


def store(folder: Folder, assignment: Assignment, listed: Mapping[str, datetime | None]) -> None:
    """A student who is listed with None has no extension there, or no longer has one."""
    stored = _stored(folder)
    known: dict[str, datetime | None] = {**assignment.granted, **listed}
    granted = {id: time.astimezone(UTC).isoformat() for id, time in known.items() if time}
    if granted != stored.get(assignment.name, {}):
        files.write_json(folder.extensions, {"granted": stored | {assignment.name: granted}})
        load(folder, {assignment.name: assignment})
