"""Printing: safe text, a progress bar, and a learner's verdicts."""

from __future__ import annotations

import io
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from autograde.course.results import Result


def prepare() -> None:
    """A name in any script can be printed under any locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str, stream: TextIO | None = None) -> None:
    """Students' text cannot steer the terminal."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text), file=stream, flush=True)


def hand_over(command: list[str], environment: dict[str, str]) -> None:
    """Become this program, so that Ctrl-C reaches it alone. Windows cannot do that."""
    if os.name == "posix":
        os.execve(command[0], command, environment)
    sys.exit(subprocess.call(command, env=environment))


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
    except Exception:
        bar.live.transient = True  # the cause is then all that is left on show
        raise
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
    from autograde.judge import card
    from autograde.judge.catalog import INSTALLED
    from autograde.lab.skipping import skipped

    pairs = list(zip(paths, results, strict=True))
    found = {result.lesson: (path, result) for path, result in pairs if not result.unreadable}
    for lesson in INSTALLED.lesson_names():
        if lesson in found:
            path, result = found[lesson]
            statuses = [verdict.status for verdict in result.exercises]
            bar = "".join({"passed": "#", "not_attempted": "."}.get(s, "x") for s in statuses)
            bar = bar if path.stem == lesson else f"{bar}  in {path.name}"
            say(f"{lesson:<26}{statuses.count('passed'):>3} of {len(statuses):<3} {bar}")
        elif any(result.lesson == lesson for result in results):
            say(f"{lesson:<26}cannot be read")
        else:
            say(f"{lesson:<26}not in this folder")
    say("")
    for path, result in pairs:
        if result.unreadable:
            say(f"{path} cannot be read, and is not counted. {result.unreadable}")
    every = [(path, verdict) for path, result in pairs for verdict in result.exercises]
    left = [(path, verdict) for path, verdict in every if verdict.status != "passed"]
    if every:
        say(f"{len(every) - len(left)} of {len(every)} exercises pass.")
    over = skipped({n: {v.id: v.status for v in r.exercises} for n, (_, r) in found.items()})
    if wanted := [pair for pair in left if pair[0] not in [found[n][0] for n in over]]:
        path, verdict = wanted[0]
        say(f"Next: {verdict.id}, in {path}")
        if verdict.status != "not_attempted":
            say(card.text(verdict))
