"""What every kind of item has to offer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from autograde.judge.authoring.exercise import Exercise
from autograde.judge.authoring.probe import Draw, Probe
from autograde.judge.calling.subject import Subject, Survey
from autograde.judge.scoring.task import Task
from autograde.judge.scoring.verdict import Verdict


@dataclass(frozen=True)
class Cell:
    """An item that has no reference in `solutions`, written out. Bodies are not indented."""

    docstring: str
    starter: str
    answer: str
    named: dict[str, tuple[str, str]]  # for each mistake, a body that makes it and what it is told


class Kind(ABC):
    has_outputs = False  # it is compared with a reference, and with the mistakes in `mistakes.py`
    is_drawn_again = True  # from the course's seed. Otherwise grading sees what the notebook does.

    def cell(self, exercise: Exercise, draw: Draw) -> Cell | None:
        return None

    @abstractmethod
    def probes(self, exercise: Exercise, draw: Draw) -> list[Probe]: ...

    @abstractmethod
    def judge(self, task: Task, subject: Subject, survey: Survey) -> Verdict:
        """Of an answer that is there, and can be called."""
