"""The whole course: a line for each person, and a column for each assignment."""

from dataclasses import dataclass, field

from autograde.report.standing import Standing

HELD = "held"


@dataclass
class TermLine:
    name: str
    email: str
    folder: str = ""
    totals: dict[str, float | None] = field(default_factory=dict)  # None where it is held

    @property
    def sum(self) -> float | None:
        totals = [total for total in self.totals.values() if total is not None]
        return round(sum(totals), 2) if totals and len(totals) == len(self.totals) else None


@dataclass
class Term:
    assignments: list[str]
    lines: dict[str, TermLine] = field(default_factory=dict)

    def add(self, s: Standing, email: str) -> None:
        line = self.lines.setdefault(s.student, TermLine(s.name, email, s.folder))
        line.totals[s.assignment] = s.total

    def add_absent(self, student: str, name: str, email: str) -> None:
        self.lines.setdefault(student, TermLine(name, email))

    @property
    def graded(self) -> list[str]:
        seen = {name for line in self.lines.values() for name in line.totals}
        return [name for name in self.assignments if name in seen]

    def table(self) -> list[list[str | float | None]]:
        graded = self.graded
        rows: list[list[str | float | None]] = [
            ["student", "name", "email", *graded, "total", HELD]
        ]
        for student, line in sorted(self.lines.items()):
            held = " ".join(name for name, total in line.totals.items() if total is None)
            rows.append(
                [student, line.name, line.email, *map(line.totals.get, graded), line.sum, held]
            )
        return rows
