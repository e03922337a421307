"""What grading stores: a result for each student and lesson, a record for each hand-in."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from autograde.course import files
from autograde.course.files import FORMAT, Folder
from autograde.judge.scoring.verdict import Verdict


@dataclass(frozen=True)
class Result:
    student: str
    lesson: str
    max_score: float
    exercises: list[Verdict] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)  # the student's own, by exercise
    written: dict[str, str] = field(default_factory=dict)
    file: str = ""  # as the student named it; empty where the hand-in lacks this notebook
    unreadable: str | None = None  # the cause
    notes: list[str] = field(default_factory=list)  # repairs, for the TA
    unprotected: list[str] = field(default_factory=list)  # what confinement lacked
    edition: str = ""  # of the checks and their points
    content: str = ""  # a digest of the file
    replaces: str = ""  # a digest of the student's own, where staff gave this one in its place
    made_from: str = ""  # a digest of the file and the checks: if they are the same, so is this

    @property
    def score(self) -> float | None:
        return None if self.unreadable else round(sum(v.score for v in self.exercises), 2)

    def to_json(self) -> dict[str, Any]:
        head = {"format": FORMAT, "student": self.student, "lesson": self.lesson}
        exercises = [verdict.to_json() for verdict in self.exercises]
        return head | {"score": self.score} | vars(self) | {"exercises": exercises}

    @staticmethod
    def read(path: Path) -> "Result":
        data = files.read_json(path)
        del data["score"]
        data["exercises"] = list(map(Verdict.from_json, data["exercises"]))
        return Result(**data)


@dataclass(frozen=True)
class Record:
    """Who handed in an assignment, when, and through which platform."""

    student: str
    folder: str
    assignment: str
    marked_as: str  # the folder in nbgrader's gradebook: a group is marked once, under one member
    name: str = ""
    email: str = ""
    submitted: datetime | None = None
    late_flag: bool = False
    origin: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def write(self, folder: Folder) -> None:
        time = {"submitted": self.submitted and self.submitted.isoformat()}
        files.write_json(folder.hand_in(self.folder, self.assignment), asdict(self) | time)


def records(folder: Folder) -> Iterator[Record]:
    for path in sorted(folder.root.glob("handins/*/*.json")):
        data = files.read_json(path)
        data["submitted"] = data["submitted"] and datetime.fromisoformat(data["submitted"])
        yield Record(**data)
