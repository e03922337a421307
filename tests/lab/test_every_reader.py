"""Figures say what they show, tables are tables, and controls have names and values."""

import json

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from autograde import lab
from autograde.build.edition import cell
from autograde.lab import plots, views
from tests.browser import chromium_page, jupyter_server, needs_chromium
from tests.course.staff import blank, saved
from tests.lab.test_jupyterlab import menu, save, settings_in

expect = pytest.importorskip("playwright.sync_api").expect

ODD = 'A line, <b>"rising"</b> & $straight$.'
CELLS = {
    "described": f"""import matplotlib.pyplot as plt
from autograde import lab
from autograde.lab import plots
plots.panels(alt={ODD!r})[0].plot([0, 1]);""",
    "plain": "plots.panels()[0].plot([0, 1])\nplt.figure().gca().plot([1, 0]);",
    "both": """def draw(learning_rate, activation):
    plots.panels(alt=f"A slope of {learning_rate} with {activation}.")[0].plot([0, learning_rate])
    plots.matrices({"W": [[learning_rate, -1], [0, 2]]})
lab.explore(draw, learning_rate=([0.01, 0.1, 5], 0.1), activation=(["ReLU", "tanh"], "ReLU"))""",
    "table": """def count(units):
    plots.table("Sizes", ["weights"], {"hidden": [units * 10]}, corner="layer")
lab.explore(count, units=([3, 7], 3))""",
}


def shown_by(function, *args, **options):
    with views.gathering() as found:
        function(*args, **options)
    (view,) = found
    return BeautifulSoup(view.html, "html.parser"), view.text


def entries(table):
    return [[each.text for each in row.select("th, td")] for row in table.select("tr")]


def test_matrices_are_tables_with_captions():
    named = {"<W>": [[1.236, -0.001], [np.nan, -2]], "mask": np.array([True, False])}
    page, text = shown_by(plots.matrices, named, width=2.6, height=2.6)
    assert {table.caption.text: entries(table) for table in page.select("table")} == {
        "<W>": [["1.24", "0"], ["nan", "−2"]],
        "mask": [["1", "0"]],
    }
    assert text == "<W>:\n1.24   0\n nan  −2\n\nmask:\n1  0"


def test_a_table_of_results_has_headers_for_its_rows_and_columns():
    rows = {"none": [0.91234, 12345.6], 0.5: [np.float32(-1e-9), "<never>"]}
    page, _ = shown_by(plots.table, "Results", ["accuracy", "steps"], rows, corner="dropout")
    assert entries(page) == [
        ["dropout", "accuracy", "steps"],
        ["none", "0.912", "12346"],
        ["0.5", "−1e−09", "<never>"],
    ]
    assert [each["scope"] for each in page.select("th")] == ["col"] * 3 + ["row"] * 2


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: plots.table("T", ["a", "b"], {"r": [1]}), "2 columns, but its row 'r' has 1"),
        (lambda: plots.matrices({"x": np.ones((2, 2, 2))}), "'x' has the shape"),
        (lambda: lab.explore(print, [{"m": 1}], n=([1], 1)), "names 'm', but the controls are n"),
        (lambda: lab.explore(print, [{"n": 2}], n=([1], 1)), r"sets n to 2, but .* are \[1\]"),
    ],
)
def test_what_cannot_be_shown_is_refused_by_name(call, said):
    with pytest.raises(ValueError, match=said):
        call()


def accessible(page, role):
    """What Chromium tells a screen reader: (name, value) of everything in this role."""
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    return {
        (node["name"]["value"], node.get("value", {}).get("value"))
        for node in nodes
        if not node["ignored"] and node["role"]["value"] == role
    }


def shows_the_starting_settings(page):
    for alt in (ODD, "A slope of 0.1 with ReLU."):
        expect(page.get_by_role("img", name=alt, exact=True)).to_have_count(1)
    expect(page.get_by_role("table", name="Sizes")).to_contain_text("30")
    expect(page.get_by_role("table", name="W", exact=True)).to_have_count(1)
    pictures = page.locator(".jp-OutputArea img:visible")
    expect(pictures).to_have_count(4)
    assert all(pictures.evaluate_all("all => all.map(img => img.naturalWidth > 300)"))


@needs_chromium
def test_in_jupyterlab_live_reopened_and_untrusted(tmp_path):
    (folder := tmp_path / "work").mkdir()
    path, cells = folder / "live.ipynb", [cell("code", *each) for each in CELLS.items()]
    metadata = {"kernelspec": blank()["metadata"]["kernelspec"]}
    path.write_bytes(saved(blank() | {"cells": cells, "metadata": metadata}))
    with (
        jupyter_server(folder, env=settings_in(tmp_path)) as server,
        chromium_page(height=2400) as page,
    ):
        page.goto(server.url(f"lab/tree/{path.name}"))
        page.get_by_text("| Idle").wait_for()
        menu(page, "Run", "Run All Cells")
        rate, units = (page.get_by_role("slider", name=n) for n in ("learning rate", "units"))
        expect(units).to_have_attribute("aria-valuetext", "3")
        shows_the_starting_settings(page)
        assert {name for name, _ in accessible(page, "slider")} == {"learning rate", "units"}
        assert ("activation", "ReLU") in accessible(page, "combobox")

        rate.press("ArrowRight")
        expect(page.get_by_role("img", name="A slope of 5 with ReLU.")).to_be_visible()
        expect(rate).to_have_attribute("aria-valuetext", "5")
        page.keyboard.press("Tab")
        page.keyboard.press("ArrowDown")
        announced = page.locator("[aria-live=polite]")
        expect(announced.get_by_role("img", name="A slope of 5 with tanh.")).to_be_visible()
        units.press("ArrowRight")
        expect(page.get_by_role("table", name="Sizes")).to_contain_text("70")
        save(page)

        menu(page, "Kernel", "Shut Down Kernel")
        page.reload()
        page.get_by_text("Error displaying widget").first.wait_for(state="attached")
        shows_the_starting_settings(page)

        book = json.loads(path.read_bytes())
        unsigned = book | {"cells": [*book["cells"], cell("markdown", "new", "From elsewhere.")]}
        (folder / "unsigned.ipynb").write_text(json.dumps(unsigned))
        page.goto(server.url("lab/tree/unsigned.ipynb?reset"))
        page.get_by_text("From elsewhere.").last.wait_for(state="attached")
        shows_the_starting_settings(page)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)

    copies = [json.dumps(each.get("outputs")).count("iVBORw0KGgo") for each in book["cells"]]
    assert copies == [1, 2, 2, 0]  # a figure with controls has a spare, for when its kernel is gone
    exporter = HTMLExporter(template_name="classic")  # on which nbgrader's feedback is built
    html, _ = exporter.from_notebook_node(nbformat.read(path, as_version=4))
    assert BeautifulSoup(html, "html.parser").find("img", alt=ODD)
