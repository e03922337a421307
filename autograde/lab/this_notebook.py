"""The first cell, and finding the notebook that this kernel belongs to."""

import importlib
import os
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from autograde.judge.answer_key import Sheet
from autograde.judge.catalog import INSTALLED
from autograde.lab import lending
from autograde.lab.display import notice, show
from autograde.lab.executed import EXECUTED
from autograde.lab.finding import notebooks_of
from autograde.lab.session import Session, on_colab, start, under_nbgrader
from autograde.submission.cells import Document, Unreadable
from autograde.submission.read.files import notebook_cells, read_cells

COLAB_SECONDS = 20  # for the browser to send a notebook with its figures


class Saved(NamedTuple):
    path: Path
    document: Document
    when: float


def begin(lesson: str, namespace: dict[str, Any]) -> None:
    """Start a lesson. Checks look for the answers in `namespace`, the notebook's globals."""
    session = start(lesson, namespace)
    session.meant |= {name: namespace[name] for name in lending.TOOLS if name in namespace}
    found = saved_file(session)
    if found and is_older(found.document, session.sheet):
        session.sheet = with_its_items(session.sheet, found.document)
        advice = (
            "Your answers and their checks go on working, but a figure may not. To move to it with "
            "your work, close this notebook and run `autograde upgrade` on its folder."
        )
        show(notice("A newer edition of this notebook is installed.", advice))


def is_older(document: Document, sheet: Sheet) -> bool:
    """A handout comes with its own engine, so it never is."""
    return bool(sheet.answers and document.built) and document.built not in sheet.built


def with_its_items(sheet: Sheet, document: Document) -> Sheet:
    text = "\n".join(cell.source for cell in document.cells)
    return with_only(
        sheet, [n for n in sheet.keys if f'check("{n}")' in text or f"def {n}(" in text]
    )


def with_only(sheet: Sheet, names: Collection[str]) -> Sheet:
    """For a notebook of an older edition, in which what is now optional was marked."""
    exercises = INSTALLED.lesson(sheet.lesson).exercises
    return replace(sheet, points={n: exercises[n].points for n in sheet.keys if n in names})


def saved_file(session: Session) -> Saved | None:
    """JupyterLab and VS Code tell a kernel its notebook's name, but only as it starts.

    So another file is taken if that one is gone, or if the other was saved later and holds more of
    what has been run here.
    """
    if on_colab() or under_nbgrader():
        return None  # on Colab a file would be an upload, and not this notebook
    found = []
    for path in notebooks_of(session.sheet.lesson, session.folder):
        with suppress(Unreadable, OSError):
            found.append(Saved(path, read_cells(path), path.stat().st_mtime))
    told = session.namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    if named := next((each for each in found if each.path.name == Path(told).name), None):
        found = [named, *(each for each in found if each.when > named.when)]
    return max(found, key=lambda each: EXECUTED.held_by(each.document), default=None)


def as_handed_in(session: Session) -> Saved | None:
    """The saved file or, on Colab, the notebook in the browser, which is what a download holds."""
    if not on_colab():
        return saved_file(session)
    try:
        messages = importlib.import_module("google.colab._message")
        notebook = messages.blocking_request("get_ipynb", timeout_sec=COLAB_SECONDS)["ipynb"]
        document = Document(tuple(notebook_cells(notebook)), notebook.get("metadata") or {})
    except Exception:  # it is no public interface, and gives None when nobody answers
        return None
    return Saved(Path("this notebook"), document, time.time())
