"""Deciding which assignment a download is for, and which file is each lesson's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.course.rows import Pick, Reading
from autograde.judge.authoring.exercise import module_of
from autograde.judge.scoring.verdict import listed
from autograde.lms import File, HandIn
from autograde.lms.names import squashed
from autograde.submission.alongside import alongside
from autograde.submission.choosing import Candidate, choose


@dataclass(frozen=True)
class Read:
    """A file, and either what it holds or why that cannot be told."""

    file: File
    digest: str
    reading: Reading | None
    cause: str = ""


@dataclass(frozen=True)
class Placed:
    hand_in: HandIn
    reads: list[Read]
    assignment: Assignment | None  # None where that cannot be told
    picks: dict[str, Pick]
    notes: list[str]
    incidental: bool = False


def place(
    course: Course, hand_ins: list[tuple[HandIn, list[Read]]], only: str | None
) -> list[Placed]:
    """A platform's download is for one assignment. Only a plain folder can hold a whole term's."""
    votes: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for hand_in, reads in hand_ins:
        votes[_title(hand_in)][hand_in.students[0].id] |= _held(course, reads)
    mains = {title: _main(course, title, list(own.values())) for title, own in votes.items()}
    placed = []
    for hand_in, reads in hand_ins:
        title, held = _title(hand_in), _held(course, reads, attempted=False)
        if only and title != only and title in course.assignments:
            continue
        main = only or mains[title]
        if hand_in.origin["platform"] != "folder" or only:
            names = [main] if main else []
        else:
            names = [name for name in course.assignments if name in held] or [main] * bool(main)  # type: ignore[list-item]
        last = max([*names, main or ""], key=["", *course.assignments].index)
        for name in names:
            picks, notes = _picks(course, course.assignments[name], reads, names)
            placed.append(
                Placed(hand_in, reads, course.assignments[name], picks, notes, name != last)
            )
        placed += [Placed(hand_in, reads, None, {}, [])] * (not names)
    return placed


def _title(hand_in: HandIn) -> str:
    return str(hand_in.origin.get("assignment", ""))


def _held(course: Course, reads: list[Read], attempted: bool = True) -> set[str]:
    """The assignments that these files are for. Blank notebooks count only if there is no other."""
    readings = [read.reading for read in reads if read.reading]
    lessons = {each.lesson for each in readings if each.code or not attempted}
    lessons = lessons or {each.lesson for each in readings}
    if not lessons or not attempted:
        lessons |= {hint for read in reads if (hint := _hint(course, read))}
    return {course.assignment_of(lesson).name for lesson in lessons}


def _main(course: Course, title: str, held: list[set[str]]) -> str | None:
    """Students attach earlier notebooks, so it is the latest that most of them have sent."""
    named = [name for name in course.assignments if title and squashed(name) == squashed(title)]
    counts, voters = Counter(name for names in held for name in names), sum(map(bool, held))
    latest_first = [name for name in reversed(course.assignments) if counts[name]]
    most = [name for name in latest_first if 2 * counts[name] > voters]
    return next(iter(named or most or sorted(latest_first, key=lambda name: -counts[name])), None)


def _hint(course: Course, read: Read) -> str | None:
    """The lesson that an unreadable file's name points to."""
    name = "" if read.reading else squashed(read.file.name.rpartition("/")[2])
    return next((each for each in course.lessons if squashed(module_of(each)) in name), None)


def _picks(
    course: Course, it: Assignment, reads: list[Read], names: list[str]
) -> tuple[dict[str, Pick], list[str]]:
    picks, notes = {}, []
    hints = {id(read): _hint(course, read) for read in reads}
    elsewhere = {n for name in names for n in course.assignments[name].lessons} - {*it.lessons}
    modules = {read.file.name: _modules(read, reads) for read in reads}
    imported = {each.file.name for own in modules.values() for each in own.values()}
    reads = [read for read in reads if read.file.name not in imported] or reads
    failed = [read for read in reads if not read.reading and hints[id(read)] not in elsewhere]
    for lesson in it.lessons:
        if readable := [read for read in reads if read.reading and read.reading.lesson == lesson]:
            pick, why = _chosen(readable)
            own = {path: read.digest for path, read in modules[pick.name].items()}
            picks[lesson] = replace(pick, modules=own)
            notes += why
        elif suspects := [r for r in failed if hints[id(r)] == lesson] or [
            r for r in failed if hints[id(r)] not in it.lessons and _could_be_work(r, reads)
        ]:
            read = max(suspects, key=lambda r: (".ipynb" in r.file.name, r.file.name))
            picks[lesson] = Pick(read.file.name, read.digest, read.cause)
    others = [read for read in reads if read.reading]
    if not picks and others and (reading := others[0].reading):
        cause = f"It is lesson {reading.lesson}, which is not part of {it.name}."
        picks = dict.fromkeys(it.lessons, Pick(others[0].file.name, others[0].digest, cause))
    used = {pick.name for pick in picks.values()}
    notes += [f"{r.file.name} was not marked. {r.cause}" for r in failed if r.file.name not in used]
    return picks, notes


def _modules(read: Read, reads: list[Read]) -> dict[str, Read]:
    named = {r.file.name: r for r in sorted(reads, key=lambda r: (r.file.upload, r.file.modified))}
    imports = read.reading.imports if read.reading else ()
    found = alongside(read.file.name, imports, {n: r.file.path for n, r in named.items()})
    return {path: named[name] for path, name in found.items()}


def _could_be_work(read: Read, reads: list[Read]) -> bool:
    """Beside a notebook, a PDF is not the one that is missing."""
    return ".ipynb" in read.file.name.lower() or not any(each.reading for each in reads)


def _chosen(reads: list[Read]) -> tuple[Pick, list[str]]:
    candidates = {
        Candidate(r.file.name, own.form, own.code, own.written, r.file.upload, r.file.modified): r
        for r in reads
        if (own := r.reading)
    }
    choice = choose(list(candidates))
    first, *rivals = (candidates[each] for each in choice.left)
    if not rivals:
        return Pick(first.file.name, first.digest), choice.notes
    names = listed(sorted(each.name for each in choice.left), code=False)
    cause = f"{names} hold different answers, and nothing tells which is meant."
    return Pick(first.file.name, first.digest, cause, tuple(rival.digest for rival in rivals)), []
