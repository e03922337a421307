"""The functions in a learner's saved notebooks, on which later lessons build."""

import codeop
import glob
import importlib
import json
import linecache
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograde.judge import card
from autograde.judge.answer_key import Sheet
from autograde.judge.authoring.exercise import module_of
from autograde.judge.calling.inspection import reach
from autograde.judge.calling.local import Local, quietly
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.marking import Marker, Scheme
from autograde.judge.scoring.verdict import Verdict, listed
from autograde.lab.display import Shown, show, unseen
from autograde.lab.session import Earlier, Session, current, hidden_file, on_colab, under_nbgrader
from autograde.submission.cells import Document, Unreadable
from autograde.submission.given import is_given
from autograde.submission.read.files import read_cells
from autograde.submission.slicer import PROVIDED, Program

AGAIN = "and run this notebook's set-up cell again"


def earlier(name: str) -> Any:
    """A function of an earlier lesson: your own if its notebook is near and it passes."""
    session = current()
    homes = session.sheet.earlier
    if name not in homes:  # an older edition of the notebook may ask for more
        before = set(session.sheet.before) & set(INSTALLED.lesson_names())
        homes = {each: lesson for lesson in before for each in INSTALLED.lesson(lesson).exercises}
    if name not in homes:
        raise ValueError(f"This lesson takes no `{name}` from an earlier one.")
    found = session.taken[name] = _earlier(session, name, homes[name])
    groups: dict[str, list[str]] = {}
    for each, taken in session.taken.items():
        groups.setdefault(taken.origin, []).append(each)
    lines = [f"{listed(names)}: {origin}." for origin, names in groups.items()]
    tint = card.GREY if all(taken.sound for taken in session.taken.values()) else card.AMBER
    html = card.box(tint, "From earlier lessons", "".join(map(card.paragraph, lines)))
    if session.origins_card:
        session.origins_card.update(Shown("\n".join(lines), html))
    else:
        session.origins_card = show(Shown("\n".join(lines), html), display_id=True)
    return found.function


def _earlier(session: Session, name: str, lesson: str) -> Earlier:
    if name not in session.earlier:
        session.earlier[name] = _look_for(session, name, lesson)
    return session.earlier[name]


def _look_for(session: Session, name: str, lesson: str) -> Earlier:
    if under_nbgrader() and (path := hidden_file("references.json")):
        return Earlier(getattr(_graders_module(path, lesson), name), "the reference")
    own = None
    for each in _own(session, name, lesson):
        if each.sound:
            return each
        own = own or each
    with suppress(ImportError, AttributeError):
        reference = getattr(importlib.import_module(f"solutions.{module_of(lesson)}"), name)
        return Earlier(reference, "the reference" + (", as yours does not pass yet" if own else ""))
    if own:
        return own
    if programs := session.programs[lesson]:
        return _missing(name, f"write it in {next(iter(programs))}, save that, {AGAIN}")
    keep = "keep that in this folder or in a folder beside it"
    bring = "upload that file in Colab's Files pane" if on_colab() else keep
    return _missing(name, f"write it in {lesson}.ipynb, {bring}, {AGAIN}")


def _missing(name: str, advice: str) -> Earlier:
    def absent(*args: Any, **kwargs: Any) -> Any:
        raise NameError(f"`{name}` is not at hand: {advice}.")

    return Earlier(absent, f"not at hand; {advice}", sound=False)


def _own(session: Session, name: str, lesson: str) -> Iterator[Earlier]:
    """Each of the learner's attempts at it."""
    sheet = INSTALLED.sheet(lesson)
    if lesson not in session.programs:
        session.programs[lesson] = {}
        for path in _notebooks(lesson, near=not session.sheet.answers):
            with suppress(Unreadable):
                session.programs[lesson][path] = saved_program(read_cells(path), sheet)
    for path, program in session.programs[lesson].items():
        if not program.defines(name):
            continue
        verdict, namespace = judge_saved(session, program, name, sheet, path)
        function = namespace.get(name)
        if verdict.status == "passed":
            usual = path == Path(f"{lesson}.ipynb")
            yield Earlier(function, "your own" if usual else f"your own, from {path}")
        elif needs := session.lacking(reach(function, namespace)[0], namespace):
            first = session.earlier[needs[0]]
            yield Earlier(function, f"waiting for `{needs[0]}`, which is {first.origin}", False)
        else:
            mend = f"mend it in {path}, save that, {AGAIN}"
            origin = f"your own, which does not pass yet; {mend}"
            yield Earlier(function, origin, False) if callable(function) else _missing(name, mend)


def _notebooks(lesson: str, near: bool) -> list[Path]:
    """Those in this folder, and then those `near` it, where other assignments were unzipped."""
    name, here = f"*{lesson}*.ipynb", Path.cwd()
    found = sorted(map(Path, glob.glob(name)), key=lambda path: path.stem != lesson)
    if not near or on_colab():
        return found
    # Windows unzips into a folder of the zip's name, so that each assignment lies one level deeper.
    tops = ["..", *["../.."] * here.parent.name.startswith(here.name)]
    patterns = [f"{top}/{below}{name}" for top in tops for below in ("", "*/", "*/*/")]
    others = {os.path.relpath(path) for pattern in patterns for path in glob.glob(pattern)}
    # On a shared machine, the folder next door may be a classmate's.
    me = os.geteuid() if os.name == "posix" else 0
    mine = [Path(p) for p in others if os.path.isfile(p) and os.stat(p).st_uid == me]
    newest_first = sorted(mine, key=lambda path: (-path.stat().st_mtime, path))
    return list(dict.fromkeys(found + newest_first))


def _graders_module(path: Path, lesson: str) -> ModuleType:
    """The references up to this lesson, with no file from which a traceback could quote them."""
    package = importlib.import_module("solutions")
    for name, source in json.loads(path.read_bytes())["modules"].items():
        module = sys.modules.get(f"solutions.{name}")
        if module is None or hasattr(module, "__file__"):
            module = sys.modules[f"solutions.{name}"] = ModuleType(f"solutions.{name}")
            exec(compile(source, f"<{module.__name__}>", "exec"), vars(module))
            setattr(package, name, module)
        if name == module_of(lesson):
            return module
    raise FileNotFoundError(f"{path} lacks {lesson}: run autograde release.")


def saved_program(document: Document, sheet: Sheet) -> Program:
    """As in grading, the lesson's own cells do not displace a helper of the same name."""
    given = [cell.source for cell in document.cells if is_given(cell)]
    return Program(document.cells, sheet.keys, given)


def judge_saved(
    session: Session, program: Program, name: str, sheet: Sheet, path: Path
) -> tuple[Verdict, dict[str, Any]]:
    """Run just what one answer needs. A statement that fails is passed over, as in grading."""
    lab = sys.modules["autograde.lab"]
    namespace = {each: vars(lab).get(each) for each in PROVIDED}
    namespace |= {"__name__": "__main__", "np": np, "lab": lab}
    compiler = codeop.Compile()
    statements = program.needed(name)
    for each, home in sheet.earlier.items():
        if any(each in statement.source for statement in statements):
            namespace[each] = _earlier(session, each, home).function
    with unseen():
        for statement in statements:
            file = f"<{path}, cell {statement.cell}, line {statement.line}>"
            linecache.cache[file] = (0, None, statement.source.splitlines(keepends=True), file)
            with quietly(), suppress(Exception, SystemExit):
                exec(compiler(statement.source + "\n", file, "exec"), namespace)
        marker = Marker(Scheme(INSTALLED.lesson(sheet.lesson), sheet), Local(namespace))
        return marker.mark(name), namespace
