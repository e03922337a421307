"""What must hold of every notebook."""

import ast
import re
from functools import cache

import nbformat
import pytest
from bs4 import BeautifulSoup

from autograde.build import code, keys, notebook, pages, rebuild, text
from autograde.build.alts import require_alts
from autograde.build.materials import OURS
from autograde.judge.catalog import INSTALLED
from autograde.lab.outline import OPENING
from autograde.lab.widgets import SETTINGS
from autograde.submission.given import cell_id
from tests.lessons.running import run, solved

SUMMARY = cell_id(OPENING + "lab.summary()")
# One worker runs all of a lesson's tests, so that its solved notebook is executed once.
LESSONS = [pytest.param(n, marks=pytest.mark.xdist_group(n)) for n in INSTALLED.lesson_names()]
pytestmark = pytest.mark.parametrize("lesson", LESSONS)


def test_the_committed_notebook_and_answers_are_not_stale(lesson):
    assert rebuild.is_current(INSTALLED.sheet(lesson), keys.sheet_for(OURS, lesson)), (
        "run autograde build"
    )
    committed = (rebuild.CHECKOUT / "notebooks" / f"{lesson}.ipynb").read_text(encoding="utf-8")
    assert committed == notebook.dumps(notebook.edition(OURS, lesson).notebook())
    book = nbformat.reads(committed, as_version=nbformat.NO_CONVERT)
    nbformat.validate(book)
    assert (book.nbformat, book.nbformat_minor) == (4, 5)
    assert len({cell.id for cell in book.cells}) == len(book.cells)
    assert not any(cell.get("outputs") for cell in book.cells)


def test_the_solved_notebook_runs_quietly_to_full_marks(lesson):
    done, points = solved(lesson), INSTALLED.sheet(lesson).points
    assert [o.text for o in done.outputs() if o.get("name") == "stderr"] == []
    assert {name: float(done.text(f"check-{name}")) for name in points} == points
    assert "waiting for" not in done.text()
    assert f"{sum(points.values()):g} of {sum(points.values()):g} points" in done.text(SUMMARY)
    widgets = [o.data for o in done.outputs() if "widget-view" in "".join(o.get("data", {}))]
    assert widgets and all(re.search("<img|<table", data["text/html"]) for data in widgets)
    for cell in done.cells:  # also after a widget, which must not switch the inline backend off
        if cell.cell_type == "code" and re.search(r"^( {4})?figures\.", cell.source, re.MULTILINE):
            shown = re.search("<img|<table", done.text(cell.id, "text/html"))
            assert "def " in cell.source or shown, cell.source


def test_after_all_cells_each_figure_still_draws_from_its_own_values(lesson):
    done = solved(lesson)
    count = sum(cell.source.count("lab.explore(") for cell in done.cells if "outputs" in cell)
    assert done.values.redrawn == [("", True, True)] * count


@cache
def page_of(lesson):
    html = pages.page(nbformat.v4.new_notebook(cells=solved(lesson).cells), lesson)
    return BeautifulSoup(html, "html.parser")


def test_its_page_has_figures_formulas_and_links_and_fetches_nothing(lesson):
    page, names = page_of(lesson), INSTALLED.lesson_names()
    following = [f"{name}.html" for name in names if name > lesson][:1]
    assert [a["href"] for a in page.select("a[rel=next]")] == following
    files = {a["href"] for a in page.select("a") if a["href"][0] != "#"}
    assert {"index.html"} < files <= {f"{name}.html" for name in [*names, "index"]}
    assert {tag["src"][:14] for tag in page.select("[src]")} == {"data:image/png"}
    assert not page.select("script, link") and "url(" not in page.style.text
    assert page.select("math") or "$" not in text.path_of(OURS, lesson).read_text(encoding="utf-8")
    assert not [t for t in page.select("p, li, td, th") if {"$", "\\"} & {*t.text}]
    assert len(page.select("blockquote > p > strong:-soup-contains('A model answer.')")) == len(
        text.questions(OURS, lesson)
    )


def test_every_figure_says_what_it_shows(lesson):
    require_alts(OURS, lesson)
    assert not [each for each in solved(lesson).outputs() if "image/png" in each.get("data", {})]
    for picture in page_of(lesson).select("img"):
        assert len(picture.get("alt", "").split()) >= 6, picture.get("alt")


def test_its_page_leaves_out_what_is_for_the_notebook(lesson):
    said = page_of(lesson).main.text
    for unwanted in ("import autograde.lab", "lab.begin(", "Your score", "summary()"):
        assert unwanted not in said
    assert not [block for block in page_of(lesson).select("pre") if "if ready(" in block.text]
    for card in page_of(lesson).select(".autograde-card"):
        assert not card.text.endswith(": passed")
    assert "notebook only" not in notebook.dumps(notebook.edition(OURS, lesson).notebook())


def test_its_page_shows_each_kind_of_item_and_each_discussed_setting(lesson):
    page, edition = page_of(lesson), notebook.edition(OURS, lesson)
    blocks = [block.text.strip() for block in page.select("pre")]
    for item in edition.of_kind("repair"):
        assert blocks[blocks.index(item.blank) + 1].endswith(item.answer)
    for item in [*edition.of_kind("function"), *edition.of_kind("numbers")]:
        assert f"{item.prompt}\n{item.answer}" in blocks
    for item, shown in zip(edition.of_kind("prediction"), page.select(".prediction"), strict=True):
        options = list(INSTALLED.lesson(lesson).exercises[item.id].declared())
        (outcome,) = (each.text.replace("`", "") for each in options if each.happens)
        assert len(shown.select("li")) == len(options)
        assert f"What happens: {outcome}" in shown.select_one("details:not([open])").text
    settings = [
        each for o in solved(lesson).outputs() for each in o.get("data", {}).get(SETTINGS, [])
    ]
    assert settings
    assert [c.text for c in page.select("figcaption")] == [f"With {name}" for name, _ in settings]


def test_the_untouched_notebook_runs_to_zero_without_a_traceback(lesson, tmp_path):
    sheet = INSTALLED.sheet(lesson)
    done = run(notebook.edition(OURS, lesson).notebook(), tmp_path)
    assert [o for o in done.outputs() if o.get("name") == "stderr"] == []
    assert {float(done.text(f"check-{name}")) for name in sheet.points} == {0}
    for cell in done.cells:
        if "if ready(" in cell.source and cell.cell_type == "code":
            assert "This experiment is waiting for `" in done.text(cell.id)


DEFINITION = ast.FunctionDef | ast.ClassDef


def given_cells(lesson):
    return [
        ast.parse(part.source) for part in text.parts(OURS, lesson) if isinstance(part, text.Given)
    ]


def names(node, context):
    return {
        n.id
        for n in ast.walk(node)
        if isinstance(getattr(n, "ctx", 0), context) and hasattr(n, "id")
    }


def bound(node):
    functions = {n.name for n in ast.walk(node) if isinstance(n, DEFINITION)}
    parameters = {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
    return names(node, ast.Store) | functions | parameters


def test_an_experiment_waits_for_all_that_it_uses(lesson):
    """So that it cannot raise, whichever exercises are solved."""
    needs = {name: {name} for name in INSTALLED.lesson(lesson).exercises}
    for node in [node for cell in given_cells(lesson) for node in cell.body]:
        used = names(node, ast.Load) - bound(node)
        required = set().union(*(needs.get(name, set()) for name in used))
        if isinstance(node, ast.If) and ast.unparse(node.test).startswith("ready("):
            awaited = {argument.value for argument in node.test.args}
            assert required <= awaited, ast.unparse(node.test)
            required = awaited
        elif not isinstance(node, DEFINITION):
            assert not required, ast.unparse(node)
        defined = {node.name} if isinstance(node, DEFINITION) else bound(node)
        needs |= dict.fromkeys(defined, required)


def test_no_given_code_spells_out_an_answer(lesson):
    public = [path.read_text(encoding="utf-8") for path in OURS.public_modules(lesson).values()]
    given = "\n".join(map(ast.unparse, [*given_cells(lesson), *map(ast.parse, public)]))
    assert "solutions" not in given
    for later in [name for name in INSTALLED.lesson_names() if name >= lesson]:
        for reference in OURS.functions(later).values():
            last = ast.parse(code.solved(reference)).body[0].body[-1]
            answer = ast.unparse(last.value)
            assert len(answer) < 16 or answer not in given


def test_each_written_question_has_a_model_answer_and_a_rubric(lesson):
    questions = text.questions(OURS, lesson)
    assert all(question.answer and "point" in question.rubric for question in questions)
