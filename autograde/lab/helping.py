"""Hints on request, and the answers after success."""

import inspect
from typing import Any

from autograde.judge import card
from autograde.lab.checking import passes
from autograde.lab.display import Shown, notice, show
from autograde.lab.session import current, name_of


def hint(exercise: Any) -> None:
    """Show the hints for an exercise: one step more with each call."""
    session = current()
    name = name_of(exercise, session.sheet.keys)
    hints = session.sheet.hints.get(name)
    if not hints:
        show(notice("Your course has switched hints off."))
        return
    count = session.hints_shown[name] = min(session.hints_shown.get(name, 0) + 1, len(hints))
    steps = [f"**Hint {i} of {len(hints)}.** {step}" for i, step in enumerate(hints[:count], 1)]
    text = "\n\n".join(steps + ["*Run this cell again for the next.*"] * (count < len(hints)))
    show(Shown(text, markdown=text))


def solution(which: Any, insist: bool = False) -> None:
    """Show the reference beside your own code, or a model answer: `solution("question 1")`."""
    session = current()
    sheet = session.sheet
    if not sheet.answers:
        show(notice("Your course's staff hold the answers."))
        return
    questions = {f"question {i}": id for i, id in enumerate(sheet.questions, 1)}
    name = name_of(which.lower() if isinstance(which, str) else which, [*sheet.keys, *questions])
    if name in questions:
        text = f"**A model answer to {name}.** {sheet.answers[questions[name]]}"
        show(Shown(text, markdown=text))
    elif insist or passes(session, name):
        show(_side_by_side(session.namespace.get(name), sheet.answers[name]))
    else:
        advice = f'Try `hint("{name}")`, or see it now with `solution("{name}", insist=True)`.'
        show(notice(f"The reference is shown once `{name}` passes.", advice))


def _side_by_side(function: Any, reference: str) -> Shown:
    try:
        own = inspect.getsource(function)
    except (OSError, TypeError):
        own = "(not found)"
    columns = "".join(
        f'<div style="flex:1 1 26em;min-width:0">{card.paragraph(title)}{card.block(source)}</div>'
        for title, source in [("Yours", own), ("The reference", reference)]
    )
    body = f'<div style="display:flex;flex-wrap:wrap;gap:1em">{columns}</div>'
    return Shown(reference, card.box(card.BLUE, "One way among several", body))
