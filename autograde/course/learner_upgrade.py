"""`autograde upgrade FOLDER`: a learner's answers and own cells, carried into a new edition."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograde import atomic
from autograde.build import notebook
from autograde.build.code import STUB
from autograde.build.edition import UNANSWERED, Edition, Json, cell
from autograde.build.materials import OURS
from autograde.course.files import CourseError, digest
from autograde.submission.answers import Submission, Unreadable, read_submission
from autograde.submission.given import is_given
from autograde.submission.read.files import notebook_cells

KEPT_IN = "before-upgrade"


def upgrade_folder(folder: Path, really: bool) -> Iterator[str]:
    editions = {name: notebook.edition(OURS, name) for name in OURS.catalog.lesson_names()}
    masters, found = [edition.master() for edition in editions.values()], set()
    if (folder / "autograde" / "judge").is_dir():
        raise CourseError(f"{folder} is a class's handout, which only its staff can upgrade.")
    for path in sorted(folder.glob("*.ipynb")):
        try:
            submission = read_submission(path, masters)
            old = json.loads(path.read_bytes())
        except (Unreadable, ValueError) as error:
            yield f"{path.name} is left as it is. {error}"
            continue
        found.add(submission.lesson)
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
    if not found:
        raise CourseError(f"{folder} holds no notebook of the course.")
    for lesson in sorted(editions.keys() - found):
        if not (path := folder / f"{lesson}.ipynb").exists():
            yield f"{path.name} is new."
            if really:
                atomic.write(path, notebook.dumps(editions[lesson].notebook()))


def _carried(old: Json, submission: Submission, edition: Edition) -> tuple[Json, int, int]:
    """The new notebook, and how many answers and other cells it takes over."""
    new, answers = edition.notebook(), {}
    ids = {each["id"] for each in new["cells"]}
    texts = {each["source"].strip() for each in new["cells"]}
    items = {item.answer_cell: item for item in edition.items.values()}
    after, anchor = defaultdict(list), "setup"  # their cells, by the last of ours before them
    for raw, each in zip(old["cells"], notebook_cells(old), strict=True):
        facts = raw.get("metadata", {}).get("nbgrader", {})
        known = next((label for label in each.labels if label in ids), None)
        is_blank = (
            not each.source.strip()
            or each.source == UNANSWERED
            or each.source.endswith(f'"""\n{STUB}')
        )
        if known in items and known not in answers:
            answers[known] = "" if is_blank else each.source
        elif not (
            is_blank
            or is_given(each)
            or each.source.strip() in texts
            or _is_ours(facts, each.source)
        ):
            kept = {
                key: raw[key] for key in ("outputs", "execution_count", "attachments") if key in raw
            }
            id = f"own-{digest(each.source)[:8]}-{len(ids)}"
            ids.add(id)
            after[anchor].append(cell(each.kind, id, each.source) | kept)
        anchor = known or anchor
    for id, item in items.items():  # from a notebook whose cells have lost their ids
        if id not in answers:
            found = (submission.written if item.kind == "written" else submission.code).get(item.id)
            answers[id] = found or ""
    answered = notebook.answered(new, {id: text for id, text in answers.items() if text})
    cells = [c for ours in answered["cells"] for c in (ours, *after[ours["id"]])]
    return new | {"cells": cells}, sum(map(bool, answers.values())), len(cells) - len(new["cells"])


def _is_ours(facts: Json, source: str) -> bool:
    """The set-up cell, a check or a prompt. Some editors let learners add to a check."""
    is_lone = (
        "\n" not in source.strip() or "lab.begin(" in source or source.startswith("**Question")
    )
    return bool(facts.get("locked")) and is_lone
