"""All that it takes to mark one lesson, and the marking of one submission."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from autograde.build import code
from autograde.build.materials import Materials
from autograde.course.ways import Mark, Ways
from autograde.judge.answer_key import Key, Sheet
from autograde.judge.scoring.marking import Scheme
from autograde.runner.runner import Runner
from autograde.submission.answers import Submission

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
        return code.library(f for each in lessons for f in self.materials.functions(each).values())

    def mark(
        self, runner: Runner, submission: Submission, names: list[str], modules: Mapping[str, bytes]
    ) -> tuple[list[Mark], list[str]]:
        """A mark for each of these exercises, and notes for the TA.

        `modules` are the student's own, by their paths from the notebook.
        """
        marks, notes, accidents = self._try(runner, submission, names, modules)
        if accidents:  # what the code itself does, it does again
            again, notes, accidents = self._try(runner, submission, names, modules)
            pairs = zip(again, marks, strict=True)
            marks = [max(pair, key=lambda mark: mark.verdict.credit) for pair in pairs]
        for accident in accidents & MACHINE.keys():
            raise MachineFault(MACHINE[accident])
        return marks, [*(note for mark in marks for note in mark.notes), *notes]

    def _try(
        self, runner: Runner, submission: Submission, names: list[str], modules: Mapping[str, bytes]
    ) -> tuple[list[Mark], list[str], set[str]]:
        # A notebook of another edition may take other functions from earlier lessons than ours.
        program = submission.program
        before = self._scheme.references.keys() - self._scheme.lesson.exercises.keys()
        earlier = {*self.sheet.earlier, *(name for name in before if name in program.taken)}
        with runner.subject(program, self._earlier, sorted(earlier), modules) as subject:
            marks = Ways(self._scheme, runner, subject, submission).marks(names)
            return marks, subject.notes, subject.doubts
