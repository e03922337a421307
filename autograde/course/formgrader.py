"""What people enter in nbgrader's formgrader goes into the record, and totals go out to it."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.course.nbgrader_db import Gradebook, gradebook
from autograde.course.rows import DueDate, Marked, Shown, ShownMark
from autograde.course.scores import answer_digest
from autograde.course.totals import Total, Totals

_ENTERED = """
select s.student_id, a.name, n.name, c.name, sn.flagged, {columns} from {table} t
join base_cell c on c.id = t.cell_id join submitted_notebook sn on sn.id = t.notebook_id
join notebook n on n.id = sn.notebook_id join submitted_assignment s on s.id = sn.assignment_id
join assignment a on a.id = s.assignment_id
"""
At = tuple[str, str]  # a student's folder, and an assignment
Entries = dict[tuple[str, str], tuple[Any, ...]]  # by lesson and cell


def entered(book: Gradebook, table: str, columns: str) -> dict[At, Entries]:
    found: dict[At, Entries] = defaultdict(dict)
    for folder, name, lesson, cell, *rest in book.db.execute(
        _ENTERED.format(table=table, columns=columns)
    ):
        found[folder, name][lesson, cell] = tuple(rest)
    return found


def _baselines(course: Course, book: Gradebook) -> dict[At, Shown]:
    if not book.db.execute("select 1 from sqlite_master where name = 'autograde_shown'").fetchone():
        return {}
    rows = {row.seq: row for row in course.record.all(Shown)}
    found = book.db.execute("select folder, assignment, seq from autograde_shown")
    return {(folder, name): rows[seq] for folder, name, seq in found if seq in rows}


def take_entries(course: Course) -> None:
    path = course.folder.gradebook
    if path.exists() and path.stat().st_size:
        with gradebook(path, writing=False) as book:
            _take(course, book)
    elif any(row.marks for row in course.record.all(Shown)):
        course.notes.append(
            "gradebook.db was gone. It is written again from the record, which has every mark but "
            "those entered in formgrader since the last autograde command."
        )


def _take(course: Course, book: Gradebook) -> None:
    baselines = _baselines(course, book)
    grades = entered(book, "grade", "t.manual_score, t.extra_credit")
    comments = entered(book, "comment", "t.manual_comment")
    for at, shown in baselines.items():
        for mark in shown.marks:
            if row := _change(mark, grades[at], comments[at], f"formgrader, {shown.seq}"):
                course.record.add_new(row)
    # Stock nbgrader may have graded a submission first, and people may have marked it there.
    marked = {
        at for at, own in grades.items() if any(g[1] is not None or g[2] for g in own.values())
    }
    marked |= {at for at, own in comments.items() if any(text for _, text in own.values())}
    for name in {name for _, name in marked - baselines.keys()} & course.assignments.keys():
        _take_unseen(course, Totals(course, course.assignments[name]), baselines, grades, comments)
    _take_due_dates(course, book, baselines)


def _take_unseen(
    course: Course,
    totals: Totals,
    baselines: dict[At, Shown],
    grades: dict[At, Entries],
    comments: dict[At, Entries],
) -> None:
    for total in totals:
        at = total.person.folder, totals.assignment.name
        for mark in () if at in baselines else _as_shown(totals.assignment, total):
            known = totals.facts.marks.get((mark.subject, mark.lesson, mark.item))
            if not known and (row := _change(mark, grades[at], comments[at], "formgrader")):
                course.record.add_new(row)


def _change(mark: ShownMark, grades: Entries, comments: Entries, source: str) -> Marked | None:
    if (mark.lesson, mark.cells[0]) not in grades:
        return None
    flagged, manual, extra = grades[mark.lesson, mark.cells[0]]
    comment = comments.get((mark.lesson, mark.cells[1]), (None, mark.comment))[1] or ""
    is_same = manual == _points(mark.share, mark), (extra or 0) == _points(mark.extra, mark)
    looked_at = mark.outdated and not flagged  # taking the flag off says that the mark stands
    if all(is_same) and comment == mark.comment and not looked_at:
        return None
    share = mark.share if is_same[0] else None if manual is None else manual / mark.maximum
    more = mark.extra if is_same[1] else (extra or 0) / mark.maximum
    return Marked(mark.subject, mark.lesson, mark.item, mark.answer, share, more, comment, source)


def _points(share: float | None, mark: ShownMark) -> float | None:
    return None if share is None else round(share * mark.maximum, 2)


def _take_due_dates(course: Course, book: Gradebook, baselines: dict[At, Shown]) -> None:
    for name, text in book.db.execute("select name, duedate from assignment").fetchall():
        due = text and datetime.fromisoformat(text).replace(tzinfo=UTC)
        shown, it = baselines.get(("", name)), course.assignments.get(name)
        if shown and it and due != shown.due and due != it.deadline:
            course.record.add(DueDate(it.first, it.configured, due))
            course.changed()


def _as_shown(assignment: Assignment, total: Total) -> tuple[ShownMark, ...]:
    items = {part.name: part.edition.items for part in assignment.parts}
    return tuple(
        ShownMark(
            *(part.subject, part.lesson, score.id, answer_digest(score.answer)),
            *((item.mark_cell, item.answer_cell), score.maximum),
            share=score.share,
            extra=score.extra_share,
            comment=score.comment,
            outdated=_is_flagged(total, score.outdated),
        )
        for part in total.standing.parts
        for score in part.items
        for item in [items[part.lesson][score.id]]
    )


def _is_flagged(total: Total, outdated: bool) -> bool:
    return outdated and any(hold.kind == "changed" for hold in total.standing.holds)


class Writer:
    """Enters assignments and totals. The record has to be committed before the gradebook is."""

    def __init__(self, course: Course, book: Gradebook) -> None:
        _take(course, book)
        self._course, self._book, self._baselines = course, book, _baselines(course, book)
        self.current: set[At] = set()

    def assignment(self, it: Assignment) -> None:
        self._book.set_assignment(it)
        self._note(Shown("", it.name, due=it.deadline))
        self._cells = {
            (lesson, type): self._book.cells(it.name, lesson, type)
            for lesson in it.lessons
            for type in ("GradeCell", "SolutionCell")
        }

    def total(self, it: Assignment, total: Total) -> None:
        book, s, shown = self._book, total.standing, _as_shown(it, total)
        book.put("student", {"id": s.folder}, lms_user_id=s.student)
        self._name(total)
        longer = total.due - it.deadline if total.due and it.deadline else None
        at = {"student_id": s.folder, "assignment_id": book.assignments[it.name]}
        submission = book.put(
            "submitted_assignment", at, timestamp=total.version.time, extension=longer or None
        )
        marks = {(mark.lesson, mark.item): mark for mark in shown}
        for part in s.parts:
            at = {"assignment_id": submission, "notebook_id": book.notebook(it.name, part.lesson)}
            # nbgrader takes the sum of the notebooks' penalties from the sum of their marks.
            less = round(s.so_far - s.provisional, 2) if part is s.parts[0] else 0.0
            flag = any(marks[part.lesson, score.id].outdated for score in part.items)
            was = self._baselines.get((s.folder, it.name))
            ours = flag or not was or any(mark.outdated for mark in was.marks)
            values = {"late_submission_penalty": less} | ({"flagged": flag} if ours else {})
            notebook = book.put("submitted_notebook", at, **values)
            comments = dict.fromkeys(self._cells[part.lesson, "SolutionCell"], "")
            for score in part.items:
                cell, answer = marks[part.lesson, score.id].cells
                comments[answer] = score.comment
                book.put(
                    "grade",
                    {
                        "notebook_id": notebook,
                        "cell_id": self._cells[part.lesson, "GradeCell"][cell],
                    },
                    auto_score=score.auto,
                    manual_score=score.manual,
                    extra_credit=score.extra or None,
                    needs_manual_grade=score.score is None,
                )
            for cell, text in comments.items():
                at = {
                    "notebook_id": notebook,
                    "cell_id": self._cells[part.lesson, "SolutionCell"][cell],
                }
                book.put("comment", at, manual_comment=text or None)
        self._note(Shown(s.folder, it.name, shown))

    def _name(self, total: Total) -> None:
        """Formgrader and `nbgrader export` write names unescaped, so they get only letters."""
        person = total.person
        text = re.sub(r"[<>&\"'`=+@;\\\x00-\x1f]", "", person.name or person.label).strip(" -")
        last, comma, first = text.partition(", ")
        first, last = (first, last) if comma else text.rpartition(" ")[::2]
        self._book.db.execute(
            "update student set first_name = ?, last_name = ? where id = ? and "
            "(last_name is null or first_name = '')",
            [first.replace(",", ""), last.replace(",", "").lstrip("-"), person.folder],
        )

    def _note(self, shown: Shown) -> None:
        at = shown.folder, shown.assignment
        self.current.add(at)
        if self._baselines.get(at) != shown:
            values = *at, self._course.record.add(shown).seq
            self._book.db.execute("insert or replace into autograde_shown values (?, ?, ?)", values)

    def withdraw_the_rest(self) -> set[At]:
        """What we once entered and no longer do. What only stock nbgrader graded stays."""
        db, book = self._book.db, self._book
        gone = {
            (row.folder, row.assignment) for row in self._course.record.all(Shown)
        } - self.current
        own = "select s.id from submitted_assignment s join assignment a on a.id = s.assignment_id"
        for folder, name in sorted(gone, reverse=True):
            db.execute(
                "delete from autograde_shown where folder = ? and assignment = ?", [folder, name]
            )
            for (id,) in db.execute(
                f"{own} where student_id = ? and name = ?", [folder, name]
            ).fetchall():
                book.delete("submitted_assignment", "id", id)
            unused = "not exists (select 1 from submitted_assignment where student_id = ?1)"
            db.execute(f"delete from student where id = ?1 and {unused}", [folder])
            if not folder and not db.execute(f"{own} where name = ?", [name]).fetchone():
                book.delete("assignment", "name", name)
        return {at for at in gone if at[0]}
