"""Deciding which assignment and lesson each file of a download is for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from autograde.course.course import Course
from autograde.course.workers import Read
from autograde.judge.authoring.exercise import module_of
from autograde.judge.scoring.verdict import listed
from autograde.lms import Download, HandIn
from autograde.lms.names import squashed
from autograde.submission.choosing import Candidate, choose

# A platform's download is for one assignment. A notebook of another that only a few students
# sent is a slip, and must not replace their work on that one.
LEAST_SHARE = 1 / 3


@dataclass(frozen=True)
class Placed:
    hand_in: HandIn
    assignment: str
    reads: dict[str, Read]  # by lesson
    notes: list[str]
    cause: str  # why nothing can be marked, where the hand-in holds no file at all


def place(
    course: Course, download: Download, reads: list[list[Read]], only: str | None
) -> tuple[list[Placed], list[str]]:
    """The hand-ins by assignment, and a line for each file that belongs to none."""
    held = [{_assignment(course, read) for read in own if read.submission} for own in reads]
    counts = Counter(name for names in held for name in names)
    common = [n for n, count in counts.most_common() if count >= LEAST_SHARE * sum(map(bool, held))]
    placed, unplaced = [], []
    for hand_in, own, names in zip(download.hand_ins, reads, held, strict=True):
        stated: str = hand_in.origin.get("assignment", "")
        if stated and only and stated != only and stated in course.assignments:
            continue
        if only or stated in course.assignments:
            names = {only or stated}
        elif download.platform not in ("folder", "nbgrader"):
            names &= set(common)
        hinted = {course.assignment_of(n).name for r in own if (n := _hint(course, r))}
        if download.platform == "folder" and not only:
            names |= hinted
        found = sorted(names or common[:1] or hinted)
        placed += [_placed(course, hand_in, name, own, found) for name in found]
        if not found:
            causes = [f"{read.file.name}: {read.cause}" for read in own] or hand_in.notes
            who = ", ".join(student.id for student in hand_in.students)
            unplaced.append(f"{who}: no assignment could be told. {' '.join(causes)}")
    return _latest(placed), unplaced


def _latest(placed: list[Placed]) -> list[Placed]:
    """A platform's two assignments can be one of ours. Two hand-ins must not race for a result."""
    kept: dict[tuple[str, str], Placed] = {}
    for each in sorted(placed, key=_recency, reverse=True):
        first = kept.setdefault((each.hand_in.students[0].id, each.assignment), each)
        if first is not each:
            other = each.hand_in.origin.get("assignment", "the same download")
            first.notes.append(f"Another hand-in, under {other}, was not marked.")
    return [kept[key] for key in sorted(kept)]


def _recency(each: Placed) -> tuple[bool, float]:
    time = each.hand_in.submitted
    return any(read.submission for read in each.reads.values()), time.timestamp() if time else 0


def _assignment(course: Course, read: Read) -> str:
    assert read.submission
    return course.assignment_of(read.submission.lesson).name


def _hint(course: Course, read: Read) -> str | None:
    """The lesson that an unreadable file's name points to."""
    name = "" if read.submission else squashed(read.file.name.rpartition("/")[2])
    return next((each for each in course.lessons if squashed(module_of(each)) in name), None)


def _placed(
    course: Course, hand_in: HandIn, name: str, own: list[Read], all_names: list[str]
) -> Placed:
    lessons, notes = course.assignments[name].lessons, list(hand_in.notes)
    readable: dict[str, list[Read]] = defaultdict(list)
    failed = []
    for read in own:
        hint = _hint(course, read)
        if read.submission is None:
            if not hint or hint in lessons or course.assignment_of(hint).name not in all_names:
                failed.append(read)
        elif read.submission.lesson in lessons:
            readable[read.submission.lesson].append(read)
        elif _assignment(course, read) not in all_names:
            cause = f"It is lesson {read.submission.lesson}, which is not part of {name}."
            failed.append(replace(read, submission=None, cause=cause))
    chosen = {}
    for lesson in lessons:
        if lesson in readable:
            chosen[lesson], why = _chosen(readable[lesson])
            notes += why
        elif suspects := [r for r in failed if _hint(course, r) == lesson] or [
            r for r in failed if _hint(course, r) not in lessons
        ]:
            chosen[lesson] = max(suspects, key=lambda r: (".ipynb" in r.file.name, r.file.name))
    used = [id(read) for read in chosen.values()]
    notes += [f"{r.file.name} was not marked. {r.cause}" for r in failed if id(r) not in used]
    cause = "" if chosen else " ".join(["The hand-in holds no notebook.", *hand_in.notes])
    return Placed(hand_in, name, chosen, notes, cause)


def _chosen(reads: list[Read]) -> tuple[Read, list[str]]:
    choice = choose(
        [Candidate(r.submission, r.file.upload, r.file.modified) for r in reads if r.submission]
    )
    first, *rivals = (next(r for r in reads if r.submission is each) for each in choice.left)
    if not rivals:
        return first, choice.notes
    names = listed(sorted(each.name for each in choice.left), code=False)
    cause = f"{names} hold different answers, and nothing tells which is meant."
    return Read(first.file, None, cause, tuple(rival.file for rival in rivals)), []
