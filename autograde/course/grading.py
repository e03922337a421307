"""`autograde grade`: from a download to a result for each student and lesson."""

import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from datetime import UTC
from itertools import islice
from pathlib import Path

from autograde.course import files, workers
from autograde.course.files import CourseError
from autograde.course.opening import Course
from autograde.course.placing import Placed, place
from autograde.course.results import Record, records
from autograde.course.workers import Done, Job
from autograde.lab.source import Unreadable, read_cells
from autograde.lms import Download, folder_names, read_download
from autograde.report.overview import Overview

Progress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    student: str | None = None
    assignment: str | None = None
    roster: Path | None = None


@dataclass(frozen=True)
class Graded:
    platform: str
    done: list[Done]
    notes: list[str]  # on the download as a whole
    overviews: list[Overview]


def require_usable(path: Path) -> None:
    """A class may hold unreadable files, but a call with nothing else is a slip."""
    if not path.exists():
        raise CourseError(f"{path} is not there.")
    if path.is_file() and path.suffix.lower() != ".zip":
        try:
            read_cells(path)
        except Unreadable as error:
            raise CourseError(f"{path}: {error.cause}") from None


def grade(course: Course, path: Path, options: Options, progress: Progress) -> Graded:
    if options.assignment:
        course.named(options.assignment)
    lessons = [lesson for a in course.assignments.values() for lesson in a.lessons]
    known = list(records(course.folder))
    with tempfile.TemporaryDirectory(prefix="autograde-download-") as scratch:
        zone, roster = course.settings.time_zone, options.roster
        download = read_download(path, Path(scratch), zone=zone, roster=roster, lessons=lessons)
        download = _narrowed(course, download, path, options, known)
        count = min(options.jobs or _cores(), len(download.hand_ins))
        deny = [course.folder.root, path, Path(scratch)]
        pool = workers.pool(count, course.folder, lessons, course.limits, deny)
        try:
            every = [file for hand_in in download.hand_ins for file in hand_in.files]
            reading = _counted(pool.map(workers.read, every, chunksize=4), len(every), progress)
            reads = [list(islice(reading, len(h.files))) for h in download.hand_ins]
            placed, unplaced = place(course, download, reads, options.assignment)
            hand_ins = _identified(course, placed, known, _is_own(course, path))
            jobs = [job for each, members in hand_ins for job in _jobs(course, each, members)]
            done: list[Done] = []
            for future in as_completed([pool.submit(workers.grade, job) for job in jobs]):
                done.append(future.result())
                progress("Grading", len(done), len(jobs))
        except BrokenProcessPool:
            raise CourseError("A grading process died. Run again: nothing is lost.") from None
        finally:
            pool.shutdown(cancel_futures=True)
    for _, members in hand_ins:
        _record(course, members)
    notes = [*download.notes, *(f"{u.name} was not placed: {u.reason}" for u in download.unplaced)]
    notes += unplaced
    if not options.student:
        note = course.folder.root / "handins" / f"{files.digest(path.resolve().name)}.json"
        files.write_json(note, {"download": path.resolve().name, "notes": notes})
    from autograde.course.publishing import publish  # nbgrader is too large to have forked

    done.sort(key=lambda each: (each.students, each.lesson))
    return Graded(download.platform, done, notes, publish(course))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _counted(
    reads: Iterator[workers.Read], total: int, progress: Progress
) -> Iterator[workers.Read]:
    for count, read in enumerate(reads, 1):
        progress("Reading", count, total)
        yield read


def _is_own(course: Course, path: Path) -> bool:
    """Whether this is the course's own copy of what was handed in."""
    return path.resolve() in (course.folder.root, course.folder.root / "submitted")


def _narrowed(
    course: Course, download: Download, path: Path, options: Options, known: list[Record]
) -> Download:
    hand_ins = download.hand_ins
    if path.resolve() in course.folder.root.parents:  # the course folder is no student
        inside = course.folder.root.relative_to(path.resolve()).parts[0]
        kept = [
            replace(
                h,
                files=tuple(
                    f for f in h.files if course.folder.root not in f.path.resolve().parents
                ),
            )
            for h in hand_ins
        ]
        hand_ins = tuple(h for h in kept if h.files or h.students[0].id != inside)
    if options.student:
        ids = {options.student}
        if _is_own(course, path):
            ids |= {record.marked_as for record in known if record.student == options.student}
        hand_ins = tuple(h for h in hand_ins if ids & {student.id for student in h.students})
    if not hand_ins:
        whose = f" by the student with id {options.student!r}" if options.student else ""
        raise CourseError(f"{path} holds no hand-in{whose}.")
    return replace(download, hand_ins=hand_ins)


def _identified(
    course: Course, placed: list[Placed], known: list[Record], own: bool
) -> list[tuple[Placed, list[Record]]]:
    """Each hand-in with a record for each of its students, first the one in the gradebook."""
    ids = [student.id for each in placed for student in each.hand_in.students]
    folders = folder_names(ids, {record.student: record.folder for record in known})
    groups: dict[tuple[str, str], list[Record]] = {}
    for record in known:
        groups.setdefault((record.marked_as, record.assignment), []).append(record)
    found = []
    for each in placed:
        hand_in, students = each.hand_in, each.hand_in.students
        submitted = hand_in.submitted.astimezone(UTC) if hand_in.submitted else None
        if own and (before := groups.get((students[0].id, each.assignment))):
            # The copy says nothing of the platform or the group, and the records do.
            members = [replace(record, submitted=submitted) for record in before]
        else:
            own_folders = [folders[student.id] for student in students]
            lead = next((f for f in own_folders if (f, each.assignment) in groups), own_folders[0])
            facts = (
                submitted,
                hand_in.late_flag,
                hand_in.origin,
                each.notes + _kept(course, each, lead),
            )
            members = [
                Record(s.id, folders[s.id], each.assignment, lead, s.name, s.email, *facts)
                for s in students
            ]
        found.append((each, sorted(members, key=lambda record: record.folder != record.marked_as)))
    return found


def _earlier_copy(course: Course, each: Placed, lead: str, lesson: str) -> Path | None:
    """A notebook that this hand-in lacks, but an earlier one by the same student held."""
    submitted = course.folder.step("submitted", lead, each.assignment)
    return None if lesson in each.reads else next(submitted.glob(f"{lesson}.*"), None)


def _kept(course: Course, each: Placed, lead: str) -> list[str]:
    return [
        f"This hand-in lacks {lesson}, so the notebook from an earlier one stands."
        for lesson in course.assignments[each.assignment].lessons
        if _earlier_copy(course, each, lead, lesson)
    ]


def _jobs(course: Course, each: Placed, members: list[Record]) -> Iterator[Job]:
    assignment = course.assignments[each.assignment]
    students = {record.student: record.folder for record in members}
    edition = course.edition(assignment)
    for lesson in assignment.lessons:
        copy = _earlier_copy(course, each, members[0].folder, lesson)
        yield Job(
            lesson, assignment.name, students, edition, each.reads.get(lesson), copy, each.cause
        )


def _record(course: Course, members: list[Record]) -> None:
    lead = members[0]
    for step in ("submitted", "autograded"):
        path = course.folder.step(step, lead.folder, lead.assignment) / "timestamp.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        if lead.submitted:  # nbgrader misreads an offset
            files.write(path, f"{lead.submitted:%Y-%m-%d %H:%M:%S.%f} UTC")
        else:
            path.unlink(missing_ok=True)
    for record in members:
        record.write(course.folder)
