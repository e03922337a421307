"""What is shown in place of a traceback when one of the course's own cells cannot go on."""

import linecache
import traceback
from typing import Any

from autograde.judge import card
from autograde.lab import outline
from autograde.lab.display import Shown
from autograde.lab.executed import EXECUTED
from autograde.lab.session import Session
from autograde.submission.slicer import parse

TITLE = "This cell could not finish."


def for_a_missing_name(session: Session, error: BaseException, cell: str) -> Shown | None:
    """If a given cell above makes that name, this shows it, since it may have been deleted."""
    name = getattr(error, "name", None) if isinstance(error, NameError) else None
    given = list(outline.sources(session.sheet, "given").values())
    above = given[: given.index(cell.strip())] if cell.strip() in given else given
    makers = [each for each in above if any(name in p.scope.now.binds for p in parse(each))]
    if not makers:
        return None
    text = (
        f"It needs `{name}`, which the cell shown here makes. Run that one first: it is further "
        "up. If it has been deleted, paste this into a new cell above."
    )
    html = card.box(card.AMBER, TITLE, card.paragraph(text) + card.block(makers[-1]))
    return Shown(f"{TITLE} {text}\n\n{makers[-1]}", html)


def for_any_error(error: BaseException, namespace: dict[str, Any]) -> Shown:
    """The error, the notebook's own line that led to it, and the whole traceback folded away."""
    frames = [(f, n) for f, n in traceback.walk_tb(error.__traceback__) if f.f_globals is namespace]
    frame, number = frames[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    function = frame.f_code.co_name
    inside = f", in `{function}`" if EXECUTED.last(function) else ""
    cause = f"{type(error).__name__}: {error}".strip().removesuffix(":")[:1000]
    text = f"It stopped at this line{inside}, with {cause}"
    advice = (
        "A cell above may have been skipped, or one of your own may have changed a variable that "
        "this one uses. Restarting the kernel and running all cells shows whether that is so."
    )
    trace = "".join(traceback.format_exception(error)[-12:])
    body = card.paragraph(text) + card.block(line) + card.paragraph(advice)
    body += card.folded("The traceback", card.block(trace), open=False)
    return Shown(f"{TITLE} {text}\n    {line}\n{advice}", card.box(card.RED, TITLE, body))
