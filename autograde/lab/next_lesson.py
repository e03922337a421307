"""The way on from a lesson's last cell. It is looked for there, so that a link is never dead."""

import re
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote

from autograde.judge import card
from autograde.judge.catalog import INSTALLED
from autograde.lab.display import Shown
from autograde.lab.finding import notebooks_of
from autograde.lab.session import Session, on_colab

BEGUN = re.compile(rb"""lab\.begin\(\s*\\?["'](\w+)""")


def next_lesson(session: Session) -> Shown:
    """Only a reader without staff has the whole course installed, and so knows what follows."""
    lesson, is_whole = session.sheet.lesson, bool(session.sheet.answers)
    known = [name for name in INSTALLED.lesson_names() if name > lesson] if is_whole else []
    here = [] if on_colab() else [name for name in _begun_in(session.folder) if name > lesson]
    for name in sorted({*known[:1], *here}):
        if not on_colab() and (paths := notebooks_of(name, session.folder)):
            lead = "The next lesson" if name in known else "The next lesson in this folder"
            file = paths[0].name
            link = f'<a href="./{quote(file)}" style="text-decoration:underline">{escape(file)}</a>'
            return Shown(
                f"{lead} is {file}.", f'<div style="margin-top:.4em">{lead} is {link}.</div>'
            )
        if name in known:
            way = "Open its notebook from Colab's File menu."
            missing = "Its notebook is not in this folder; `autograde lab` adds it."
            return _said(f"The next lesson is {name}. {way if on_colab() else missing}")
    if is_whole:
        return _said("This is the last lesson.")
    return _said("If your course has a later lesson, it comes in a download of its own.")


def _said(text: str) -> Shown:
    return Shown(text, card.paragraph(text))


def _begun_in(folder: Path) -> set[str]:
    """The lessons of the notebooks here, of which this engine need know nothing."""
    names: set[bytes] = set()
    for path in folder.glob("*.ipynb"):
        with suppress(OSError):
            names.update(BEGUN.findall(path.read_bytes()))
    return {name.decode("ascii") for name in names}
