"""nbgrader's `submitted/STUDENT/ASSIGNMENT/`, each with an optional timestamp.txt."""

import re
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

from autograde.lms.archive.entries import Entry, read_text
from autograde.lms.claims import Claim, Level, Sorting
from autograde.lms.records import MB, PlatformError, Student, Unplaced

TIMESTAMP = "timestamp.txt"


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    if not _is_submitted(level):
        return None
    folders = [name for name in level.items if level.is_folder(name)]
    sorting.leave(level, level.items.keys() - folders, "it is in no student's folder")
    claims = []
    for id in folders:
        own = level.enter(id)
        assignments = [name for name in own.items if own.is_folder(name)]
        for name in sorted(own.items.keys() - assignments):
            sorting.unplaced.append(Unplaced(f"{id}/{name}", "it is in no assignment's folder"))
        claims += [_claim(own, name) for name in assignments] or [Claim((Student(id),))]
    return claims


def _is_submitted(level: Level) -> bool:
    """One student's timestamp.txt does not make a folder nbgrader's, nor does the name alone."""
    entries = [entry for item in level.items.values() for entry in item]
    stamped = {entry.parts[0] for entry in entries if entry.parts[2:] == (TIMESTAMP,)}
    if 2 * len(stamped) > sum(map(level.has_work, level.items)):
        return True
    depths = [len(entry.parts) for entry in entries if entry.is_work]
    return level.name == "submitted" and 2 * sum(depth >= 3 for depth in depths) > len(depths)


def _claim(own: Level, assignment: str) -> Claim:
    claim = Claim((Student(own.name),), origin={"assignment": assignment})
    for name, entry in own.files(assignment):
        if name != TIMESTAMP:
            claim.files.append((name, entry))
            continue
        try:
            claim.submitted = _time(entry)
        except (PlatformError, ValueError, KeyError, OSError):
            claim.notes.append(f"{TIMESTAMP} cannot be read, so the time is unknown.")
    return claim


def _time(entry: Entry) -> datetime:
    text = read_text(entry, MB).strip()
    zone = re.search(r"\s([A-Za-z][\w/+-]*)$", text)
    if zone:
        named = ZoneInfo("UTC" if zone[1] == "Z" else zone[1])
        return datetime.fromisoformat(text[: zone.start()]).replace(tzinfo=named)
    time = datetime.fromisoformat(re.sub(r"\s(?=[+-])", "", text))
    # To nbgrader, a time without a zone is UTC.
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)
