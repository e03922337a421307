"""A person's attempts at an assignment: their order, their times, and what stood after each."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from autograde.course.files import digest
from autograde.course.rows import Attempt, Pick, Status, Timed

EMPTY = digest(b"")


@dataclass(frozen=True)
class Version:
    """A hand-in as it stood after an attempt: for each lesson, the last file that can be marked."""

    number: int
    attempt: Attempt  # with its time as far as that is known
    counted: Attempt  # the last that any of the files came in, whose time is the hand-in's
    picks: dict[str, tuple[Pick, Attempt]]
    offered: dict[str, Pick]  # the student's last file for each lesson, of use or not
    files: dict[str, str]  # all that they sent so far
    notes: list[str] = field(default_factory=list)

    @property
    def time(self) -> datetime | None:
        return self.counted.time

    def damaged(self, lesson: str) -> Pick | None:
        """A later try at a lesson that could not be marked, so that an earlier one stands."""
        last, (pick, _) = self.offered.get(lesson), self.picks[lesson]
        if last and last.cause and not pick.cause and pick.replaces != last.key:
            return last if last.rivals or _is_notebook(last) else None
        return None


def _is_notebook(pick: Pick) -> bool:
    return ".ipynb" in pick.name.lower() and pick.file != EMPTY


def versions(
    rows: list[Attempt], lessons: list[str], statuses: list[Status], timed: list[Timed]
) -> list[Version]:
    """Oldest first, whatever the order in which the downloads were graded."""
    mends = [row for row in rows if row.by_staff]
    own = [row for row in rows if not row.by_staff]
    meant = [row for row in rows if not row.incidental]
    own = [row for row in own if not row.incidental] if meant else own
    # A file that staff gave before anything else came is an attempt in its own right.
    alone = [row for row in mends if not any(pick.replaces for pick in row.picks.values())]
    attempts = [*alone, *_with_status(_in_order(_distinct(own)), statuses)] or mends
    entered = {row.content: row.time for row in timed}
    found: list[Version] = []
    for number, attempt in enumerate(attempts, 1):
        attempt = replace(attempt, time=entered.get(attempt.content, attempt.time))
        found.append(_after(found[-1] if found else None, number, attempt, lessons))
    return [_mended(version, mends, found[: version.number]) for version in found]


def _recency(row: Attempt) -> tuple[int, tuple[float, ...], int]:
    return row.serial, row.modified, row.seq


def _distinct(rows: list[Attempt]) -> list[Attempt]:
    """One attempt shows in many downloads, and some of those give no time."""
    sightings = defaultdict(list)
    for row in sorted(rows, key=_recency):
        sightings[row.content].append(row)
    times = {key: {row.time for row in seen if row.time} for key, seen in sightings.items()}
    # Moodle's times come in a file of their own, which may be older or newer than the download.
    moodles = [key for key, seen in sightings.items() if seen[-1].platform == "moodle"]
    moodles.sort(key=lambda key: (len(times[key]), _recency(sightings[key][0])))
    for place, key in enumerate(moodles):
        for other in moodles[:place]:
            if _differ(sightings[key][-1], sightings[other][-1]):
                times[key] = times[key] - times[other]
    return [
        replace(seen[-1], time=time, at=max(row.at for row in seen))
        for key, seen in sightings.items()
        for time in [*sorted(times[key])] or [None]  # type: ignore[list-item]
    ]


def _differ(one: Attempt, other: Attempt) -> bool:
    return any(one.picks[n].key != other.picks[n].key for n in one.picks.keys() & other.picks)


def _in_order(rows: list[Attempt]) -> list[Attempt]:
    """By the platform's word where it gives one, and otherwise by the dates of the files."""
    if all(row.serial for row in rows):
        return sorted(rows, key=_recency)
    rows = sorted(rows, key=lambda row: (row.modified, row.seq))
    timed = iter(sorted((row for row in rows if row.time), key=lambda row: row.time or row.at))
    return [next(timed) if row.time else row for row in rows]


def last_status(statuses: list[Status]) -> Status | None:
    """A draft can be handed in within its minute, and never the reverse."""
    timed = [(row.time, not row.draft, row.seq, row) for row in statuses if row.time]
    return max(timed)[-1] if timed else min(statuses, key=lambda row: row.draft, default=None)


def _with_status(attempts: list[Attempt], statuses: list[Status]) -> list[Attempt]:
    """A worksheet's time is the last attempt's, unless that was graded before that time came."""
    status = last_status(statuses)
    if not attempts or not status or not status.time:
        return attempts
    *earlier, last = attempts
    taken = any(row.time and row.time >= status.time for row in attempts)
    if last.time or last.platform != "moodle" or taken or last.at < status.time <= status.at:
        return attempts
    return [*earlier, replace(last, time=status.time)]


def has_newer_work(versions: list[Version], statuses: list[Status]) -> bool:
    """Whether Moodle has a time that is later than all that we have graded."""
    status, last = last_status(statuses), versions[-1].attempt
    if not status or not status.time or last.platform != "moodle":
        return False
    if last.time:
        return status.time > last.time + timedelta(minutes=1)
    return last.at < status.time <= status.at


def _after(before: Version | None, number: int, attempt: Attempt, lessons: list[str]) -> Version:
    picks, offered = dict(before.picks if before else {}), dict(before.offered if before else {})
    notes, is_used = list(attempt.notes), not before or not before.picks
    for lesson in lessons:
        pick, held = attempt.picks.get(lesson), picks.get(lesson)
        if pick:
            offered[lesson] = pick
        if pick and (not pick.cause or not held or held[0].cause):
            picks[lesson], is_used = (pick, attempt), True
        elif held and not held[0].cause:
            why = f"{pick.name}: {pick.cause}" if pick else "It has no file for that lesson."
            notes.append(f"For {lesson}, the notebook from an earlier attempt stands. {why}")
    counted = attempt if is_used or not before else before.counted
    files = (before.files if before else {}) | attempt.files
    return Version(number, attempt, counted, picks, offered, files, notes)


def _mended(version: Version, mends: list[Attempt], so_far: list[Version]) -> Version:
    """A file that staff gave stands in for one of the student's, whose time it keeps."""
    picks, files = dict(version.picks), dict(version.files)
    used = [each for each in so_far if each.attempt is version.counted]
    for mend in mends:
        for lesson, pick in mend.picks.items():
            theirs = version.offered.get(lesson)
            if pick.replaces == (theirs.key if theirs else EMPTY):
                sent = [each for each in so_far if lesson in each.attempt.picks][-1:]
                picks[lesson] = pick, sent[0].attempt if sent else version.counted
                files |= mend.files
                used += sent
    counted = max(used, key=lambda each: each.number).attempt
    return replace(version, picks=picks, files=files, counted=counted)
