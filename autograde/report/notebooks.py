"""Graded work as notebooks: for formgrader, and for a platform that takes only notebooks back."""

import json
from html import escape
from typing import Any

from autograde.judge import card
from autograde.report.cards import headline, item_card
from autograde.report.standing import Part, Standing

Json = dict[str, Any]

RESULT: Json = {"output_type": "execute_result", "execution_count": None, "metadata": {}}


def _inert(html: str) -> str:
    """On one line, HTML is one block, in which Markdown interprets nothing."""
    return html.replace("\r", "").replace("\n", "&#10;")


def _as_written(text: str) -> str:
    return _inert(f'<div style="white-space:pre-wrap">{escape(text)}</div>')


def _markdown(id: str, source: str) -> Json:
    return {"cell_type": "markdown", "id": id, "metadata": {}, "source": source}


def for_formgrader(master: Json, part: Part, ids: dict[str, tuple[str, str]]) -> str:
    """The course's own graded cells, holding the student's answers: sound, whatever came in.

    `ids` are those of each item's answer and of its mark.
    """
    answers = {ids[item.id][0]: item.answer for item in part.items}
    cards = {ids[item.id][1]: item.verdict for item in part.items}
    notes = [f"{part.file}: {part.unreadable}"] if part.unreadable else part.notes
    cells = []
    if notes:
        body = "".join(map(card.paragraph, notes))
        cells.append(_markdown("notes", _inert(card.box(card.AMBER, "From the grader", body))))
    for cell in master["cells"]:
        if "nbgrader" in cell["metadata"]:
            cells.append(dict(cell))
            if answer := answers.get(cell["id"]):
                cells[-1]["source"] = answer if "outputs" in cell else _as_written(answer)
            if verdict := cards.get(cell["id"]):
                data = {
                    "text/plain": repr(verdict.score),
                    "text/html": card.html(verdict, final=True),
                }
                cells[-1]["outputs"] = [RESULT | {"data": data}]
    return json.dumps(master | {"cells": cells}, ensure_ascii=False)


def for_student(standing: Standing, part: Part) -> str:
    total, *rest = headline(standing)
    rest += [f"This file could not be read. {part.unreadable}"] if part.unreadable else []
    title = f"Feedback on {standing.assignment}"
    blocks = [card.box(card.BLUE, title, "".join(map(card.paragraph, rest)), total)]
    for item in part.items:
        blocks.append(item_card(item))
        blocks += [card.block(item.answer)] if item.answer else []
    cells = [_markdown(f"feedback-{i}", _inert(html)) for i, html in enumerate(blocks)]
    book = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(book, indent=1, ensure_ascii=False)
