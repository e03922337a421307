"""One assignment across the class, gathered a student at a time."""

import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograde.judge.scoring.verdict import Verdict
from autograde.report.standing import Hold, Score, Standing

BINS = 10
STOPPED, REPAIRED = "Time-outs", "Repairs and notes"


@dataclass(frozen=True)
class Line:
    student: str
    name: str
    folder: str
    auto: float | None
    manual: float | None
    penalty: float
    total: float | None


@dataclass
class Tally:
    """One mistake in one exercise."""

    exercise: str
    mistake: str
    example: str
    rows: list[Line] = field(default_factory=list)


def _stopped(verdict: Verdict) -> str:
    text = " ".join(finding.text for finding in verdict.findings)
    return text if f"`{verdict.id}`" in text else f"`{verdict.id}`: {text}"


@dataclass
class Overview:
    assignment: str
    maximum: float
    course: str  # its folder, as a command would name it
    auto_maximum: float = 0
    rows: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    deadlines: list[str] = field(default_factory=list)
    download_notes: list[str] = field(default_factory=list)
    unprotected: set[str] = field(default_factory=set)
    statuses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    holds: dict[str, list[tuple[Line, Hold]]] = field(default_factory=dict)  # by kind
    remarks: dict[str, list[tuple[Line, str]]] = field(default_factory=dict)  # which hold nothing
    _mistakes: dict[tuple[str, str], Tally] = field(default_factory=dict)

    def add(self, s: Standing) -> None:
        row = Line(s.student, s.name, s.folder, s.auto, s.manual, s.penalty, s.total)
        self.rows.append(row)
        self.auto_maximum = s.auto_maximum
        for hold in s.holds:
            self.holds.setdefault(hold.kind, []).append((row, hold))
        found = {STOPPED: list[str](), REPAIRED: list(s.notes)}
        for part in s.parts:
            self.unprotected.update(part.unprotected)
            where = f"{part.lesson}: " if len(s.parts) > 1 else ""
            found[REPAIRED] += [where + note for note in part.notes]
            for item in part.items:
                if item.verdict and item.verdict.status == "timeout" and item.manual is None:
                    found[STOPPED].append(_stopped(item.verdict))
                self._count(row, item)
        for title in filter(found.get, found):
            self.remarks.setdefault(title, []).append((row, " ".join(found[title])))

    @property
    def held(self) -> list[tuple[Hold, dict[str, list[Line]], str]]:
        """For each kind, the most pressing first: one hold, who has each cause, and a command."""
        groups = []
        for found in sorted(self.holds.values(), key=lambda found: found[0][1].rank):
            (row, hold), causes = found[0], defaultdict(list)
            for each, doubt in found:
                causes[doubt.cause].append(each)
            who = shlex.quote(row.student) if len(found) == 1 else "STUDENT"
            fields = {"student": who, "assignment": self.assignment, "kind": hold.kind}
            groups.append((hold, dict(causes), hold.remedy.format(course=self.course, **fields)))
        return groups

    def _count(self, row: Line, item: Score) -> None:
        if item.verdict:
            self.statuses[item.id][item.verdict.status] += 1
            for mistake, text in {f.mistake: f.text for f in item.verdict.findings}.items():
                if mistake:
                    tally = Tally(item.id, mistake, text)
                    self._mistakes.setdefault((item.id, mistake), tally).rows.append(row)

    @property
    def mistakes(self) -> list[Tally]:
        return sorted(self._mistakes.values(), key=lambda tally: -len(tally.rows))

    @property
    def scores(self) -> list[float]:
        return sorted(row.auto for row in self.rows if row.auto is not None)

    @property
    def histogram(self) -> list[int]:
        """Counts by tenths of the automatic points; full marks belong to the last."""
        most = self.auto_maximum or 1
        bins = Counter(min(int(BINS * score / most + 1e-9), BINS - 1) for score in self.scores)
        return [bins[i] for i in range(BINS)]
