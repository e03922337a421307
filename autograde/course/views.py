"""Bringing the gradebook, `grades.csv` and the pages up to date with all that is known."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from autograde import atomic
from autograde.course import files
from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.course.gradebook import Ledger, gradebook
from autograde.course.results import Record, records
from autograde.course.standings import standings
from autograde.lms.table.cells import as_csv
from autograde.report import pages
from autograde.report.overview import Overview
from autograde.report.standing import Standing

COLUMNS = ["student", "assignment", "score", "max_score", "manual", "penalty", "total"]

Visitor = Callable[[Record, Standing], None]


def ledgers(course: Course) -> Iterator[tuple[Assignment, list[Record], Ledger]]:
    """Each assignment that has hand-ins. Its ledger is saved when the next is asked for."""
    everyone = list(records(course.folder))
    with gradebook(course.folder) as db:
        for name, assignment in course.assignments.items():
            if own := [record for record in everyone if record.assignment == name]:
                ledger = Ledger(db, name)
                yield assignment, own, ledger
                ledger.save()


def publish(course: Course, visit: Visitor | None = None) -> list[Overview]:
    """Standings pass through one at a time, so that a large class takes little memory."""
    root, overviews, notes = course.folder.root, [], _download_notes(course)
    rows: list[list[str | float | None]] = []
    for assignment, own, ledger in ledgers(course):
        overview = Overview(
            assignment.name, assignment.maximum, download_notes=notes[assignment.name]
        )
        absent = set(assignment.extended) - {record.student for record in own}
        overview.notes += [f"{id} has an extension, but no hand-in." for id in sorted(absent)]
        for record, s in standings(course, assignment, own, ledger):
            overview.add(s)
            rows.append(
                [s.student, s.assignment, s.auto, s.auto_maximum, s.manual, s.penalty, s.total]
            )
            atomic.write(course.folder.feedback(s.folder, s.assignment), pages.feedback(s))
            if visit:
                visit(record, s)
        overview.deadlines = assignment.deadlines({r.student for r in overview.rows if r.penalty})
        overviews.append(overview)
    atomic.write(root / "report.html", pages.report(overviews, notes[""]))
    course.outputs.put(root / "grades.csv", as_csv([COLUMNS, *rows], bom=False))
    return overviews


def _download_notes(course: Course) -> dict[str, list[str]]:
    """By assignment, and under "" where no assignment could be told."""
    notes: dict[str, list[str]] = defaultdict(list)
    for each in map(files.read_json, sorted(course.folder.root.glob("handins/*.json"))):
        for assignment in each["assignments"] or [""]:
            notes[assignment] += [f"{each['download']}: {note}" for note in each["notes"]]
    return notes
