"""The processes that read and mark submissions, one for each core."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from multiprocessing.util import Finalize
from pathlib import Path

from threadpoolctl import threadpool_limits

from autograde import atomic
from autograde.course import files
from autograde.course.files import Folder
from autograde.course.marker import MachineFault, Paper
from autograde.course.results import Result
from autograde.lms import File
from autograde.report.notebooks import for_formgrader
from autograde.runner.launch import RunnerError
from autograde.runner.limits import Limits
from autograde.runner.protection import protection
from autograde.runner.runner import Runner
from autograde.submission.answers import Submission, Unreadable, read_submission

OUR_FAULT = "The grader itself failed on this file"


@dataclass(frozen=True)
class Read:
    """A file, and either what it holds or why that cannot be told."""

    file: File
    submission: Submission | None
    cause: str = ""
    rivals: tuple[File, ...] = ()  # other files that could as well be the one that is meant


@dataclass(frozen=True)
class Job:
    """One lesson of one hand-in."""

    lesson: str
    assignment: str
    students: dict[str, str]  # id -> folder, first the one that the gradebook knows
    edition: str
    read: Read | None  # None where the hand-in lacks this lesson
    copy: File | None  # of the notebook that was graded last time
    by_staff: bool  # it did not come the way that the class's work does
    empty: str  # the cause, where the hand-in holds nothing at all


@dataclass(frozen=True)
class Done:
    students: list[str]
    lesson: str
    skipped: bool
    before: tuple[float | None, float] | None  # (score, maximum), if it had been graded
    after: tuple[float | None, float]


@dataclass(frozen=True)
class Setup:
    """What every worker starts with."""

    folder: Folder
    lessons: list[str]
    limits: Limits
    deny: list[Path]
    unconfined: bool  # go on where student code cannot be confined


class Worker:
    def __init__(self, setup: Setup) -> None:
        self.folder, self.runner = setup.folder, Runner(setup.limits, setup.deny)
        self.papers = {lesson: Paper.load(setup.folder, lesson) for lesson in setup.lessons}
        self._unconfined = setup.unconfined

    @cached_property
    def unprotected(self) -> list[str]:
        found = protection(self.runner)
        found.require(confined=not self._unconfined)
        return list(found.missing.values())

    def read(self, file: File) -> Read:
        masters = [paper.master for paper in self.papers.values()]
        try:
            return Read(file, read_submission(file.path, masters, file.name))
        except Unreadable as error:
            return Read(file, None, error.cause)
        except Exception as error:
            return Read(file, None, _our_fault(error))

    def grade(self, job: Job) -> Done:
        """The results are written last: a run that is cut short redoes what has none."""
        unprotected = self.unprotected  # first, since it may refuse
        paths = {id: self.folder.result(at, job.lesson) for id, at in job.students.items()}
        old = [Result.read(path) for path in paths.values() if path.exists()]
        last = old[0] if old else Result("", job.lesson, 0)
        contents = _contents(job.read)
        superseded = not job.by_staff and files.digest(*sorted(contents)) == last.replaces
        if job.copy and (superseded or not job.read):
            job = replace(job, read=self.read(job.copy))
            contents = _contents(job.read)
        this, name = files.digest(*sorted(contents)), job.read.file.name if job.read else job.empty
        made_from = files.digest(job.edition, this, name, *job.students)
        sound = [result for result in old if not (result.unreadable or "").startswith(OUR_FAULT)]
        skipped = [result.made_from for result in sound] == [made_from] * len(paths)
        result = replace(
            last if skipped else self._mark(job, unprotected),
            edition=job.edition,
            content=this,
            replaces=_replaced(job, last, this),
            made_from=made_from,
        )
        self._file_away(job, result, contents, skipped)
        for id, path in paths.items() if not skipped else ():
            files.write_json(path, replace(result, student=id).to_json())
        before = (last.score, last.max_score) if old else None
        after = (result.score, result.max_score)
        return Done(list(job.students), job.lesson, skipped, before, after)

    def _mark(self, job: Job, unprotected: list[str]) -> Result:
        paper, student = self.papers[job.lesson], next(iter(job.students))
        if job.read is None:
            return paper.unmarked(student, job.empty or None)
        cause = job.read.cause
        if job.read.submission:
            try:
                result = paper.mark(self.runner, student, job.read.submission)
                return replace(result, unprotected=unprotected)
            except (RunnerError, OSError):  # the machine's fault, so nobody can be marked
                raise
            except MachineFault as error:
                cause = f"{OUR_FAULT}, since {error}. Grade it again."
            except Exception as error:
                cause = _our_fault(error)
        return replace(paper.unmarked(student, cause), file=job.read.file.name)

    def _file_away(self, job: Job, result: Result, contents: list[bytes], skipped: bool) -> None:
        """The original under `submitted/`, and under `autograded/` what formgrader shows."""
        lead = next(iter(job.students.values()))
        submitted = self.folder.step("submitted", lead, job.assignment)
        if job.read and submitted not in job.read.file.path.resolve().parents:
            suffix = Path(job.read.file.name).suffix.lower()
            suffix = suffix if suffix in (".py", ".pdf", ".md") else ".ipynb"
            stems = [job.lesson, *(f"{job.lesson}.{n}" for n in range(2, len(contents) + 1))]
            copies = [submitted / (stem + suffix) for stem in stems]
            for copy, content in zip(copies, contents, strict=True):
                atomic.write(copy, content)
            for other in set(submitted.glob(f"{job.lesson}.*")) - set(copies):
                other.unlink()
        shown = self.folder.step("autograded", lead, job.assignment) / f"{job.lesson}.ipynb"
        if not skipped or not shown.exists():
            book = for_formgrader(
                self.papers[job.lesson].book,
                result.exercises,
                result.code | {f"question-{id}": text for id, text in result.written.items()},
                [f"{result.file}: {result.unreadable}"] if result.unreadable else result.notes,
            )
            atomic.write(shown, book)


def _contents(read: Read | None) -> list[bytes]:
    return [file.path.read_bytes() for file in (read.file, *read.rivals)] if read else [b""]


def _replaced(job: Job, last: Result, content: str) -> str:
    """A file that staff gave stands until the student hands in something new."""
    if content == last.content:
        return last.replaces
    theirs = last.replaces or last.content
    return theirs if job.by_staff and content != theirs else ""


def _our_fault(error: Exception) -> str:
    """One notebook that trips the grader must not stop the class, nor be given a zero.

    Students see this, so it leaves out the error's text, which could hold a hidden value.
    """
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}, line {frame.lineno}"
    return f"{OUR_FAULT} ({type(error).__name__} in {where})."


_worker: Worker


def _start(setup: Setup) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threadpool_limits(1)
    _worker = Worker(setup)
    Finalize(None, _worker.runner.close, exitpriority=1)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def read(file: File) -> Read:
    return _worker.read(file)


def grade(job: Job) -> Done:
    return _worker.grade(job)


def pool(jobs: int, setup: Setup) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    most = 61 if sys.platform == "win32" else jobs  # Windows can wait for no more
    return ProcessPoolExecutor(min(jobs, most), context, _start, (setup,))


def stop() -> None:
    """At once, and not when their notebooks are done. Their students' processes go with them."""
    for process in multiprocessing.active_children():
        process.kill()
