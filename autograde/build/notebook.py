"""A lesson as a notebook: for students, solved, or as nbgrader's source."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from autograde.build import code, materials, text
from autograde.judge.answer_key import Sheet
from autograde.judge.authoring.exercise import module_of

Json = dict[str, Any]
Edition = Literal["student", "solved", "source"]

UNANSWERED = "YOUR ANSWER HERE"
HIDDEN_TESTS = "### BEGIN HIDDEN TESTS\nlab.use_hidden_probes()\n### END HIDDEN TESTS\n"
CLOSING = """## Your score

Save the notebook, then run the cell below. It reads the saved file, as a grader would, and
scores the answers in it on the public checks."""


def notebook(sheet: Sheet, edition: Edition = "student") -> Json:
    opening, *rest = text.parts(sheet.lesson)
    cells = [*_cells(sheet, opening, "opening", edition), _setup(sheet)]
    # An id counts from the last exercise, so that an edit renames few cells, and no graded one.
    anchor, count = "opening", 0
    for part in rest:
        anchor, count = (part.id, 0) if isinstance(part, text.Slot) else (anchor, count + 1)
        cells += _cells(sheet, part, f"after-{anchor}-{count}", edition)
    cells += [cell("markdown", "closing", CLOSING), cell("code", "summary", "lab.summary()")]
    metadata = {
        "autograde": {
            "lesson": sheet.lesson,
            "built": stamp(edition, (c["source"] for c in cells)),
        },
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def stamp(edition: Edition, sources: Iterable[str]) -> str:
    """Kept in the metadata, so that a later build can tell whether anyone has edited a cell."""
    texts = [edition, *filter(None, map(str.strip, sources))]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def dumps(book: Json) -> str:
    """In Jupyter's own layout, so that saving an untouched notebook changes little."""
    cells = [c | {"source": c["source"].splitlines(keepends=True)} for c in book["cells"]]
    return json.dumps(book | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def answered(book: Json, answers: dict[str, str]) -> Json:
    """A copy in which the cells with these ids hold these sources."""
    cells = [c | {"source": answers.get(c["id"], c["source"])} for c in book["cells"]]
    return book | {"cells": cells}


def cell(kind: str, id: str, source: str) -> Json:
    base: Json = {"cell_type": kind, "id": id, "metadata": {}, "source": source}
    return base | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _graded(kind: str, id: str, source: str, solution: bool = False, points: float = 0) -> Json:
    """A cell that nbgrader knows: an answer, or else locked."""
    nbgrader = {
        "grade": bool(points),
        "grade_id": id,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({"points": points} if points else {})
    metadata = {"deletable": False, "nbgrader": nbgrader} | (
        {} if solution else {"editable": False}
    )
    return cell(kind, id, source) | {"metadata": metadata}


def _setup(sheet: Sheet) -> Json:
    lines = [
        "import numpy as np",
        "",
        "try:",
        "    from autograde import lab",
        "except ImportError as error:",
        "    raise SystemExit(",
        '        f"{error}. If this notebook came in a zip, unzip all of it and open the "',
        '        "notebook from that folder. If it has a cell of support code, run that first."',
        "    ) from None",
        "from autograde.lab import check, hint, ready, solution",
        f"from autograde.lessons.{module_of(sheet.lesson)} import figures",
        "",
        f'lab.begin("{sheet.lesson}", globals())',
    ]
    lines += [f'{name} = lab.earlier("{name}")' for name in sheet.earlier]
    return _graded("code", "setup", "\n".join(lines))


def _cells(sheet: Sheet, part: text.Part, id: str, edition: Edition) -> Iterator[Json]:
    if isinstance(part, text.Slot):
        yield from _exercise(sheet, part.id, edition)
    elif isinstance(part, text.Question):
        yield from _question(sheet, part, edition)
    else:
        yield cell("code" if isinstance(part, text.Given) else "markdown", id, part.source)


def _exercise(sheet: Sheet, name: str, edition: Edition) -> Iterator[Json]:
    head, body = code.head_and_body(materials.references(sheet.lesson)[name])
    filling = {
        "student": code.STUB,
        "solved": body,
        "source": f"    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION",
    }
    points = sheet.points[name]
    if not points:
        note = f"`{name}` is not marked in your course. Experiments that use it will wait for it."
        yield cell("markdown", f"unmarked-{name}", note)
    yield _graded("code", name, f"{head}\n{filling[edition]}", solution=True)
    hidden = HIDDEN_TESTS if edition == "source" and points else ""
    yield _graded("code", f"check-{name}", f'{hidden}check("{name}")', points=points)


def _question(sheet: Sheet, question: text.Question, edition: Edition) -> Iterator[Json]:
    if question.id not in sheet.questions:
        return
    number, points = list(sheet.questions).index(question.id) + 1, sheet.questions[question.id]
    title = f"**Question {number} ({points:g} point{'' if points == 1 else 's'}).**"
    yield _graded("markdown", f"prompt-{question.id}", f"{title} {question.prompt}")
    filling = {
        "student": UNANSWERED,
        "solved": question.answer,
        "source": f"{question.answer}\n\n**Rubric.**\n\n{question.rubric}",
    }
    id = f"question-{question.id}"
    yield _graded("markdown", id, filling[edition], solution=True, points=points)
