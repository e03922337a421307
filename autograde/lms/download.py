"""From whatever the TA points at to a list of hand-ins."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from datetime import tzinfo
from pathlib import Path

from autograde.lms.archive.entries import entry_on_disk, is_archive, list_folder, list_zip
from autograde.lms.archive.unpack import OverTotal, Unpacker, in_units
from autograde.lms.claims import Claim, Level, Sorting, by_age, without_litter
from autograde.lms.platforms import (
    blackboard,
    brightspace,
    canvas,
    canvas_names,
    folders,
    gradescope,
    moodle,
    nbgrader_folder,
)
from autograde.lms.records import Download, DownloadLimits, PlatformError, Student, Unplaced

# Each returns None, and records nothing, unless the layout is its own. Canvas's is the loosest.
READERS = {
    "gradescope": gradescope.read,
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "brightspace": brightspace.read,
    "canvas": canvas.read,
    "nbgrader": nbgrader_folder.read,
}
# What gives a platform's names away, and the form in which they are understood.
LOOKS = {
    "Moodle": (re.compile(r"assignsubmission"), moodle.UPLOAD),
    "Blackboard": (
        re.compile(r"^(?!gradebook_).+_.+_.*\d{4}(-\d\d){5}|(?i:_attempt_)\d{4}"),
        blackboard.UPLOAD,
    ),
    "Brightspace": (re.compile(r"^\d+-\d+ - .+- .*\d"), brightspace.UPLOAD),
    "Canvas": (re.compile(r"_\d{3,}_\d{5,}_|_LATE_\d+_\d+_"), canvas_names.UPLOAD),
    "Gradescope": (re.compile(r"^submission_\d{5,}$"), None),
    "nbgrader's exchange": (re.compile(r"\+.+\+\d{4}-\d\d-\d\d"), None),
}
MOST_WRAPPERS = 6
DEFAULT_LIMITS = DownloadLimits()

Found = tuple[str, list[Claim]]


def read_download(
    path: Path,
    scratch: Path,
    *,
    zone: tzinfo | None,
    limits: DownloadLimits = DEFAULT_LIMITS,
    roster: Path | None = None,
    lessons: Collection[str] = (),
    assignments: Collection[str] = (),
    known: Collection[str] = (),
) -> Download:
    """Read a file, a folder or a zip, unpacking into a new folder under `scratch`.

    `zone` is for times that name none, and `roster` is Moodle's worksheet or Canvas's gradebook.
    `lessons` are the stems of the course's notebooks, which tell one student's zip from a class's.
    `known` are the ids that the course has already.
    """
    try:
        scratch.mkdir(parents=True, exist_ok=True)
        unpacker = Unpacker(Path(tempfile.mkdtemp(prefix="unpacked-", dir=scratch)), limits)
        return _read(
            path, Sorting(zone, roster, [*lessons, *assignments], known), unpacker, lessons
        )
    except OverTotal:
        cause = f"it unpacks to more than the limit of {in_units(limits.unpacked_bytes)}"
    except PlatformError as error:
        cause = str(error).removesuffix(".")
    except OSError as error:
        cause = f"{error.strerror}" + (f" ({error.filename})" if error.filename else "")
    raise PlatformError(" ".join(f"Cannot read {path}: {cause}.".splitlines()))


def _read(path: Path, sorting: Sorting, unpacker: Unpacker, lessons: Collection[str]) -> Download:
    with ExitStack() as open_zips:
        platform, claims = _sort(path, sorting, unpacker, lessons, open_zips)
        if not claims:
            names = "".join(f"; {item.name}: {item.reason}" for item in sorting.unplaced[:3])
            raise PlatformError(f"it holds no student's work{names}")
        if sorting.roster and platform not in ("moodle", "canvas"):
            sorting.note("The roster was not used: only Moodle's and Canvas's downloads take one.")
        claims.sort(key=_place)
        for claim in claims:
            claim.origin["platform"] = platform
        _settle_repeats(claims, sorting)
        claims = [claim for claim in claims if claim.students]
        unpacker.check_total(claims)
        hand_ins = tuple(map(unpacker.hand_in, claims))
    unplaced, notes = tuple(sorting.unplaced), tuple(sorting.notes)
    return Download(platform, hand_ins, unplaced, notes)


def _sort(
    path: Path, sorting: Sorting, unpacker: Unpacker, lessons: Collection[str], stack: ExitStack
) -> Found:
    zipped = not path.is_dir()
    if not zipped:
        level = Level(
            path.resolve().name, without_litter(list_folder(path, unpacker.limits.entries))
        )
    elif is_archive(path.name):
        level = _open_zip(path, path.name, unpacker, stack)
    else:
        entry = entry_on_disk(path.resolve())
        return "folder", [Claim((Student(folders.stem(path.name)),), [(path.name, entry)])]
    found = _recognise(level, sorting) or _recognise_zipped(level, sorting, unpacker, stack)
    if found:
        return found
    _refuse_lookalikes(level)
    if zipped and folders.is_one_hand_in(level, lessons):
        files = by_age((e.name, e) for item in level.items.values() for e in item if e.source)
        return "folder", [Claim((Student(level.name),), files)]
    for depth in range(MOST_WRAPPERS):
        name = _only_folder(level)
        if not name or not folders.is_wrapper(level.enter(name), zipped and not depth, lessons):
            break
        sorting.leave(level, level.items.keys() - {name}, f"it is outside {name}")
        level = level.enter(name)
    return "folder", folders.read(level, sorting)


def _refuse_lookalikes(level: Level, understood: str = "") -> None:
    """In a plain folder a name is a student's id, so each resubmission would be a new student."""
    work = [name for name in level.items if level.has_work(name)]
    for platform, (look, exact) in LOOKS.items():
        alike = [name for name in work if look.search(name)]
        if platform.lower() == understood:
            odd = [name for name in alike if not exact or not exact.fullmatch(name)]
        else:
            odd = alike if not understood and 2 * len(alike) >= min(len(work), 4) else []
        if odd:
            odd.sort(key=lambda name: bool(exact and exact.fullmatch(name)))
            raise PlatformError(
                f"it looks like a download from {platform}, but is not laid out as we know those, "
                f"as with {odd[0]!r}. Download it again, or give each student a folder that is "
                "named as their id"
            )
    if not understood and (name := _only_folder(level)):
        _refuse_lookalikes(level.enter(name))


def _open_zip(path: Path, name: str, unpacker: Unpacker, stack: ExitStack) -> Level:
    limits = unpacker.limits
    if path.stat().st_size > limits.zip_bytes:
        raise PlatformError(f"it is over the limit of {in_units(limits.zip_bytes)} for a zip")
    path = unpacker.as_zip(path, name, limits.entries, limits.unpacked_bytes)
    entries = stack.enter_context(list_zip(path, limits.entries))
    return Level(folders.stem(name), without_litter(entries))


def _recognise(level: Level, sorting: Sorting, depth: int = 0) -> Found | None:
    """Look for a platform's layout here, or inside the folders that wrap it."""
    for platform, read in READERS.items():
        if (claims := read(level, sorting)) is not None:
            if platform != "gradescope":  # whose metadata says what is whose
                _refuse_lookalikes(level, platform)
            return platform, claims
    name = _only_folder(level)
    if not name or depth == MOST_WRAPPERS:
        return None
    if found := _recognise(level.enter(name), sorting, depth + 1):
        sorting.leave(level, level.items.keys() - {name}, f"it is outside {name}")
    return found


def _recognise_zipped(
    level: Level, sorting: Sorting, unpacker: Unpacker, stack: ExitStack
) -> Found | None:
    """A platform's zip, alone in a folder or zipped again, is not one student's hand-in."""
    work = [entry for item in level.items.values() for entry in item if entry.is_work]
    if len(work) != 1 or not is_archive(work[0].name) or work[0].size > unpacker.limits.zip_bytes:
        return None
    try:
        path = unpacker.on_disk(work[0].name, work[0])
        inner = _open_zip(path, work[0].parts[-1], unpacker, stack)
    except PlatformError:
        return None  # Read as a student's zip, it gets a note with the cause.
    if found := _recognise(inner, sorting):
        sorting.leave(level, level.items.keys() - {work[0].parts[0]}, "it is outside the zip")
    else:
        _refuse_lookalikes(inner)
    return found


def _only_folder(level: Level) -> str | None:
    if "submitted" in level.items and {"nbgrader_config.py", "gradebook.db"} & level.items.keys():
        return "submitted"
    names = [name for name in level.items if level.is_folder(name) or level.has_work(name)]
    return names[0] if len(names) == 1 and level.is_folder(names[0]) else None


def _place(claim: Claim) -> tuple[str, str, int, float]:
    """By student and assignment, and then oldest first."""
    time = claim.submitted.timestamp() if claim.submitted else 0
    return claim.students[0].id, claim.origin.get("assignment", ""), claim.serial, time


def _settle_repeats(claims: list[Claim], sorting: Sorting) -> None:
    """Drop a second hand-in that cannot be put in order, and point out ids that look alike."""
    spellings = defaultdict(set)
    kept: dict[tuple[object, ...], Claim] = {}
    for claim in claims:
        for student in claim.students:
            spellings[student.id.casefold()].add(student.id)
            key = student.id, claim.origin.get("assignment"), claim.submitted, claim.serial
            first = kept.setdefault(key, claim)
            if first is not claim:
                claim.students = tuple(s for s in claim.students if s != student)
                first.notes.append(f"{student.id} has another hand-in, which was not used.")
                name = claim.files[0][1].parts[0] if claim.files else student.id
                sorting.unplaced.append(Unplaced(name, f"{student.id} has another hand-in"))
    for ids in spellings.values():
        if len(ids) > 1:
            sorting.note(f"{' and '.join(sorted(ids))} differ only in case, and were kept apart.")
