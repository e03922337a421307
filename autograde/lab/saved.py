"""What the learner's saved notebooks hold: functions of earlier lessons, and this one's score."""

import codeop
import importlib
import linecache
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from autograde.judge import card, catalog
from autograde.judge.exercise import module_of
from autograde.judge.key import Sheet
from autograde.judge.local import Local, quietly
from autograde.judge.marking import Marker, Scheme
from autograde.judge.verdict import HEADLINES, Verdict, listed
from autograde.lab.checking import verdict_on
from autograde.lab.display import Shown, show
from autograde.lab.session import NotAtHand, Session, current, on_colab, under_nbgrader
from autograde.lab.source import Document, Program, Unreadable, read_cells


def earlier(name: str) -> Any:
    """A function of an earlier lesson: your own if its notebook is here and it passes."""
    session = current()
    homes = session.sheet.earlier
    if name not in homes:
        raise ValueError(f"This lesson takes no `{name}` from an earlier one.")
    function, session.origins[name] = _earlier(name, homes[name])
    groups: dict[str, list[str]] = {}
    for each, origin in session.origins.items():
        groups.setdefault(origin, []).append(each)
    lines = [f"{listed(names)}: {origin}." for origin, names in groups.items()]
    html = card.box(card.GREY, "From earlier lessons", "".join(map(card.paragraph, lines)))
    if session.origins_card:
        session.origins_card.update(Shown("\n".join(lines), html))
    else:
        session.origins_card = show(Shown("\n".join(lines), html), display_id=True)
    return function


def _earlier(name: str, lesson: str) -> tuple[Any, str]:
    """The function, and a few words on whose it is."""
    own, tried, path = None, False, Path(f"{lesson}.ipynb")
    if path.is_file() and lesson in catalog.lesson_names():
        with suppress(Unreadable):
            sheet = catalog.sheet(lesson)
            program = _program(read_cells(path), sheet)
            if tried := program.defines(name):
                namespace = _load(program, name, sheet, path)
                if _marker(sheet, namespace).mark(name).status == "passed":
                    return namespace[name], "your own"
                own = namespace.get(name)
    with suppress(ImportError, AttributeError):
        reference = getattr(importlib.import_module(f"solutions.{module_of(lesson)}"), name)
        return reference, "the reference" + (", as yours does not pass yet" if tried else "")
    if own:
        return own, f"your own, which does not pass yet in {path}"
    bring = "upload that file in Colab's Files pane" if on_colab() else "save it in this folder"
    where = f"write it in {path}, {bring}, and run this notebook's set-up cell again"
    return NotAtHand(f"`{name}` is not at hand: {where}."), f"not at hand; {where}"


def _program(document: Document, sheet: Sheet) -> Program:
    """As in grading, the lesson's own cells do not displace a helper of the same name."""
    given = [
        cell.source
        for cell in document.cells
        if any(label.startswith("after-") for label in cell.labels)
        and not any(f"def {name}(" in cell.source for name in sheet.keys)
    ]
    return Program(document.cells, sheet.keys, given)


def _load(program: Program, name: str, sheet: Sheet, path: Path) -> dict[str, Any]:
    """Run just what one answer needs. A statement that fails is passed over, as in grading."""
    namespace: dict[str, Any] = {"__name__": "__main__", "np": np}
    compiler = codeop.Compile()
    statements = program.needed(name)
    for each, home in sheet.earlier.items():
        if any(each in statement.source for statement in statements):
            namespace[each] = _earlier(each, home)[0]
    for statement in statements:
        file = f"<{path.name}, cell {statement.cell}, line {statement.line}>"
        linecache.cache[file] = (0, None, statement.source.splitlines(keepends=True), file)
        with quietly(), suppress(Exception, SystemExit):
            exec(compiler(statement.source + "\n", file, "exec"), namespace)
    return namespace


def _marker(sheet: Sheet, namespace: dict[str, Any]) -> Marker:
    return Marker(Scheme(catalog.lesson(sheet.lesson), sheet), Local(namespace))


def summary() -> None:
    """Score the saved notebook on the public checks, and say if it lags behind this kernel."""
    if under_nbgrader():
        return
    session = current()
    sheet, found = session.sheet, _saved(session)
    names = [name for name, points in sheet.points.items() if points]
    if found:
        path, document = found
        program = _program(document, sheet)
        verdicts = [_marker(sheet, _load(program, n, sheet, path)).mark(n) for n in names]
        behind = [v.id for v in verdicts if _lags(v, session)]
        title, notes = f"The saved file, {path.name}", _notes(sheet, document, program, behind)
    else:
        verdicts = [verdict_on(session, name) for name in names]
        title, notes = "The functions in this running notebook", [_not_on_disk()]
    lines = [
        f"`{v.id}`: {HEADLINES[v.status]}, {card.points(v.score, v.max_score)}" for v in verdicts
    ]
    score, most = (round(sum(p), 2) for p in ([v.score for v in verdicts], sheet.points.values()))
    body = "".join(map(card.paragraph, lines + notes))
    html = card.box(
        card.GREEN if score == most else card.AMBER, title, body, card.points(score, most)
    )
    show(Shown("\n".join([f"{title}: {card.points(score, most)}", *lines, *notes]), html))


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
    blank = {label for c in document.cells if c.source == "YOUR ANSWER HERE" for label in c.labels}
    for number, id in enumerate(sheet.questions, 1):
        if f"question-{id}" in blank:
            notes.append(f"The cell for question {number} is not filled in.")
    if sheet.answers and sheet.questions:
        notes.append('For a model answer, run `solution("question 1")`.')
    return notes


def _not_on_disk() -> str:
    if on_colab():
        return "To hand in from Colab, choose File, Download, Download .ipynb, and send that file."
    return "The notebook's file was not found in this folder, so what it holds is not known."
