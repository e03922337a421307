"""What an author does to a lesson's files, and what a student then does with its notebook."""

import csv
import json
import re
import zipfile

from autograde.build import notebook
from autograde.judge.catalog import INSTALLED
from tests.course.staff import LESSON, PARTLY_MARKS, autograde, new_course, rows

ROW_SUMS = {
    "solutions.py": '''

def row_sums(x):
    """Add up each sample's features.

    Shapes: x (B, N) -> (B,)
    """
    return np.sum(x, axis=1)
''',
    "checks.py": """

@lesson.exercise(points=3)
def row_sums(draw):
    for B, N in [(4, 3), (5, 5)]:
        yield probe(f"{B} samples of {N} features", draw.values(B, N))
""",
    "mistakes.py": '''

@mistake(of=row_sums)
def column_sums(x):
    """You add up each feature. Which axis runs along a sample?"""
    return np.sum(x, axis=0)
''',
    "lesson.md": """
## One number a sample

Add up the features of each sample.

<!-- #region exercise="row_sums" -->
1. Rows are samples.
<!-- #endregion -->
""",
}
RIGHT_SUMS = "def row_sums(x):\n    return x.sum(1)"
WRONG_SUMS = "def row_sums(x):\n    return x.sum(0)"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def region(path, name):
    pattern = rf'<!-- #region \w+="{name}".*?<!-- #endregion -->\n'
    return re.search(pattern, path.read_text(encoding="utf-8"), re.S)[0]


def question(name, prompt, points=2):
    return (
        f'<!-- #region question="{name}" points={points} -->\n{prompt}\n\n'
        "**Answer.** The model answer.\n\n**Rubric.** All or nothing.\n<!-- #endregion -->\n"
    )


def add_row_sums(folder, solutions=None):
    """`solutions` is the module of references, where that is not in the lesson's folder."""
    home = f"solutions.{solutions.stem}" if solutions else ".solutions"
    append(folder / "mistakes.py", f"\nfrom {home} import row_sums\n")
    for file, text in ROW_SUMS.items():
        append(solutions if solutions and file == "solutions.py" else folder / file, text)


def only(*lessons):
    """Settings that leave all of our other lessons out, which makes commands quicker."""
    return f"without = {[n for n in range(11) if n not in lessons]}\n"


def with_five_exercises(folder):
    """A course of one lesson, in which five exercises and two questions are marked."""
    others = [name for name in INSTALLED.sheet(LESSON).points if name not in PARTLY_MARKS]
    return new_course(folder, f"{only(2)}[assignments.{LESSON}]\nwithout = {others}\n", whole=True)


def in_zip(course, assignment):
    with zipfile.ZipFile(course / "handout" / f"{assignment}.zip") as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def loaded(content):
    book = json.loads(content)
    return book | {"cells": [c | {"source": "".join(c["source"])} for c in book["cells"]]}


def handed_out(course, lesson):
    return loaded(in_zip(course, lesson)[f"{lesson}.ipynb"])


def filled(book, answers):
    """`answers` are by cell id. Those for which the notebook has no cell are passed over."""
    return notebook.answered(book, answers)


def without_ids(book):
    """As some editors save it."""
    cells = [{k: v for k, v in c.items() if k != "id"} | {"metadata": {}} for c in book["cells"]]
    return book | {"cells": cells, "nbformat_minor": 4}


def sheet_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        found = list(csv.reader(file))
    start = 1 + next(i for i, row in enumerate(found) if row[:1] == ["student"])
    return found[:start], found[start:]


def mark_sheets(course, given, run=autograde):
    """Mark all that is unmarked: in full, unless `given` has a mark by student and question."""
    run("sheets", "--course", course)
    paths = sorted((course / "marking").glob("*.csv"))
    for path in paths:
        head, body = sheet_rows(path)
        for row in body:
            row[2] = row[2] or given.get((row[0], path.stem.partition("-")[2]), 2)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(head + body)
    run("marks", *paths, "--course", course)


def standings(course):
    return {row["student"]: (row["total"], row["held"]) for row in rows(course / "grades.csv")}
