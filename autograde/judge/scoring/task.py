"""An exercise as a course sets it, and the calling of an answer to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from autograde.judge.answer_key import Key
from autograde.judge.authoring.exercise import Exercise
from autograde.judge.calling.subject import Ban, Outcome, Raised, Request, Subject
from autograde.judge.diagnosis.findings import stopped
from autograde.judge.scoring.verdict import Finding, Status, Verdict

# Each call of a stand-in sends its arrays between processes. A training run that makes thousands
# of them takes several times as long.
SLOWDOWN = 8


@dataclass(frozen=True)
class Task:
    exercise: Exercise
    points: float
    ban: Ban | None
    public: Key
    hidden: Key | None = None
    stand_ins: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def verdict(self, status: Status, credit: float, findings: list[Finding]) -> Verdict:
        it, score = self.exercise, round(self.points * credit, 2)
        return Verdict(it.id, status, score, self.points, findings, credit=credit, kind=it.kind)

    def stopped(self, raised: Raised) -> Verdict:
        return self.verdict(status_of(raised), 0, [stopped(raised)])

    def call(
        self,
        subject: Subject,
        calls: list[tuple[Any, ...]],
        twice: bool = False,
        hidden: bool = False,
    ) -> list[Outcome]:
        name, seconds = (
            self.exercise.id,
            self.exercise.seconds * (SLOWDOWN if self.stand_ins else 1),
        )
        return subject.call(Request(name, calls, self.ban, twice, hidden, seconds, self.stand_ins))


def status_of(raised: Raised) -> Status:
    if raised.cause == "handed-over":
        return "failed"
    return "timeout" if raised.cause == "timeout" else "error"
