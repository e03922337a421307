"""Where one student stands on one assignment."""

from dataclasses import dataclass

from autograde.judge.scoring.verdict import Verdict

DRAFT = "only a draft on Moodle; to count drafts, set count_drafts = true in course.toml"


@dataclass(frozen=True)
class Item:
    """An exercise or a written question."""

    id: str
    number: int  # a written question's, as in the notebook; 0 for an exercise
    maximum: float
    answer: str
    verdict: Verdict | None
    auto: float | None  # None where only a person can mark it
    manual: float | None
    extra: float
    comment: str
    outdated: bool  # the manual mark was given for another answer

    @property
    def written(self) -> bool:
        return self.number > 0

    @property
    def title(self) -> str:
        return f"Question {self.number}" if self.written else f"`{self.id}`"

    @property
    def score(self) -> float | None:
        mark = self.auto if self.manual is None else self.manual
        return None if mark is None else round(mark + self.extra, 2)

    @property
    def excess(self) -> str | None:
        """Marks are never rescaled, so lowering the points can leave one above them."""
        above = self.manual is not None and self.manual > self.maximum
        return f"{self.id} has {self.manual:g} of {self.maximum:g}" if above else None


@dataclass(frozen=True)
class Part:
    """One notebook of the assignment."""

    lesson: str
    items: list[Item]
    file: str
    unreadable: str | None
    notes: list[str]
    unprotected: list[str]

    @property
    def missing(self) -> bool:
        return not self.file and not self.unreadable

    @property
    def awaiting(self) -> list[Item]:
        return [item for item in self.items if item.score is None]


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    folder: str
    assignment: str
    parts: list[Part]
    days_late: int
    daily_penalty: float  # per cent
    late_flag: bool  # the platform says late, but not by how much
    group: list[str]
    notes: list[str]
    stale: bool = False  # the checks, their points or the limits have changed since it was graded
    draft: bool = False  # the platform says that it was never handed in

    @property
    def items(self) -> list[Item]:
        return [item for part in self.parts for item in part.items]

    @property
    def maximum(self) -> float:
        return round(sum(item.maximum for item in self.items), 2)

    @property
    def auto_maximum(self) -> float:
        return round(sum(item.maximum for item in self.items if not item.written), 2)

    @property
    def auto(self) -> float | None:
        """The automatic points; None where a notebook cannot be read."""
        if any(part.unreadable for part in self.parts):
            return None
        return round(sum(item.auto or 0 for item in self.items), 2)

    @property
    def so_far(self) -> float:
        return round(sum(item.score or 0.0 for item in self.items), 2)

    @property
    def penalty(self) -> float:
        return round(min(self.so_far, self.days_late * self.daily_penalty / 100 * self.maximum), 2)

    @property
    def withheld(self) -> str | None:
        """Why there is no total yet."""
        if self.draft:
            return DRAFT
        for part in self.parts:
            if part.unreadable and part.awaiting:
                return f"{part.file or part.lesson} cannot be read: {part.unreadable}"
        waiting = [item.id for part in self.parts for item in part.awaiting]
        return f"awaiting a manual mark for {', '.join(waiting)}" if waiting else None

    @property
    def manual(self) -> float | None:
        """What people added to the automatic points, or took from them."""
        return None if self.withheld else round(self.so_far - (self.auto or 0), 2) + 0.0

    @property
    def total(self) -> float | None:
        return None if self.withheld else round(self.so_far - self.penalty, 2)

    @property
    def warnings(self) -> list[str]:
        """What staff should know of a total before they upload it."""
        found = [f"{p.lesson} was not handed in, and counts as 0" for p in self.parts if p.missing]
        found += [f"{i.id} has changed since it was marked" for i in self.items if i.outdated]
        found += [item.excess for item in self.items if item.excess]
        found += ["graded before the checks or points last changed: grade again"] * self.stale
        return found + ["flagged as late with no time given, so not penalised"] * self.late_flag

    @property
    def in_brief(self) -> str:
        """For a platform's comment field."""
        lines = [f"{self.total:g} of {self.maximum:g}."] if self.total is not None else []
        if self.penalty:
            lines.append(f"Late penalty: {self.penalty:g}.")
        for item in self.items:
            if item.score is not None and (item.score < item.maximum or item.comment):
                why = item.comment or (item.verdict.message if item.verdict else "")
                mark = f"{item.title.strip('`')}, {item.score:g} of {item.maximum:g}"
                lines.append(f"{mark}: {why}" if why else f"{mark}.")
        return " ".join(" ".join(lines).split())
