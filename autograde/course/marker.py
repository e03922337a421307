"""All that it takes to mark one lesson, and the marking of one submission."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograde.build import code, materials
from autograde.course.files import Folder
from autograde.course.results import Result
from autograde.judge import answer_key, catalog
from autograde.judge.scoring.marking import Marker, Scheme
from autograde.judge.scoring.verdict import Finding, Verdict
from autograde.runner.runner import Runner
from autograde.submission.answers import Master, Submission

MACHINE = {"starved": "the computer was too busy", "full": "the disk was full"}


class MachineFault(Exception):
    """No fair mark can be given just now. The text says why."""


@dataclass(frozen=True)
class Paper:
    """`book` is the student notebook as the course sets it, points included."""

    lesson: str
    book: dict[str, Any]
    hidden_keys: Path | None = None

    @staticmethod
    def load(folder: Folder, lesson: str) -> "Paper":
        book = json.loads(folder.master(lesson).read_bytes())
        return Paper(lesson, book, folder.hidden_keys(lesson))

    @cached_property
    def master(self) -> Master:
        return Master.of(self.lesson, self.book)

    @cached_property
    def scheme(self) -> Scheme:
        sheet = catalog.sheet(self.lesson)
        cells = {cell["id"]: cell["metadata"].get("nbgrader", {}) for cell in self.book["cells"]}
        points = {name: cells[f"check-{name}"].get("points", 0) for name in sheet.points}
        references = materials.references_up_to(self.lesson)
        lesson = catalog.lesson(self.lesson)
        hidden = answer_key.load(self.hidden_keys) if self.hidden_keys else {}
        return Scheme(lesson, replace(sheet, points=points), hidden, references)

    @cached_property
    def earlier(self) -> dict[str, str]:
        lessons = self.scheme.sheet.before
        return code.library(f for lesson in lessons for f in materials.references(lesson).values())

    def unmarked(self, student: str, unreadable: str | None = None) -> Result:
        """For a notebook that cannot be read or, with no cause given, that was not handed in."""
        points = self.scheme.sheet.points
        absent = [Finding(None, "The hand-in does not hold this notebook.")]
        zeros = [Verdict(id, "not_attempted", 0, p, absent) for id, p in points.items() if p]
        maximum = round(sum(points.values()), 2)
        return Result(
            student, self.lesson, maximum, [] if unreadable else zeros, unreadable=unreadable
        )

    def mark(self, runner: Runner, student: str, submission: Submission) -> Result:
        program = submission.program
        verdicts, notes, doubts = self._try(runner, submission)
        if doubts:  # what the code itself does, it does again
            again, notes, doubts = self._try(runner, submission)
            verdicts = [
                max(pair, key=lambda v: v.credit) for pair in zip(again, verdicts, strict=True)
            ]
        for doubt in doubts & MACHINE.keys():
            raise MachineFault(MACHINE[doubt])
        return replace(
            self.unmarked(student),
            exercises=verdicts,
            code={name: program.code(name) for name in program.exercises if program.defines(name)},
            written=submission.written,
            file=submission.name,
            notes=notes,
        )

    def _try(
        self, runner: Runner, submission: Submission
    ) -> tuple[list[Verdict], list[str], set[str]]:
        earlier = self.scheme.sheet.earlier
        with runner.subject(submission.program, self.earlier, earlier) as subject:
            verdicts = Marker(self.scheme, subject).mark_all()
            return verdicts, [*submission.notes, *subject.notes], subject.doubts
