"""The author's self-check: stubs fail, references pass, and each mistake is caught as itself."""

import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from autograde.build import code, keys
from autograde.build.materials import BuildError, Materials, where
from autograde.judge.authoring.exercise import module_of
from autograde.judge.calling.local import Local
from autograde.judge.scoring.marking import Marker, Scheme
from autograde.judge.scoring.verdict import Verdict

LESSON_NAME = r"\d\d[a-z]?_[a-z][a-z0-9_]{0,40}"


@contextmanager
def blaming(folder: Path) -> Iterator[None]:
    """Whatever a course's own lesson raises is told with its file and line."""
    try:
        yield
    except Exception as error:
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        places += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
        own = [place for place in places if Path(place[0]).is_relative_to(folder)]
        if not own or isinstance(error, BuildError):
            raise
        text = error.msg if isinstance(error, SyntaxError) else error
        raise BuildError(
            f"{own[-1][0]}, line {own[-1][1]}: {type(error).__name__}: {text}"
        ) from None


def check_own_lessons(materials: Materials) -> None:
    catalog = materials.catalog
    for source in (source for source in catalog.all_sources() if source.is_own):
        path = source.path / "checks.py"
        if "/" in source.place and not path.exists():
            continue
        name = getattr(getattr(path.exists() and source.load("checks"), "lesson", 0), "name", "")
        if not re.fullmatch(LESSON_NAME, name) or module_of(name) != source.path.name:
            raise BuildError(
                f'{path}, line 1: it needs lesson = Lesson("NN_{source.path.name}"): a number of '
                "two digits, and the name of its folder, in lower case"
            )
    for lesson in filter(catalog.is_own, catalog.lesson_names()):
        materials.public_modules(lesson)
        for name, exercise in catalog.lesson(lesson).exercises.items():
            if catalog.is_own_exercise(exercise):
                check_exercise(materials, lesson, name)


def check_exercise(materials: Materials, lesson: str, name: str) -> None:
    sheet, references = keys.sheet(materials, lesson), materials.references_up_to(lesson)
    exercise, reference = materials.catalog.lesson(lesson).exercises[name], references[name]
    hidden = {name: keys.key_for(exercise, reference, "self-check")}
    scheme = Scheme(materials.catalog.lesson(lesson), sheet, hidden)
    if not sheet.keys[name].probes:
        raise BuildError(f"{where(exercise.declared)}: {name} has no probe")

    def verdict(source: str) -> Verdict:
        """As a student's, who has the lesson's other functions right."""
        namespace: dict[str, Any] = {"__name__": "__main__", "np": np}
        namespace |= {each: references[each] for each in sheet.earlier}
        others = (code.solved(references[each]) for each in sheet.keys if each != name)
        for number, text in enumerate([*others, source]):
            file = f"<{lesson}, cell {number}>"
            linecache.cache[file] = (0, None, text.splitlines(keepends=True), file)
            exec(compile(text, file, "exec"), namespace)
        return Marker(scheme, Local(namespace)).mark(name)

    head, starter = code.head_and_body(reference)[0], materials.starter(lesson, name)
    empty = (code.STUB, "    pass", "    assert False", starter or code.STUB)
    if any(verdict(f"{head}\n{body}").credit for body in empty):
        raise BuildError(f"{where(exercise.declared)}: an empty answer to {name} earns marks")
    if starter and (found := verdict(f"{head}\n{starter}")).status != "not_attempted":
        raise BuildError(
            f"{where(exercise.declared)}: the code that {name} starts from may use only NumPy and "
            f"the course's exercises, and has to be told from its other mistakes: {found.message}"
        )
    right = [(reference, code.solved(reference))]
    right += [(each.function, code.as_cell(each)) for each in materials.accepted(lesson, name)]
    for function, source in right:
        if (found := verdict(source)).status != "passed":
            said = found.message.partition("\n")[0]
            raise BuildError(f"{where(function)}: as a student's answer, this fails: {said}")
    for mistake in (m for m in materials.mistakes(lesson, name) if m.id != exercise.bug):
        found = verdict(code.as_cell(mistake))
        if found.mistakes != [mistake.id] or (found.credit == 1) != (exercise.kind == "prediction"):
            taken = " and ".join(found.mistakes) or "no known mistake"
            raise BuildError(
                f"{where(mistake.function)}: the mistake {mistake.id} is taken for {taken}: add a "
                "probe that tells it apart"
            )
