"""A hold is a named doubt about one total. It ends with its cause, or when a person accepts it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from statistics import median

from autograde.course.assignments import Assignment
from autograde.course.rows import Applied

MARK = "autograde sheets --course {course}"
GRADE = "autograde grade {course} --course {course}"
MEND = "autograde grade FILE --student {student} --course {course}"
ACCEPT = "autograde accept {student} --course {course} --assignment {assignment} --hold {kind}"
TIME = 'autograde time {student} --course {course} --assignment {assignment} --at "DATE TIME"'
AFRESH = "autograde grade DOWNLOAD --roster WORKSHEET --course {course}"

# The most pressing first, each with its title and the command that settles it.
KINDS = {
    "deadline": (
        "A deadline that looks mistyped",
        f"mend it in course.toml or, if it is meant: {ACCEPT}",
    ),
    "ungraded": ("Not graded yet", GRADE),
    "unreadable": ("Files that cannot be read", MEND),
    "ambiguous": ("Two notebooks that disagree", MEND),
    "missing": ("Notebooks missing from a hand-in", ACCEPT),
    "newer": ("Handed in again since the download", AFRESH),
    "draft": ("Drafts that were never handed in", ACCEPT),
    "late": ("Lateness that is not known", TIME),
    "limit": ("Marks lost to a limit on size", MEND),
    "lacking": (
        "Code that needs what the grader lacks",
        f"install it and run {GRADE}, or mark the answer in formgrader, or: {ACCEPT}",
    ),
    "disputed": (
        "Answers that did better at home",
        f"mark the answer in formgrader or, if our mark is right: {ACCEPT}",
    ),
    "lowered": ("Totals that revised checks would lower", ACCEPT),
    "excess": ("Marks above their maximum", f"mend it in formgrader or, if it is meant: {ACCEPT}"),
    "changed": ("Marks whose answer has changed", MARK),
    "document": ("Written answers that may be in a document", MARK),
    "unmarked": ("Written answers to mark", MARK),
}
FAR = timedelta(days=60)  # nobody moves a deadline so far, but a wrong month or year does
LEAST_CLASS = 5  # for a deadline to be doubted although it was never edited


@dataclass(frozen=True)
class DeadlineDoubt:
    cause: str
    before: Assignment  # whoever is as late by this is not held


def doubt_deadline(
    assignment: Assignment, applied: Applied | None, times: list[tuple[datetime, list[datetime]]]
) -> DeadlineDoubt | None:
    """`times` has each known time of submission, with that student's extensions."""
    deadline = assignment.deadline
    if not times or (applied and applied.deadline == deadline):
        return None
    before = replace(assignment, deadline=applied.deadline if applied else None)
    before = replace(before, late_penalty=applied.late_penalty) if applied else before
    then, now = (
        [it.late_penalty * it.days_late(it.due(extensions), time) for time, extensions in times]
        for it in (before, assignment)
    )
    zeroed, was_zeroed = (2 * sum(p >= 100 for p in each) > len(times) for each in (now, then))
    if deadline and zeroed and not was_zeroed:
        is_far = median(time - deadline for time, _ in times) > 3 * FAR  # type: ignore[type-var]
        if applied or (is_far and len(times) >= LEAST_CLASS):
            cause = f"A deadline of {assignment.in_words(deadline)} would zero most of the class."
            return DeadlineDoubt(cause, before)
    moved_far = before.deadline and (not deadline or deadline - before.deadline > FAR)
    if before.deadline and moved_far and any(then) and not any(now):
        cause = (
            f"The deadline was {before.in_words(before.deadline)}; its edit wipes all penalties."
        )
        return DeadlineDoubt(cause, before)
    return None
