"""`autograde upgrade FOLDER`: a learner's answers and own cells, carried into a new edition."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from autograde import atomic
from autograde.build import notebook
from autograde.build.code import STUB
from autograde.build.edition import UNANSWERED, Edition, Json, cell
from autograde.build.materials import OURS
from autograde.course.files import CourseError, digest
from autograde.course.learner_folder import free_name, places
from autograde.lab.finding import notebooks_of
from autograde.lab.outline import OPENING
from autograde.submission.answers import Submission, Unreadable, read_submission
from autograde.submission.given import is_given
from autograde.submission.handed_out import TITLE
from autograde.submission.identify import BEGIN
from autograde.submission.read.files import notebook_cells
from autograde.submission.read.scripts import SUPPORT

KEPT_IN = "before-upgrade"
UNTOUCHED = re.compile(rf'def \w+\([^()]*\):\n    """((?!""").)*"""\n{re.escape(STUB)}', re.S)
SETS_UP = re.compile(r"from autograde\b|\blab\.(begin|earlier)\(")


def upgrade_folder(folder: Path, really: bool) -> Iterator[str]:
    editions = {name: notebook.edition(OURS, name) for name in OURS.catalog.lesson_names()}
    masters, found = [edition.master() for edition in editions.values()], set()
    if (folder / "autograde" / "judge").is_dir():
        raise CourseError(f"{folder} is a class's handout, which only its staff can upgrade.")
    there = places(folder)
    for path in sorted(folder.glob("*.ipynb")):
        try:
            submission = read_submission(path, masters)
            old = json.loads(path.read_bytes())
            sources = [each.source for each in notebook_cells(old)]
        except (Unreadable, ValueError) as error:
            yield f"{path.name} is left as it is. {error}"
            continue
        if path not in notebooks_of(submission.lesson, folder):
            continue  # a notebook of their own, which borrows some of a lesson's functions
        found.add(submission.lesson)
        if "cells" not in old or any(source.startswith(SUPPORT) for source in sources):
            why = "It is a class's handout" if "cells" in old else "Save it in Jupyter first"
            yield f"{path.name} is left as it is. {why}."
            continue
        if submission.built in OURS.catalog.sheet(submission.lesson).built:
            continue
        new, answers, own = _carried(old, submission, editions[submission.lesson])
        yield f"{path.name}: a new edition, with your answers ({answers}) and own cells ({own})."
        if really:  # the old file is safe before the new one replaces it
            content = path.read_bytes()
            kept = folder / KEPT_IN / path.name
            taken = kept.exists() and kept.read_bytes() != content
            atomic.write(
                kept.with_stem(f"{path.stem}-{digest(content)[:6]}") if taken else kept, content
            )
            atomic.write(path, notebook.dumps(new))
    if not found and all(place.is_empty for place in there):
        raise CourseError(f"{folder} holds no notebook of the course.")
    for lesson in (place.lesson for place in there if place.is_empty and place.lesson not in found):
        path = free_name(folder, lesson)
        yield f"{path.name} is new."
        if really:
            atomic.write(path, notebook.dumps(editions[lesson].notebook()))


def _carried(old: Json, submission: Submission, edition: Edition) -> tuple[Json, int, int]:
    """The new notebook, and how many answers and other cells it takes over."""
    new, answers = edition.notebook(), dict[str, Json]()
    ours = {each["id"]: each["source"] for each in new["cells"]}
    by_text = {text.strip(): id for id, text in ours.items()}
    items = {item.answer_cell: item for item in edition.items.values()}
    own: list[tuple[str, Json]] = []  # their cells, each with the last of ours before it
    anchor, prompt, is_adrift, placed = "setup", "", False, 0
    for raw, each in zip(old["cells"], notebook_cells(old), strict=True):
        facts, source = raw.get("metadata", {}).get("nbgrader", {}), each.source
        known = next((label for label in each.labels if label in ours), None)
        if same := known or by_text.get(source.strip()):
            # Where the text above their cell was rewritten, the cell stays with what is below it.
            if is_adrift and (above := list(ours)[: list(ours).index(same)]):
                own[placed:] = [(above[-1], theirs) for _, theirs in own[placed:]]
            anchor, is_adrift, placed = same, False, len(own)
        elif is_given(each) and not is_adrift:
            is_adrift, placed = True, len(own)
        if BEGIN.search(source):
            source, facts = _added_to(source, ours["setup"]), {}
        prompt = source if TITLE.match(source) else prompt
        if source.strip() in ("", UNANSWERED) or UNTOUCHED.fullmatch(source.strip()):
            continue
        if known in items and source.strip() == items[known].blank:
            continue
        if known in items and known not in answers:
            answers[known] = {"source": source} | _taken(raw, "attachments")
        elif not (is_given(each) or source.strip() in by_text or _is_ours(facts, source)):
            if facts.get("solution") and each.kind == "markdown":  # its question was dropped
                source = f"{prompt}\n\n{source}".lstrip()
            id = f"own-{digest(source)[:8]}-{len(own)}"
            shown = _taken(raw, "outputs", "execution_count", "attachments")
            own.append((anchor, cell(each.kind, id, source) | shown))
    lost = items.keys() - {label for each in notebook_cells(old) for label in each.labels}
    for id, item in items.items():  # typed under its prompt, or in a cell that has lost its id
        is_written = item.kind == "written"
        found = (submission.written if is_written else submission.code).get(item.id)
        if found and id not in answers and (is_written or id in lost):
            answers[id] = {"source": found}
            own = [(at, c) for at, c in own if c["source"].strip() != found or "attachments" in c]
    cells = []
    for each in new["cells"]:
        cells += [each | answers.get(each["id"], {}), *(c for at, c in own if at == each["id"])]
    metadata = new["metadata"] | _taken(old.get("metadata", {}), "kernelspec")
    return new | {"cells": cells, "metadata": metadata}, len(answers), len(own)


def _taken(source: Json, *keys: str) -> Json:
    return {key: source[key] for key in keys if key in source}


def _added_to(setup: str, ours: str) -> str:
    """What a learner has put in the set-up cell, such as an import that their answers need."""
    statements, known = (re.split(r"\n(?!\s|except\b)", text) for text in (setup, ours))
    given = set(map(str.strip, known))
    added = (s for s in statements if s.strip() not in given and not SETS_UP.search(s))
    return "\n".join(added).strip()


def _is_ours(facts: Json, source: str) -> bool:
    """A check or a prompt. Some editors let learners add to a check."""
    is_one_line = "\n" not in source.removeprefix(OPENING).strip()
    return bool(facts.get("locked") and (is_one_line or TITLE.match(source)))
