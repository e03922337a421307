"""A lesson's present edition, and notebooks as files."""

import json
from collections import Counter
from functools import cache
from typing import cast

from autograde.build import code, text
from autograde.build.edition import Edition, Item, Json, Kind, Text
from autograde.build.materials import Materials
from autograde.build.revisions import revision
from autograde.judge.authoring.exercise import module_of
from autograde.lab.outline import OPENING
from autograde.submission.given import cell_id

CLOSING = """## Your score

Save the notebook, then run the cell below. It reads the saved file, as a grader would, and
scores the answers in it on the public checks. Colab keeps no such file, and is asked for the
notebook as it is on the screen. The cell also says which lesson comes next."""


@cache
def edition(materials: Materials, lesson: str) -> Edition:
    figures = materials.catalog.folder(lesson) / "figures.py"
    drawn = figures.read_text(encoding="utf-8") if figures.exists() else ""
    earlier, seen = text.earlier(materials, lesson), Counter[str]()
    closing: list[text.Prose | text.Given] = [text.Prose(CLOSING), text.Given("lab.summary()")]
    parts: list[Text | Item] = []
    for part in (*text.parts(materials, lesson), *closing):
        if isinstance(part, text.Slot | text.Question):
            parts.append(_item(materials, lesson, part))
            continue
        is_code = isinstance(part, text.Given)
        source = OPENING * is_code + part.source
        parts.append(Text(cell_id(source, seen[source]), "code" if is_code else "markdown", source))
        seen[source] += 1
    parts.insert(1, _setup(lesson, earlier, bool(drawn)))
    return Edition(lesson, tuple(parts), earlier, drawn, OPENING)


def _item(materials: Materials, lesson: str, part: text.Slot | text.Question) -> Item:
    id = part.id
    if isinstance(part, text.Question):
        cells = f"prompt-{id}", f"question-{id}"
        return Item(id, "written", part.points, cells, part.prompt, part.answer, rubric=part.rubric)
    exercise = materials.catalog.lesson(lesson).exercises[id]
    head, body = code.head_and_body(materials.references(lesson)[id])
    return Item(
        *(id, cast(Kind, exercise.kind), float(exercise.points), (id, f"check-{id}"), head, body),
        tag=exercise.tag,
        hints=tuple(part.hints),
        revision=revision(materials, lesson, id),
        starter=materials.starter(lesson, id),
        optional=exercise.optional,
    )


def _setup(lesson: str, earlier: dict[str, str], has_figures: bool) -> Text:
    lines = [
        "import os",
        "import numpy as np",
        "",
        "# VS Code may start the kernel in another folder than the notebook's.",
        'if os.path.isfile(globals().get("__vsc_ipynb_file__", "")):',
        "    os.chdir(os.path.dirname(__vsc_ipynb_file__))",
        "try:",
        "    from autograde import lab",
        "except ImportError as error:",
        "    raise SystemExit(",
        '        f"{error}. If this notebook came in a zip, unzip all of it and open the "',
        '        "notebook from that folder. If it has a cell of support code, run that first."',
        "    ) from None",
        "from autograde.lab import check, hint, ready, solution",
        *[f"from autograde.lessons.{module_of(lesson)} import figures"] * has_figures,
        "",
        f'lab.begin("{lesson}", globals())',
        *(f'{name} = lab.earlier("{name}")' for name in earlier),
    ]
    return Text("setup", "code", "\n".join(lines), locked=True)


def dumps(book: Json) -> str:
    """In Jupyter's own layout, so that saving an untouched notebook changes little."""
    cells = [c | {"source": c["source"].splitlines(keepends=True)} for c in book["cells"]]
    return json.dumps(book | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def answered(book: Json, answers: dict[str, str]) -> Json:
    """A copy in which the cells with these ids hold these sources."""
    cells = [c | {"source": answers.get(c["id"], c["source"])} for c in book["cells"]]
    return book | {"cells": cells}
