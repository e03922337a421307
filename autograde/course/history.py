"""`autograde history`: a person's attempts, and each change to their marks with its cause."""

from collections.abc import Iterator
from typing import Any

from autograde.course import rows
from autograde.course.attempts import Version
from autograde.course.course import Course
from autograde.course.people import Person, kind_of, value_of
from autograde.course.totals import Totals

DECISIONS = rows.Adjusted, rows.Accepted, rows.Chosen, rows.Removed, rows.Logged


def history(course: Course, student: str) -> Iterator[str]:
    person = course.people.one(student)
    ids = (f"{value_of(each)} ({kind_of(each)})" for each in sorted(person.handles))
    yield f"{person.name or person.label}: {', '.join(ids)}"
    for it in course.assignments.values():
        totals = Totals(course, it)
        if person not in totals.facts.attempts:
            continue
        total = totals.of(person) if person in totals else None
        s = total and total.standing
        yield f"\n{it.name}: " + (f"{s.provisional:g} of {s.maximum:g}" if s else "removed")
        yield from (f"  Held ({hold.kind}): {hold.cause}" for hold in (s.holds if s else ()))
        for version in totals.facts.versions(person):
            counts = bool(total and total.version.number == version.number)
            yield from _attempt(course, totals, person, version, counts)
        for row in sorted(_rows(totals, person), key=lambda row: row.seq):
            when = f"{row.at.astimezone(it.zone):%Y-%m-%d %H:%M}"
            yield f"  {when}, {row.who}: {_in_words(totals, row)}"


def _attempt(
    course: Course, totals: Totals, person: Person, version: Version, counts: bool
) -> Iterator[str]:
    attempt, it = version.attempt, totals.assignment
    when = it.in_words(attempt.time) if attempt.time else "time not known"
    auto = totals.after(person, version).auto if person in totals else None
    score = "" if auto is None else f", {auto:g} automatic points"
    yield f"  Attempt {version.number}, {when}, from {attempt.download}{score}{', counts' * counts}"
    mends = {
        pick.name + " (from staff)": pick.file
        for pick, _ in version.picks.values()
        if pick.replaces
    }
    for name, file in (attempt.files | mends).items():
        yield f"    {name}: {course.record.path(file)}"


def _rows(totals: Totals, person: Person) -> list[Any]:
    facts = totals.facts
    entries = {row.entry for row in facts.attempts[person]}
    lessons = totals.assignment.lessons
    marks = [
        r for (e, n, _), own in facts.marks.items() if e in entries and n in lessons for r in own
    ]
    return [
        *marks,
        *facts.times(person),
        *(r for kind in DECISIONS for r in facts.about(person, kind)),
    ]


def _in_words(totals: Totals, row: rows.Row) -> str:
    it = totals.assignment
    match row:
        case rows.Marked():
            mark = "no mark" if row.share is None else f"{row.share:.0%}"
            extra = f", and {row.extra:.0%} extra" * bool(row.extra)
            comment = f": {row.comment!r}" * bool(row.comment)
            return f"gave {row.item} {mark}{extra}, in {row.source.partition(',')[0]}{comment}"
        case rows.Adjusted():
            points = row.amount * (it.points.get(row.item, 0) if row.item else it.scale)
            return f"adjusted {row.item or 'the total'} by {round(points, 2):+g}: {row.reason}"
        case rows.Accepted():
            return f"{'accepted' if row.stands else 'put back'} the hold {row.hold}: {row.cause}"
        case rows.Chosen():
            return f"chose which attempt counts: {row.rule or 'as the course says'}"
        case rows.Timed():
            return f"entered the time {it.in_words(row.time)}"
        case rows.Removed():
            return "removed them" if row.removed else "put them back"
    assert isinstance(row, rows.Logged)
    return f"the total became {row.shown}; {row.why}"
