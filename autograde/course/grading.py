"""`autograde grade`: from a download to a result for each student and lesson."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from autograde.course import extensions, files, workers
from autograde.course.course import Course
from autograde.course.files import CourseError
from autograde.course.identity import Owned, Register
from autograde.course.placing import place
from autograde.course.refreshing import refresh
from autograde.course.results import Record, Result, records
from autograde.course.views import publish
from autograde.course.workers import Done, Job, Read
from autograde.lms import Download, File, HandIn, is_archive, read_download
from autograde.report.overview import Overview
from autograde.submission.cells import Unreadable
from autograde.submission.read.files import read_cells

Progress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many


@dataclass(frozen=True)
class GradeOptions:
    jobs: int | None = None
    student: str | None = None
    assignment: str | None = None
    roster: Path | None = None
    unconfined: bool = False


@dataclass(frozen=True)
class Graded:
    platform: str
    done: list[Done]
    notes: list[str]  # on the download as a whole
    overviews: list[Overview]


def _is_single(path: Path) -> bool:
    return path.is_file() and not is_archive(path.name)


def require_usable(path: Path) -> None:
    """A class may hold unreadable files, but a call with nothing else is a slip."""
    if not path.exists():
        raise CourseError(f"{path} is not there.")
    if _is_single(path):
        try:
            read_cells(path)
        except Unreadable as error:
            raise CourseError(f"{path}: {error.cause}") from None


def grade(course: Course, path: Path, options: GradeOptions, progress: Progress) -> Graded:
    if options.assignment:
        course.named(options.assignment)
    submitted = course.folder.root / "submitted"
    own = path.resolve() in (course.folder.root, submitted)
    register = Register(list(records(course.folder)))
    with tempfile.TemporaryDirectory(prefix="autograde-download-") as scratch:
        download = read_download(
            submitted if own else path,
            Path(scratch),
            zone=course.settings.time_zone,
            roster=options.roster,
            lessons=course.lessons,
            assignments=course.assignments,
            known={record.student for record in register.known},
        )
        hand_ins = list(_as_handed_in(course, download, path, own))
        hand_ins = _chosen(hand_ins, options.student, register.known if own else [])
        if not hand_ins:
            whose = f" by the student with id {options.student!r}" if options.student else ""
            raise CourseError(f"{path} holds no hand-in{whose}.")
        download = replace(download, hand_ins=tuple(hand_ins))
        count = min(options.jobs or _cores(), len(hand_ins))
        deny = [course.folder.root, path, Path(scratch)]
        setup = workers.Setup(
            course.folder, course.lessons, course.limits, deny, options.unconfined
        )
        pool = workers.pool(count, setup)
        try:
            reads = _read(pool, download, progress)
            placed, unplaced = place(course, download, reads, options.assignment)
            owned = [_with_kept(course, each) for each in register.identify(placed, own)]
            done = _grade(pool, list(_jobs(course, owned, _is_single(path))), progress)
        except BrokenProcessPool:
            raise CourseError("A grading process died. Run again: nothing is lost.") from None
        except BaseException:
            workers.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
    notes = [*download.notes, *(f"{u.name} was not placed: {u.reason}" for u in download.unplaced)]
    notes += unplaced + register.enter(course, owned)
    if download.extensions and placed:  # a platform's download is for one assignment
        ((name, _),) = Counter(each.assignment for each in placed).most_common(1)
        extensions.store(course.folder, course.assignments[name], download.extensions)
        refresh(course)  # an extension keeps its answers out of the handouts
    if not options.student:
        # Platforms give every week's download the same name.
        name, covered = path.resolve().name, sorted({each.assignment for each in placed})
        note = course.folder.root / "handins" / f"{files.digest(name, *covered)}.json"
        files.write_json(note, {"download": name, "assignments": covered, "notes": notes})
    return Graded(download.platform, done, notes, publish(course))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _read(pool: Executor, download: Download, progress: Progress) -> list[list[Read]]:
    every = [file for hand_in in download.hand_ins for file in hand_in.files]
    reads = []
    for read in pool.map(workers.read, every, chunksize=4):
        reads.append(read)
        progress("Reading", len(reads), len(every))
    rest = iter(reads)
    return [list(islice(rest, len(hand_in.files))) for hand_in in download.hand_ins]


def _grade(pool: Executor, jobs: list[Job], progress: Progress) -> list[Done]:
    done = []
    for future in as_completed([pool.submit(workers.grade, job) for job in jobs]):
        done.append(future.result())
        progress("Grading", len(done), len(jobs))
    return sorted(done, key=lambda each: (each.students, each.lesson))


def _as_handed_in(course: Course, download: Download, path: Path, own: bool) -> Iterator[HandIn]:
    """Copies get their first names back, and a course folder among the students is left out."""
    root = course.folder.root
    for hand_in in download.hand_ins:
        found, student = hand_in.files, hand_in.students[0].id
        if own:
            found = tuple(_named(course, student, file) for file in found)
        elif path.resolve() in root.parents:
            found = tuple(file for file in found if root not in file.path.resolve().parents)
            if not found and student == root.relative_to(path.resolve()).parts[0]:
                continue
        yield replace(hand_in, files=found)


def _named(course: Course, student: str, copy: File) -> File:
    path = course.folder.result(student, copy.path.stem)
    result = Result.read(path) if path.is_file() else None
    return File(result and result.file or copy.name, copy.path)


def _chosen(hand_ins: list[HandIn], student: str | None, known: list[Record]) -> list[HandIn]:
    ids = {student} | {record.marked_as for record in known if record.student == student}
    return [h for h in hand_ins if student is None or ids & {s.id for s in h.students}]


def _copy(course: Course, lead: Record, lesson: str) -> File | None:
    """The notebook that was graded last time."""
    submitted = course.folder.step("submitted", lead.folder, lead.assignment)
    path = next(submitted.glob(f"{lesson}.*"), None)
    return _named(course, lead.folder, File(path.name, path)) if path else None


def _with_kept(course: Course, each: Owned) -> Owned:
    kept = [
        f"This hand-in lacks {lesson}, so the notebook from an earlier one stands."
        for lesson in course.assignments[each.lead.assignment].lessons
        if lesson not in each.placed.reads and _copy(course, each.lead, lesson)
    ]
    return replace(each, members=[replace(r, notes=r.notes + kept) for r in each.members])


def _jobs(course: Course, owned: list[Owned], single: bool) -> Iterator[Job]:
    for each in owned:
        lead, placed = each.lead, each.placed
        now, at_first = placed.hand_in.origin["platform"], lead.origin["platform"]
        loose = now == "folder" and at_first != "folder"
        for lesson in course.assignments[lead.assignment].lessons:
            yield Job(
                lesson=lesson,
                assignment=lead.assignment,
                students={record.student: record.folder for record in each.members},
                edition=course.edition(lead.assignment),
                read=placed.reads.get(lesson),
                copy=_copy(course, lead, lesson),
                by_staff=single or loose,
                empty=placed.cause,
            )
