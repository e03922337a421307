"""`autograde upgrade --course`: moving a course to the editions that are installed."""

from dataclasses import dataclass

from autograde.course import formgrader, grading, releases
from autograde.course.course import Course
from autograde.course.moved_totals import Moves
from autograde.course.totals import Totals


@dataclass(frozen=True)
class Upgraded:
    changes: list[str]
    moved: list[str]


def upgrade(course: Course, options: grading.GradeOptions, progress: grading.Progress) -> Upgraded:
    """Adds rows and commits none, so the caller keeps all of it or nothing."""
    formgrader.take_entries(course)
    _moves(course)  # those from before are not the upgrade's
    wanted = course.named(options.assignment).lessons if options.assignment else None
    lines = []
    for lesson, edition in releases.installed(course.materials).items():
        found = list(releases.changes(course.editions.get(lesson), edition))
        if found and (wanted is None or lesson in wanted):
            releases.add(course, edition)
            lines.append(f"{lesson} {'; '.join(found)}.")
    course.changed()
    releases.note_handouts(course)
    names = [options.assignment] if options.assignment else list(course.assignments)
    if count := grading.judge_pending(course, names, options, progress):
        lines.append(f"Notebooks that were judged on new or revised checks: {count}.")
    return Upgraded(lines, _moves(course))


def _moves(course: Course) -> list[str]:
    moves = Moves(course)
    for assignment in course.assignments.values():
        totals = Totals(course, assignment)
        for total in totals:
            moves.see(totals, total)
    moves.close()
    return moves.lines
