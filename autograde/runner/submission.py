"""From a student's file to its lesson, its answers and the notes for the TA. Nothing is run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograde.lab.source import Program, Unreadable, read_cells
from autograde.runner.alterations import alterations
from autograde.runner.master import Master
from autograde.runner.recognition import recognise
from autograde.runner.written import written_answers

__all__ = ["Master", "Submission", "Unreadable", "choose", "read_submission"]


@dataclass(frozen=True)
class Submission:
    lesson: str
    program: Program
    written: dict[str, str]  # by question id; empty where there is no answer
    notes: tuple[str, ...]  # every repair, those of `program` included
    name: str = ""  # the file's

    @property
    def attempted(self) -> int:
        return sum(map(self.program.defines, self.program.exercises))


def read_submission(
    path: str | Path, masters: Iterable[Master], name: str | None = None
) -> Submission:
    """Read one file, or raise Unreadable. `name` is what the student called it, if not `path`."""
    name = name or Path(path).name
    document = read_cells(path)
    master, program, recognised = recognise(document, list(masters), name)
    written, recovered = written_answers(document.cells, master)
    altered = alterations(document.cells, master, program)
    notes = (*document.notes, *recognised, *altered, *program.notes, *recovered)
    return Submission(master.lesson, program, written, notes, name)


def choose(submissions: Sequence[Submission]) -> tuple[Submission, tuple[str, ...]]:
    """Pick among one student's files for a lesson, given oldest first, without regard to score."""
    best = max(reversed(submissions), key=lambda submission: submission.attempted)
    others = [submission for submission in submissions if submission is not best]
    if not others:
        return best, ()
    tied = any(other.attempted == best.attempted for other in others)
    why = "is the newest of those that answer" if tied else "answers"
    notes = [
        f"Of {len(submissions)} files for {best.lesson}, {best.name} was marked because it {why} "
        f"the most exercises; not marked: {', '.join(other.name for other in others)}."
    ]
    for other in others:
        if any(text and not best.written.get(key) for key, text in other.written.items()):
            notes.append(f"{other.name} holds a written answer that {best.name} lacks.")
    return best, tuple(notes)
