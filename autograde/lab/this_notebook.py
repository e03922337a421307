"""The first cell and the last: which edition the saved notebook is, and what it scores."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograde.judge import card
from autograde.judge.answer_key import Sheet
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.verdict import HEADLINES, Verdict, listed
from autograde.lab.checking import verdict_on
from autograde.lab.display import Shown, notice, show
from autograde.lab.saved import judge_saved, saved_program
from autograde.lab.session import Session, current, on_colab, start, under_nbgrader
from autograde.submission.cells import Document, Unreadable
from autograde.submission.read.files import read_cells
from autograde.submission.slicer import Program


def summary() -> None:
    """Score the saved notebook on the public checks, and say if it lags behind this kernel."""
    if under_nbgrader():
        return
    session = current()
    sheet, found = session.sheet, _saved(session)
    if found and _is_older(found[1], sheet):
        sheet = _with_its_items(sheet, found[1])
    names = [name for name, points in sheet.points.items() if points]
    if found:
        path, document = found
        program = saved_program(document, sheet)
        verdicts = [judge_saved(session, program, n, sheet, path)[0] for n in names]
        behind = [v.id for v in verdicts if _lags(v, session)]
        title, notes = f"The saved file, {path.name}", _notes(sheet, document, program, behind)
    else:
        verdicts = [verdict_on(session, name) for name in names]
        title, notes = "The functions in this running notebook", [_not_on_disk()]
    if lacking := session.lacking(sheet.earlier, session.namespace):
        notes.append(
            f"This notebook still needs your {listed(lacking)}, as its set-up cell explains. An "
            "answer that calls them can fail here and yet earn its marks: the grader has its own."
        )
    lines = [
        f"`{v.id}`: {HEADLINES[v.status]}, {card.points(v.score, v.max_score)}" for v in verdicts
    ]
    score, most = (round(sum(p), 2) for p in ([v.score for v in verdicts], sheet.points.values()))
    body = "".join(map(card.paragraph, lines + notes))
    html = card.box(
        card.GREEN if score == most else card.AMBER, title, body, card.points(score, most)
    )
    show(Shown("\n".join([f"{title}: {card.points(score, most)}", *lines, *notes]), html))


def begin(lesson: str, namespace: dict[str, Any]) -> None:
    """Start a lesson. Checks look for the answers in `namespace`, the notebook's globals."""
    session = start(lesson, namespace)
    found = None if under_nbgrader() else _saved(session)
    if found and _is_older(found[1], session.sheet):
        advice = (
            "Your answers and their checks go on working, but a figure may not. To move to it with "
            "your work, close this notebook and run `autograde upgrade` on its folder."
        )
        show(notice("A newer edition of this notebook is installed.", advice))


def _is_older(document: Document, sheet: Sheet) -> bool:
    """A handout comes with its own engine, so it never is."""
    return bool(sheet.answers and document.built) and document.built not in sheet.built


def _with_its_items(sheet: Sheet, document: Document) -> Sheet:
    text = "\n".join(cell.source for cell in document.cells)
    exercises = INSTALLED.lesson(sheet.lesson).exercises
    names = [name for name in sheet.keys if f'check("{name}")' in text or f"def {name}(" in text]
    return replace(sheet, points={name: exercises[name].points for name in names})


def _lags(saved: Verdict, session: Session) -> bool:
    if saved.status == "passed":
        return False
    here = verdict_on(session, saved.id)
    begun_here = saved.status == "not_attempted" and here.status != "not_attempted"
    return here.credit > saved.credit or begun_here


def _saved(session: Session) -> tuple[Path, Document] | None:
    """This notebook's file. JupyterLab and VS Code tell the kernel its name, if it was renamed."""
    if on_colab():
        return None  # a file of that name would be an upload, and not this notebook
    told = session.namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    lesson = session.sheet.lesson
    for path in (Path(Path(told).name), Path(f"{lesson}.ipynb")):
        if path.is_file():
            with suppress(Unreadable):
                document = read_cells(path)
                if any(lesson in cell.source for cell in document.cells):
                    return path, document
    return None


def _notes(sheet: Sheet, document: Document, program: Program, behind: list[str]) -> list[str]:
    notes = [
        f"The saved `{name}` cannot be run: {problem.message}, in `{problem.text.strip()}`."
        for name in sheet.keys
        if (problem := program.problem(name))
    ]
    if behind:
        notes.append(
            f"The saved file lacks the {listed(behind)} that you have here. Save, and run this "
            "cell again. If that does not help, the answer relies on a cell that has since changed."
        )
    for prompt, cell in pairwise(document.cells):
        if cell.source == "YOUR ANSWER HERE" and (
            title := re.match(r"\W*Question (\d+)", prompt.source)
        ):
            notes.append(f"The cell for question {title[1]} is not filled in.")
    if sheet.answers and sheet.questions:
        notes.append('For a model answer, run `solution("question 1")`.')
    return notes


def _not_on_disk() -> str:
    if on_colab():
        return "To hand in from Colab, choose File, Download, Download .ipynb, and send that file."
    return "The notebook's file was not found in this folder, so what it holds is not known."
