"""What the commands print."""

from __future__ import annotations

import io
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from autograde.course.course import Course
    from autograde.course.exporting import Upload
    from autograde.course.grading import Graded
    from autograde.course.results import Result
    from autograde.report.overview import Overview

MOST_LISTED = 10


def prepare() -> None:
    """A name in any script can be printed under any locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str, stream: TextIO | None = None) -> None:
    """Students' text cannot steer the terminal."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text), file=stream, flush=True)


def hand_over(command: list[str]) -> None:
    """Become this program, so that Ctrl-C reaches it alone. Windows cannot do that."""
    if os.name == "posix":
        os.execv(command[0], command)
    sys.exit(subprocess.call(command))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    from time import monotonic

    from rich import progress

    columns = ["{task.description}", progress.BarColumn(), progress.MofNCompleteColumn()]
    # No thread of its own draws it, because the graders are forked while it is on show.
    bar = progress.Progress(*columns, auto_refresh=False)  # type: ignore[arg-type]
    task, drawn = bar.add_task("Reading", total=None), 0.0

    def update(stage: str, done: int, total: int) -> None:
        nonlocal drawn
        bar.start()
        due = done == total or monotonic() - drawn > 0.1
        bar.update(task, description=stage, completed=done, total=total, refresh=due)
        drawn = monotonic() if due else drawn

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()


def verdicts(paths: list[Path], results: list[Result]) -> None:
    from autograde.judge import card

    for path, result in zip(paths, results, strict=True):
        say(f"{path}: {card.points(result.score or 0, result.max_score)}")
        for text in [*map(card.text, result.exercises), *(f"Note: {n}" for n in result.notes)]:
            say("\n".join(f"  {line}" for line in text.splitlines()))


def course_progress(paths: list[Path], results: list[Result]) -> None:
    from autograde.judge import card, catalog

    found = {result.lesson: result for result in results}
    for lesson in catalog.lesson_names():
        if lesson in found:
            statuses = [verdict.status for verdict in found[lesson].exercises]
            bar = "".join({"passed": "#", "not_attempted": "."}.get(s, "x") for s in statuses)
            say(f"{lesson:<26}{statuses.count('passed'):>3} of {len(statuses):<3} {bar}")
        else:
            say(f"{lesson:<26}not in this folder")
    every = [(p, v) for p, result in zip(paths, results, strict=True) for v in result.exercises]
    left = [(path, verdict) for path, verdict in every if verdict.status != "passed"]
    say(f"\n{len(every) - len(left)} of {len(every)} exercises pass.")
    if left:
        path, verdict = left[0]
        say(f"Next: {verdict.id}, in {path}")
        if verdict.status != "not_attempted":
            say(card.text(verdict))


def released(root: Path, course: Course, autograders: list[Path]) -> None:
    from autograde.build.bundle import revealed

    handout = root / "handout"
    for name, it in course.assignments.items():
        say(f"{name}, {it.maximum:g} points ({it.auto_maximum:g} automatic): {handout / name}.zip")
        for line in it.deadlines():
            say(f"  {line}")
        held = {function.__name__ for function in revealed(it.sheets, course.given_away)}
        sheets = [sheet for each in course.assignments.values() for sheet in each.sheets]
        if lessons := [sheet.lesson for sheet in sheets if held & sheet.points.keys()]:
            say(f"  holds answers of what is closed or not marked: {', '.join(lessons)}")
    for path in autograders:
        say(f"For Gradescope: {root / path.relative_to(course.folder.root)}")
    say(f"For Colab: {handout / 'colab'}. Policy: {root / 'course.toml'}.")


def upkeep(root: Path, course: Course) -> None:
    """What a command did to the folder, beside what it was asked for."""
    for note in course.notes:
        say(note)
    if names := course.outputs.set_aside:
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        say(
            f"Replaced or withdrew {', '.join(names[:3])}{more}. In case of edits by hand, what "
            f"was there is kept in {root / 'hidden' / 'edited'}."
        )


def _some(lines: list[str]) -> None:
    for line in lines[:MOST_LISTED]:
        say(f"  {line}".rstrip())
    if len(lines) > MOST_LISTED:
        say(f"  and {len(lines) - MOST_LISTED} more: see the class page")


def _mark(mark: tuple[float | None, float]) -> str:
    return "unreadable" if mark[0] is None else f"{mark[0]:g} of {mark[1]:g}"


def graded(course: Path, run: Graded) -> None:
    skipped = sum(done.skipped for done in run.done)
    fresh = len(run.done) - skipped
    say(f"Read as {run.platform}. Notebooks graded: {fresh}; unchanged: {skipped}.")
    _some(run.notes)
    moved = [done for done in run.done if done.before and done.before != done.after]
    if moved:
        say(f"Scores that moved: {len(moved)}")
    for done in moved:
        assert done.before
        who = ", ".join(done.students)
        say(f"  {who}, {done.lesson}: {_mark(done.before)} -> {_mark(done.after)}")
    published(course, run.overviews)


def _students(count: int) -> str:
    return f"{count} student{'' if count == 1 else 's'}"


def published(course: Path, overviews: list[Overview]) -> None:
    from autograde.report.overview import LATE, REPAIRED, STALE, UNMARKED

    for overview in overviews:
        say(f"{overview.assignment}: {_students(len(overview.rows))}")
        for line in overview.deadlines:
            say(f"  {line}")
        _some(overview.notes)
        for concern, found in overview.concerns.items():
            say(f"  {concern}: {_students(len(found))}")
            if concern not in (LATE, REPAIRED, STALE, UNMARKED):
                _some([f"  {row.student}: {text}" for row, text in found])
    pages(course)


def pages(course: Path) -> None:
    say(f"Class page: {course.resolve() / 'report.html'}")
    say(f"Feedback:   {course.resolve() / 'feedback'}")
    say(f"Grades:     {course.resolve() / 'grades.csv'}")


def exported(done: dict[str, Upload]) -> None:
    for assignment, made in done.items():
        for path in made.files:
            say(f"Wrote {path}")
        for line in made.deadlines:
            say(line)
        if made.problems:
            say(f"Before you upload {assignment}:")
        students = defaultdict(list)
        for problem in made.problems:
            students[problem.message].append(problem.student)
        for message, ids in students.items():
            say(f"  {', '.join(ids)}: {message}" if all(ids) else f"  {message}")
        if made.steps:
            say(f"To upload {assignment}:")
        for number, step in enumerate(made.steps, 1):
            say(f"  {number}. {step}")
