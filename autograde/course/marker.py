"""All that it takes to mark one lesson, and the marking of one submission."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from autograde.build import code
from autograde.build.materials import Materials
from autograde.judge.answer_key import Key, Sheet
from autograde.judge.scoring.marking import Marker, Scheme
from autograde.judge.scoring.verdict import Verdict
from autograde.runner.runner import Runner
from autograde.submission.slicer import Program

MACHINE = {"starved": "the computer was too busy", "full": "the disk was full"}


class MachineFault(Exception):
    """No fair mark can be given just now. The text says why."""


@dataclass(frozen=True)
class LessonMarker:
    materials: Materials
    sheet: Sheet
    hidden: Mapping[str, Key]

    @cached_property
    def _scheme(self) -> Scheme:
        lesson = self.materials.catalog.lesson(self.sheet.lesson)
        return Scheme(lesson, self.sheet, self.hidden, self.materials.references_up_to(lesson.name))

    @cached_property
    def _earlier(self) -> dict[str, str]:
        lessons = self.materials.lessons_before(self.sheet.lesson)
        return code.library(f for each in lessons for f in self.materials.references(each).values())

    def mark(
        self, runner: Runner, program: Program, names: list[str]
    ) -> tuple[list[Verdict], list[str]]:
        """A verdict on each of these exercises, and notes for the TA."""
        verdicts, notes, doubts = self._try(runner, program, names)
        if doubts:  # what the code itself does, it does again
            again, notes, doubts = self._try(runner, program, names)
            pairs = zip(again, verdicts, strict=True)
            verdicts = [max(pair, key=lambda verdict: verdict.credit) for pair in pairs]
        for doubt in doubts & MACHINE.keys():
            raise MachineFault(MACHINE[doubt])
        return verdicts, notes

    def _try(
        self, runner: Runner, program: Program, names: list[str]
    ) -> tuple[list[Verdict], list[str], set[str]]:
        # A notebook of another edition may take other functions from earlier lessons than ours.
        before = self._scheme.references.keys() - self._scheme.lesson.exercises.keys()
        earlier = {*self.sheet.earlier, *(name for name in before if name in program.taken)}
        with runner.subject(program, self._earlier, sorted(earlier)) as subject:
            marker = Marker(self._scheme, subject)
            return list(map(marker.mark, names)), subject.notes, subject.doubts
