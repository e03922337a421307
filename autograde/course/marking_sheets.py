"""Marking sheets: written answers out to people on other machines, and their marks back in.

A row is found by its key, since spreadsheets turn ids such as 007 into numbers, and counts only if
its student and its answer agree with that. The key also says which answer and which mark the row
went out with, which is how conflicts show.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograde.build import text
from autograde.course import files
from autograde.course.course import Course
from autograde.course.results import Record
from autograde.course.standings import confirm, standings
from autograde.course.views import ledgers
from autograde.lms.names import could_be_id, squashed
from autograde.lms.table.cells import as_csv, from_text, parse_number
from autograde.lms.table.reading import read_table
from autograde.report.standing import Item

HEADER = ["student", "answer", "mark", "comment", "key"]
MOST_TEXT = 32_000  # a spreadsheet's cell holds little more
SORTED_APART = "Was the sheet sorted without its key column?"


@dataclass(frozen=True)
class FilledRow:
    """A row with a mark or a comment."""

    where: str
    student: str  # as its cells now read, where the sheet still has those
    text: str
    answer: str  # digests of what it went out with
    state: str
    mark: float | None
    comment: str

    @property
    def is_changed(self) -> bool:
        return _state(self.mark, self.comment) != self.state

    def contradiction(self, record: Record, item: Item) -> str | None:
        """As when a sheet is sorted without its key column."""
        if self.student and not could_be_id(self.student, record.student):
            return f"its key is {record.student}'s"
        comparable = self.text and self.answer == _answer(item)
        if comparable and not _could_be_text(self.text, item.answer[:MOST_TEXT]):
            return "its key is for another answer"
        return None

    def __str__(self) -> str:
        return f"{self.where} has {_words(self.mark, self.comment)}"


def _could_be_text(cell: str, text: str) -> bool:
    """A spreadsheet respells numbers and line ends, and loses letters that its encoding lacks."""
    if "?" in cell:
        cell, text = (re.sub(r"[^\x00-\x7f]", "", each) for each in (cell, text))
    return squashed(cell) == squashed(text) or could_be_id(cell, text)


def _words(mark: float | None, comment: str) -> str:
    return ("no mark" if mark is None else f"{mark:g}") + (f" ({comment!r})" if comment else "")


def _identity(record: Record, lesson: str, item: Item) -> str:
    return "k" + files.digest(record.folder, lesson, item.id)[:14]


def _state(mark: float | None, comment: str) -> str:
    return files.digest(repr(mark), " ".join(comment.split()))[:8]


def _state_of(item: Item) -> str:
    """A mark whose answer has changed goes out blank, and counts even if it comes back the same."""
    return _state(item.manual, item.comment) + "x" * item.outdated


def _answer(item: Item) -> str:
    return files.digest(item.answer)[:8]


def write_sheets(course: Course) -> tuple[list[Path], list[str]]:
    """One for each question. A sheet that holds marks not yet brought in is left alone."""
    questions: dict[tuple[str, str], list[tuple[Record, Item]]] = defaultdict(list)
    for assignment, own, ledger in ledgers(course):
        leads = [record for record in own if record.folder == record.marked_as]
        for record, standing in standings(course, assignment, leads, ledger):
            for part in standing.parts:
                for item in part.items:
                    if item.written and item.answer:
                        questions[part.lesson, item.id].append((record, item))
    written, problems = [], []
    for (lesson, id), answers in questions.items():
        path = course.folder.root / "marking" / f"{lesson}-{id}.csv"
        if path.exists() and _holds_new_marks(path, lesson, answers):
            advice = "bring them in with autograde marks, or delete the sheet"
            problems.append(f"Kept {path}, which holds marks that the gradebook lacks: {advice}.")
            continue
        course.outputs.put(path, as_csv(_rows(lesson, id, answers)))
        written.append(path)
    return written, problems


def _holds_new_marks(path: Path, lesson: str, answers: list[tuple[Record, Item]]) -> bool:
    states = {_identity(r, lesson, i): _state(i.manual, i.comment) for r, i in answers}
    faults: list[str] = []
    changed = [(at, entry) for at, entry in _entries(path, faults) if entry.is_changed]
    return bool(faults) or any(states.get(at) != _state(e.mark, e.comment) for at, e in changed)


def _rows(
    lesson: str, id: str, answers: list[tuple[Record, Item]]
) -> list[list[str | float | None]]:
    question = next(q for q in text.questions(lesson) if q.id == id)
    maximum = answers[0][1].maximum
    scale = "" if maximum == question.points else f" (the rubric counts to {question.points:g})"
    rows: list[list[str | float | None]] = [
        ["Question", question.prompt],
        ["Model answer", question.answer],
        ["Rubric", question.rubric],
        ["Marks", f"0 to {maximum:g}{scale}. Fill in mark and comment, and leave the key alone."],
        list(HEADER),
    ]
    for record, item in answers:
        key = f"{_identity(record, lesson, item)}-{_answer(item)}-{_state_of(item)}"
        mark, comment = (None, "") if item.outdated else (item.manual, item.comment)
        rows.append([record.student, item.answer[:MOST_TEXT], mark, comment, key])
    return rows


def _entries(path: Path, problems: list[str]) -> Iterator[tuple[str, FilledRow]]:
    table = read_table(path, ["mark", "comment", "key"])
    student_at, answer_at, mark_at, comment_at, key_at = map(table.column, HEADER)
    for row in table.rows:
        student, text = from_text(row[student_at]), from_text(row[answer_at])
        where = f"{path.name}, line {row.line} ({student})"
        comment = from_text(row[comment_at])
        try:
            mark = parse_number(row[mark_at])
        except ValueError as error:
            problems.append(f"{where}: {error}.")
            continue
        identity, answer, state = (row[key_at].lower().split("-") + ["", ""])[:3]
        if mark is not None or comment:
            yield identity, FilledRow(where, student, text, answer, state, mark, comment)


def read_sheets(course: Course, paths: list[Path], overwrite: bool) -> tuple[int, list[str]]:
    """How many marks were entered, and a line for each that was not."""
    problems: list[str] = []
    entries: dict[str, list[FilledRow]] = defaultdict(list)
    for path in paths:
        for identity, entry in _entries(path, problems):
            entries[identity].append(entry)
    count = 0
    for assignment, own, ledger in ledgers(course):
        for record, standing in standings(course, assignment, own, ledger):
            for lesson, item in [(part.lesson, i) for part in standing.parts for i in part.items]:
                found = []
                for entry in entries.pop(_identity(record, lesson, item), []):
                    if why := entry.contradiction(record, item):
                        problems.append(f"{entry.where}: {why}. {SORTED_APART}")
                    elif entry.is_changed:
                        found.append(entry)
                if not found:
                    continue
                if conflict := _conflict(item, found, overwrite):
                    problems.append(f"{record.student}, {lesson}, {item.id}: {conflict}.")
                    continue
                at = (record.marked_as, lesson, f"question-{item.id}")
                mark = item.manual if found[0].mark is None else found[0].mark
                ledger.put(ledger.grade(*at), manual_score=mark, needs_manual_grade=mark is None)
                if found[0].mark is not None:
                    confirm(ledger, ledger.grade(*at))
                ledger.put(ledger.comment(*at), manual_comment=found[0].comment or None)
                count += 1
    strays = [entry for found in entries.values() for entry in found if entry.is_changed]
    return count, problems + [f"{e.where}: its key is not one of this course's." for e in strays]


def _conflict(item: Item, entries: list[FilledRow], overwrite: bool) -> str | None:
    first, states = entries[0], {_state(entry.mark, entry.comment) for entry in entries}
    if len(states) > 1:
        return "conflict: " + ", but ".join(map(str, entries))
    if first.mark is not None and not 0 <= first.mark <= item.maximum:
        return f"{first}, which is outside 0 to {item.maximum:g}"
    if overwrite:
        return None
    if any(entry.answer != _answer(item) for entry in entries):
        return f"conflict: {first}, for an answer that has since changed"
    sent = {entry.state.removesuffix("x") for entry in entries}
    if _state(item.manual, item.comment) not in states | sent:
        return f"conflict: {first}, but the gradebook now has {_words(item.manual, item.comment)}"
    return None
