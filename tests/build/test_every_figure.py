"""A lesson's figures need text alternatives, and its text can be for the notebook alone."""

import nbformat
import pytest

from autograde.build import new_lesson, notebook, page_body
from autograde.build.alts import require_alts
from autograde.build.materials import BuildError, of_course
from autograde.course import releases
from tests.course.staff import autograde, new_course, refusal

LESSON = "20_own"
HEAD = "import matplotlib.pyplot as plt\nfrom autograde.lab import plots\n\n\ndef draw(x):\n    "


def own_lesson(folder, figures="pass", text=""):
    new_lesson.start(LESSON, folder)
    (folder / "own" / "figures.py").write_text(HEAD + figures, encoding="utf-8")
    with open(folder / "own" / "lesson.md", "a", encoding="utf-8") as file:
        file.write(text)
    return of_course(folder)


@pytest.mark.parametrize(
    "line",
    [
        "plots.panels(2)",
        "plots.panels(alt=' ')",
        "plt.subplots()",
        "plt.plot(x)",
        "plots.panels(alt='A line.'), plt.figure()",
        "from matplotlib.figure import Figure as F; F()",
        "from autograde.lab.plots import panels; panels()",
    ],
)
def test_a_figure_without_an_alt_is_named_by_file_and_line(tmp_path, line):
    with pytest.raises(BuildError, match=r"figures\.py, line 6: this figure has no text alt"):
        require_alts(own_lesson(tmp_path, line), LESSON)


def test_so_is_one_in_the_text(tmp_path):
    cells = (
        "\n```python\nfrom matplotlib import pyplot\n```\n\n```python\nn = 1\npyplot.hist(n)\n```\n"
    )
    materials = own_lesson(tmp_path, text=cells)
    lines = (tmp_path / "own" / "lesson.md").read_text(encoding="utf-8").split("\n")
    with pytest.raises(BuildError, match=rf"lesson\.md, line {lines.index('pyplot.hist(n)') + 1}:"):
        require_alts(materials, LESSON)


@pytest.mark.parametrize(
    "line",
    ["plots.panels(alt=f'{x} lines.'), plt.plot(x)", "plt.get_cmap(x), plt.Circle(x)"],
)
def test_described_figures_and_helpers_pass(tmp_path, line):
    assert require_alts(own_lesson(tmp_path, line), LESSON) is None


def test_a_marked_paragraph_is_in_the_notebook_and_not_on_the_page(tmp_path):
    text = "\nBefore.\n<!-- notebook only -->\nPress **Shift**\nand Enter.\n\nAfter.\n"
    text = f"\n## Keys\n\n<!-- notebook only -->\nClick.\n\n## More\n{text}"
    materials = own_lesson(tmp_path, text=text)
    book = nbformat.from_dict(notebook.edition(materials, LESSON).notebook("solved"))
    assert "## More\n\nBefore.\n\nPress **Shift**\nand Enter.\n\nAfter." in [
        c.source for c in book.cells
    ]
    html = page_body.body(book.cells, materials, LESSON)
    assert "".join(html.split()).endswith("<p>Before.</p><p>After.</p>") and "Keys" not in html


def test_a_course_needs_alts_for_a_new_edition_and_not_for_one_that_is_out(tmp_path, monkeypatch):
    course = new_course(tmp_path)
    own_lesson(course / "lessons", "plots.panels()")
    assert "figures.py, line 6" in refusal("release", "--course", course)
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(releases, "require_alts", lambda *args, **options: None)
        autograde("release", "--course", course)
    autograde("release", "--course", course)
    figures = course / "lessons" / "own" / "figures.py"
    figures.write_text(f"{HEAD}plots.panels(2)", encoding="utf-8")
    assert "figures.py, line 6" in refusal("upgrade", "--course", course, "--yes")
    figures.write_text(f"{HEAD}plots.panels(2, alt='Two.')", encoding="utf-8")
    assert "changes the text or the figures" in autograde("upgrade", "--course", course, "--yes")
