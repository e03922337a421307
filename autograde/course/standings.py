"""Results, people's marks and lateness, brought together in the gradebook and out of it."""

from collections.abc import Iterator

from autograde.course import files
from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.course.gradebook import Ledger, Row
from autograde.course.results import Record, Result
from autograde.judge.answer_key import Sheet
from autograde.report.standing import Item, Part, Standing

BY_STAFF = "Staff gave this file in place of the one handed in, whose time stands."


def standings(
    course: Course, assignment: Assignment, records: list[Record], ledger: Ledger
) -> Iterator[tuple[Record, Standing]]:
    """Enter each hand-in in the ledger, and say where it stands. The caller saves the ledger."""
    ledger.put(ledger.assignment, duedate=assignment.deadline)
    edition = course.edition(assignment.name)
    groups: dict[str, list[str]] = {}
    for record in records:
        groups.setdefault(record.marked_as, []).append(record.student)
    for record in records:
        results = [Result.read(course.folder.result(record.folder, n)) for n in assignment.lessons]
        pairs = zip(assignment.sheets, results, strict=True)
        standing = Standing(
            student=record.student,
            name=record.name,
            folder=record.folder,
            assignment=assignment.name,
            parts=[_part(ledger, record, sheet, result) for sheet, result in pairs],
            days_late=assignment.days_late(record.student, record.submitted),
            daily_penalty=assignment.late_penalty,
            late_flag=record.late_flag and not record.submitted,
            group=groups[record.marked_as],
            notes=record.notes,
            stale=any(result.edition != edition for result in results),
            draft=bool(record.origin.get("draft")) and not assignment.count_drafts,
        )
        if record.folder == record.marked_as:
            _enter(ledger, assignment, record, standing)
        yield record, standing


def _enter(ledger: Ledger, assignment: Assignment, record: Record, standing: Standing) -> None:
    # Formgrader and `nbgrader export` write names unescaped, so they are not given any.
    ledger.put(ledger.student(record.folder), lms_user_id=record.student)
    own, deadline = assignment.due(record.student), assignment.deadline
    ledger.put(
        ledger.submission(record.folder),
        timestamp=record.submitted,
        extension=own - deadline if own and deadline and own > deadline else None,
    )
    for i, lesson in enumerate(assignment.lessons):  # nbgrader adds up the notebooks' penalties
        penalty = 0.0 if i else standing.penalty
        ledger.put(ledger.notebook(record.folder, lesson), late_submission_penalty=penalty)


def _part(ledger: Ledger, record: Record, sheet: Sheet, result: Result) -> Part:
    student, lesson = record.marked_as, sheet.lesson
    verdicts = {verdict.id: verdict for verdict in result.exercises}
    notebook, items = ledger.notebook(student, lesson), []
    looked_at = not notebook["flagged"]  # taking formgrader's flag off says that the marks stand
    for id, maximum in (sheet.points | sheet.questions).items():
        written = id in sheet.questions
        answer_cell = f"question-{id}" if written else id
        comment = ledger.comment(student, lesson, answer_cell)
        if not maximum:
            continue
        answer = (result.written if written else result.code).get(id, "")
        verdict = verdicts.get(id)
        if written:
            auto = None if answer or result.unreadable else 0.0
        else:  # by the fraction earned, so that a change of points takes effect at once
            auto = round(verdict.credit * maximum, 2) if verdict else None
        grade = ledger.grade(student, lesson, answer_cell if written else f"check-{id}")
        manual = grade["manual_score"]
        ledger.put(grade, auto_score=auto, needs_manual_grade=auto is None and manual is None)
        items.append(
            Item(
                id=id,
                number=list(sheet.questions).index(id) + 1 if written else 0,
                maximum=maximum,
                answer=answer,
                verdict=verdict,
                auto=auto,
                manual=manual,
                extra=grade["extra_credit"] or 0.0,
                comment=comment["manual_comment"] or "",
                outdated=_outdated(ledger, grade, comment, answer, looked_at),
            )
        )
    if any(item.outdated for item in items):
        ledger.put(notebook, flagged=True)
    notes = [*result.notes, *[BY_STAFF] * bool(result.replaces)]
    return Part(lesson, items, result.file, result.unreadable, notes, result.unprotected)


def confirm(ledger: Ledger, grade: Row) -> None:
    """Record that the manual mark is for the answer now on show."""
    seen = ledger.marked(grade)
    ledger.put(seen, marked=seen["shown"])


def _outdated(ledger: Ledger, grade: Row, comment: Row, answer: str, looked_at: bool) -> bool:
    """Whether a person's mark was given for another answer than this."""
    seen, now = ledger.marked(grade), files.digest(answer)
    mark = repr((grade["manual_score"], comment["manual_comment"]))
    if mark != seen["mark"] or looked_at:  # either way, it is for what was on show until now
        ledger.put(seen, mark=mark, marked=seen["shown"] or now)
    ledger.put(seen, shown=now)
    return grade["manual_score"] is not None and seen["marked"] != now
