"""The solved pages: in a learner's folder, and on a phone."""

import re

import matplotlib.pyplot as plt
import nbformat
import pytest
from bs4 import BeautifulSoup

from autograde.build import notebook, pages, rebuild
from autograde.build.materials import OURS, BuildError
from autograde.judge.catalog import INSTALLED
from autograde.lab import plots, views
from tests.browser import chromium_page, needs_chromium
from tests.course.staff import LESSON, autograde, contents
from tests.lessons.running import solved

# Code of which some part can be neither seen nor scrolled to.
CUT_OFF = """() => [...document.querySelectorAll("pre")].filter(pre => {
  if (getComputedStyle(pre).overflowX === "auto") pre.scrollLeft = 1e5;
  const text = document.createRange();
  text.selectNodeContents(pre);
  const edge = Math.min(innerWidth, pre.getBoundingClientRect().right);
  return text.getBoundingClientRect().right > edge + 1;
}).length"""


def test_a_learners_folder_gets_solved_pages_and_keeps_its_work(tmp_path, monkeypatch):
    ran = {}

    def execute(path, for_page):
        ran[path.stem] = path.read_text(encoding="utf-8")
        return nbformat.read(path, as_version=4)

    monkeypatch.setattr(pages, "execute", execute)
    lessons = INSTALLED.lesson_names()
    rebuild.write_notebooks(tmp_path, lessons, "student")
    before = contents(tmp_path)
    autograde("build", "--solved", tmp_path, "--html")
    assert ran == {n: notebook.dumps(notebook.edition(OURS, n).notebook("solved")) for n in lessons}
    assert {p: c for p, c in contents(tmp_path).items() if p.suffix != ".html"} == before

    index = BeautifulSoup((tmp_path / "index.html").read_bytes(), "html.parser")
    assert [a["href"] for a in index.select("a")] == [f"{name}.html" for name in lessons]
    for entry in index.select("li"):
        title, question, length = entry.stripped_strings
        assert " · " in title and question.endswith("?") and re.search("minutes|hour", length)

    (own := tmp_path / f"{LESSON}.html").write_text("My export.")
    with pytest.raises(BuildError, match=f"{LESSON}.html may be someone's work"):
        next(pages.write_pages(tmp_path, dict.fromkeys(lessons), force=False))
    assert own.read_text() == "My export."
    own.unlink()
    assert next(pages.write_pages(tmp_path, dict.fromkeys(lessons), force=False)).exists()


@needs_chromium
@pytest.mark.xdist_group(LESSON)
def test_on_a_phone_all_code_can_be_reached_and_labels_can_be_read(tmp_path):
    book = nbformat.from_dict({"cells": solved(LESSON).cells})
    plots.panels(3, width=4, height=1, alt="Wide.")[0].set_title("A label", fontsize=7.2)  # 10 px
    wide = nbformat.v4.new_output("display_data", views.picture(plt.gcf()).bundle())
    plt.close()
    next(cell for cell in book.cells if "figures." in cell.source).outputs.append(wide)
    (path := tmp_path / "page.html").write_text(pages.page(book, LESSON), encoding="utf-8")
    with chromium_page(375, 700, is_mobile=True) as page:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.evaluate(CUT_OFF) == 0
        figure = page.locator(".picture", has=page.get_by_alt_text("Wide.", exact=True))
        assert 9 <= 10 * figure.locator("img").bounding_box()["width"] / 1200 < 9.1
        assert figure.locator(".scrolls").evaluate("box => (box.scrollLeft = 1e5, box.scrollLeft)")
        assert figure.get_by_text("scrolls sideways").is_visible()
        page.set_viewport_size({"width": 1200, "height": 900})
        page.add_style_tag(content="body { max-width: none }")
        assert not figure.get_by_text("scrolls sideways").is_visible()
