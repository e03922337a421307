"""What every platform's reader works with: the entries of a download, and whose they are."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from pathlib import Path, PurePosixPath

from autograde.lms.archive.entries import Entry
from autograde.lms.archive.litter import ENVIRONMENT_MARKS, before_litter
from autograde.lms.records import Origin, Student, Unplaced

Named = tuple[str, Entry]
"""An entry, with the name that its student knew it by."""


class Level:
    """The contents of one folder: for each name in it, the entries at or under that name."""

    def __init__(self, name: str, entries: Iterable[Entry]) -> None:
        self.name = name
        items = defaultdict(list)
        for entry in entries:
            items[entry.parts[0]].append(entry)
        self.items: dict[str, list[Entry]] = dict(sorted(items.items()))

    def is_folder(self, name: str) -> bool:
        return any(len(entry.parts) > 1 or not entry.source for entry in self.items[name])

    def has_work(self, name: str) -> bool:
        return any(entry.is_work for entry in self.items[name])

    def enter(self, name: str) -> "Level":
        inside = (entry for entry in self.items[name] if len(entry.parts) > 1)
        return Level(name, (replace(entry, parts=entry.parts[1:]) for entry in inside))

    def files(self, name: str, known_as: str = "") -> list[Named]:
        """Return the files in the folder `name`, or the file `name` as `known_as`."""
        files = (entry for entry in self.items[name] if entry.source)
        return by_age(("/".join(entry.parts[1:]) or known_as or name, entry) for entry in files)

    def matches(self, pattern: re.Pattern[str]) -> dict[str, re.Match[str]]:
        """Return the names that fit a platform's pattern, or none if most work does not fit."""
        found = {name: match for name in self.items if (match := pattern.fullmatch(name))}
        others = sum(self.has_work(name) for name in self.items if name not in found)
        return found if len(found) >= others else {}


@dataclass
class Claim:
    """A hand-in whose files have not been unpacked yet."""

    students: tuple[Student, ...]
    files: list[Named] = field(default_factory=list)
    submitted: datetime | None = None
    late_flag: bool = False
    notes: list[str] = field(default_factory=list)
    origin: Origin = field(default_factory=dict)
    serial: int = 0


@dataclass
class Sorting:
    """The TA's settings, and what has come up so far that belongs to no one student."""

    zone: tzinfo | None
    roster: Path | None
    titles: Collection[str] = ()  # of the course's lessons and assignments
    known: Collection[str] = ()  # the ids that the course has already
    unplaced: list[Unplaced] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def leave(self, level: Level, names: Iterable[str], reason: str) -> None:
        for name in sorted(names):
            self.unplaced.append(Unplaced(name, level.items[name][0].fault or reason))

    def in_zone(self, time: datetime | None) -> datetime | None:
        if time is None or time.tzinfo:
            return time
        if self.zone is None:
            self.note("The download's times have no time zone and none is set: they are not used.")
            return None
        return time.replace(tzinfo=self.zone)


def by_age(files: Iterable[Named]) -> list[Named]:
    """In a fixed order, whatever the file system's."""
    return sorted(files, key=lambda file: (file[1].modified, PurePosixPath(file[0]).stem, file[0]))


def of_upload(files: Iterable[Named], upload: int) -> list[Named]:
    return [(name, replace(entry, upload=upload)) for name, entry in files]


def has_work(files: Iterable[Named]) -> bool:
    return any(entry.is_work for _, entry in files)


def without_litter(entries: list[Entry]) -> list[Entry]:
    """Drop litter but keep the folder that held it, whose student may have nothing else."""
    environments = {entry.parts[:-1] for entry in entries if entry.parts[-1] in ENVIRONMENT_MARKS}
    kept = []
    for entry in entries:
        if parts := before_litter(entry.parts, environments):
            kept.append(entry if parts == entry.parts else Entry(parts))
    return kept
