"""One assignment across the class, gathered a student at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograde.judge.scoring.verdict import Verdict
from autograde.report.standing import DRAFT, Item, Standing

BINS = 10
# What needs a person, most pressing first.
CONCERNS = (
    "Files that cannot be read",
    "Drafts that were never handed in",
    "Notebooks missing from a hand-in",
    "Graded before the checks or points last changed, so grade again",
    "Marks whose answer has changed",
    "Marks above their maximum",
    "Time-outs",
    "Repairs and notes",
    "Flagged as late, not penalised",
    "Written answers to mark",
)
UNREADABLE, DRAFTS, MISSING, STALE, OUTDATED, EXCESS, STOPPED, REPAIRED, LATE, UNMARKED = CONCERNS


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
    auto_maximum: float = 0
    rows: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    deadlines: list[str] = field(default_factory=list)
    download_notes: list[str] = field(default_factory=list)
    unprotected: set[str] = field(default_factory=set)
    statuses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _concerns: dict[str, list[tuple[Line, str]]] = field(default_factory=lambda: defaultdict(list))
    _mistakes: dict[tuple[str, str], Tally] = field(default_factory=dict)

    def add(self, s: Standing) -> None:
        row = Line(s.student, s.name, s.folder, s.auto, s.manual, s.penalty, s.total)
        self.rows.append(row)
        self.auto_maximum = s.auto_maximum
        found = [(REPAIRED, note) for note in s.notes] + [(LATE, "")] * s.late_flag
        found += [(STALE, "")] * s.stale + [(DRAFTS, f"No total: {DRAFT}.")] * s.draft
        for part in s.parts:
            self.unprotected.update(part.unprotected)
            where = f"{part.lesson}: " if len(s.parts) > 1 else ""
            found += [(REPAIRED, where + note) for note in part.notes]
            found += [(MISSING, f"{part.lesson} counts as 0.")] * part.missing
            if part.unreadable and part.awaiting:
                found.append((UNREADABLE, f"{part.file or part.lesson}: {part.unreadable}"))
            elif part.awaiting:
                found.append((UNMARKED, ", ".join(item.id for item in part.awaiting) + "."))
            for item in part.items:
                found += [(OUTDATED, f"{item.id}.")] * item.outdated
                found += [(EXCESS, f"{item.excess}.")] if item.excess else []
                if item.verdict and item.verdict.status == "timeout" and item.manual is None:
                    found.append((STOPPED, _stopped(item.verdict)))
                self._count(row, item)
        for concern in {concern for concern, _ in found}:
            self._concerns[concern].append((row, " ".join(t for c, t in found if c == concern)))

    def _count(self, row: Line, item: Item) -> None:
        if item.verdict:
            self.statuses[item.id][item.verdict.status] += 1
            for mistake, text in {f.mistake: f.text for f in item.verdict.findings}.items():
                if mistake:
                    tally = Tally(item.id, mistake, text)
                    self._mistakes.setdefault((item.id, mistake), tally).rows.append(row)

    @property
    def concerns(self) -> dict[str, list[tuple[Line, str]]]:
        """Each with its students."""
        return {name: self._concerns[name] for name in CONCERNS if name in self._concerns}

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
