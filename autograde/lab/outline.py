"""The notebook as it was handed out, so far as a kernel knows it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from autograde.judge.answer_key import Sheet
from autograde.submission.cells import Cell, Document
from autograde.submission.given import is_given
from autograde.submission.handed_out import Master
from autograde.submission.written import written_answers

# A new kernel knows nothing of us. With this line, whichever cell is run first can explain that.
# It binds no name that an answer might use.
OPENING = "import autograde.lab  # if this fails, run the cells above\n\n"
A_CHECK = re.compile(r'check\("\w+"\)')
NO_PLACE = -2  # of a cell that is the lesson's, and neither a prompt nor an answer


def sources(sheet: Sheet, role: str) -> dict[str, str]:
    return {part.id: part.source for part in sheet.outline if part.role == role}


def starters(sheet: Sheet) -> list[str]:
    """The answer cells that begin with code of ours."""
    return [text for text in sources(sheet, "stub").values() if "NotImplementedError" not in text]


def is_ours(sheet: Sheet, source: str, cell_id: str | None) -> bool:
    """Whether this is a check or a given cell that has not been edited, in any edition."""
    source = source.strip()
    return bool(
        A_CHECK.fullmatch(source.removeprefix(OPENING))
        or source in sources(sheet, "given").values()
        or ("lab.begin(" not in source and is_given(Cell("code", source, (cell_id or "",))))
    )


def unanswered(sheet: Sheet, document: Document) -> list[int]:
    """The numbers of the questions to which the grader would find no answer."""
    questions = {f"question-{id}": id for id in sheet.questions}
    master = Master.of(sheet.lesson, {"cells": list(_cells(sheet))}, questions)
    given = list(filter(is_given, document.cells))  # another edition's, too, end an answer
    labels = {label: NO_PLACE for cell in given for label in cell.labels}
    texts = {cell.source for cell in given}
    master = replace(master, labels=labels | master.labels, given=master.given | texts)
    answers, _ = written_answers(document.cells, master)
    return [question.number for question in master.questions if not answers[question.id]]


def _cells(sheet: Sheet) -> Iterator[dict[str, Any]]:
    def cell(kind: str, id: str, source: str, solution: bool = False) -> dict[str, Any]:
        facts = {"grade_id": id, "solution": solution}
        return {"cell_type": kind, "source": source, "metadata": {"nbgrader": facts}}

    for part in sheet.outline:
        if part.role == "stub":
            yield cell("code", part.id, part.source, solution=True)
            yield cell("code", f"check-{part.id}", f'{OPENING}check("{part.id}")')
        elif part.role != "prompt":
            yield cell("code" if part.role == "given" else "markdown", part.id, part.source)
    prompts = sources(sheet, "prompt")
    for number, id in enumerate(sheet.questions, 1):  # a course may set only some of them
        title = f"**Question {number} ({sheet.questions[id]:g} points).**"
        yield cell("markdown", f"prompt-{id}", f"{title} {prompts.get(id, '')}")
        yield cell("markdown", f"question-{id}", "", solution=True)
