"""Whose a file in Canvas's zip is: `NAME[_LATE]_USER_ATTACHMENT_FILE`.

Canvas takes `_12_` out of the middle of a name, but leaves `_12` at its end, as in `team_12`. A
file's own name can begin with a number too. So a run of three numbers has two readings.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from autograde.lms.records import PlatformError

UPLOAD = re.compile(
    r"(?:(?P<anonymous>(?P<tardy>LATE_)?anon_[A-Za-z0-9]{5})|(?P<name>[^\s.A-Z-]*?)"
    r"(?P<late>_LATE|_late)?_(?P<user>[0-9]+))"
    r"_(?:(?P<attachment>[0-9]+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
SHIFTED = re.compile(r"(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html)")


@dataclass(frozen=True)
class Attachment:
    item: str  # its name in the zip
    name: str
    user: str
    attachment: int  # 0 for text that was typed into Canvas
    file: str
    late: bool


def uploads(matches: Iterable[re.Match[str]], users: Collection[str]) -> list[Attachment]:
    """`users` are the ids in the course's gradebook, if that was given."""
    readings = list(map(_readings, matches))
    certain = [own[0].attachment for own in readings if len(own) == 1 and own[0].attachment]
    low, high = min(certain, default=0) / 3, max(certain, default=0) * 3
    names = defaultdict(set)
    for first, *_ in readings:
        names[first.user].add(first.name)
    # The surest first. A clue that leaves no reading, or both, decides nothing.
    clues: list[Callable[[Attachment], bool]] = [
        lambda upload: not upload.user.startswith("0"),
        lambda upload: upload.user in users,
        lambda upload: len(names.get(upload.user, ())) < 2,
        lambda upload: not upload.attachment or low <= upload.attachment <= high,
        lambda upload: not upload.attachment,
        lambda upload: min(int(upload.user), upload.attachment) >= 100,
        lambda upload: not re.search(r"_\d{5,}$", upload.name),
    ]
    return [_settled(own, clues) for own in readings]


def _readings(found: re.Match[str]) -> list[Attachment]:
    name, user = found["name"] or "", found["user"] or found["anonymous"].removeprefix("LATE_")
    late = bool(found["late"] or found["tardy"])
    first = _upload(found.string, name, user, found, late)
    rest = found["user"] and found["file"] and not late and SHIFTED.fullmatch(found["file"])
    if not rest:
        return [first]
    return [first, _upload(found.string, f"{name}_{user}", found["attachment"], rest, late)]


def _upload(item: str, name: str, user: str, rest: re.Match[str], late: bool) -> Attachment:
    file = rest["file"] or rest["typed"]
    return Attachment(item, name, user, int(rest["attachment"] or 0), file, late)


def _settled(readings: list[Attachment], clues: list[Callable[[Attachment], bool]]) -> Attachment:
    for clue in clues:
        if len(readings) > 1:
            readings = list(filter(clue, readings)) or readings
    if len(readings) > 1:
        first, second = readings
        raise PlatformError(
            f"{first.item} could be Canvas's user {first.user} or {second.user}: give Canvas's "
            "gradebook as --roster"
        )
    return readings[0]
