"""The solved course, executed, as linked HTML pages for reading without running."""

import os
import re
import textwrap
from html import unescape
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import DictLoader, pass_context
from latex2mathml.converter import convert
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbconvert import HTMLExporter

from autograde import atomic
from autograde.build import notebook as notebooks
from autograde.build.materials import OURS, BuildError
from autograde.lab.widgets import FOR_PAGE, STILL

CELL_SECONDS = 600
# JupyterLab's look, without the scripts that it would fetch.
TEMPLATE = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_js_mathjax %}<style>
main { max-width: 64em; margin: auto }
math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "Noto Sans Math",
  "DejaVu Math TeX Gyre", math; font-size: 108% }
math[display="block"] { margin: 1em 0; overflow: auto hidden; padding: 0.2em 0 }
</style>{% endblock %}"""
CODE_OR_FORMULA = re.compile(r"<(code|pre)\b.*?</\1>|(\$\$?)([^$<]+)\2", re.DOTALL)


class _Exporter(HTMLExporter):
    """Formulas become MathML, which browsers draw with no script and so with no network."""

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        return CODE_OR_FORMULA.sub(_mathml, super().markdown2html(context, source))


def _mathml(found: re.Match[str]) -> str:
    code, dollars, latex = found.groups()
    if code:
        return found[0]
    spaced = re.sub(r"\\(log|ln|sin|cos|tanh) ", r"\\\1\\,", unescape(latex))  # or else "logp"
    return convert(spaced, display="block" if dollars == "$$" else "inline")


def execute(path: Path, for_page: bool = False) -> nbformat.NotebookNode:
    """Run a notebook in a fresh kernel, in its own folder."""
    book = nbformat.read(path, as_version=4)
    resources = {"metadata": {"path": str(path.parent)}}
    # Without the widgets' state, pages show the static figures.
    NotebookClient(
        book, timeout=CELL_SECONDS, resources=resources, store_widget_state=False
    ).execute(env=os.environ | ({FOR_PAGE: "1"} if for_page else {}))
    return book


def _quoted(answer: nbformat.NotebookNode) -> nbformat.NotebookNode:
    text = textwrap.indent(f"**A model answer.** {answer.source}", "> ", lambda line: True)
    return nbformat.v4.new_markdown_cell(text)


def page(book: nbformat.NotebookNode, lesson: str) -> str:
    names = OURS.catalog.lesson_names()
    links = [f"**{n}**" if n == lesson else f"[{n}]({n}.html)" for n in names]
    answers = {item.answer_cell for item in notebooks.edition(OURS, lesson).of_kind("written")}
    menu = " · ".join(links)
    top, bottom = (nbformat.v4.new_markdown_cell(menu) for _ in range(2))
    cells = [_quoted(cell) if cell.id in answers else cell for cell in book.cells]
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        cell.outputs = [
            o for o in cell.outputs if STILL not in o.get("data", {}).get("text/html", "")
        ]
    linked = nbformat.v4.new_notebook(cells=[top, *cells, bottom], metadata=book.metadata)
    exporter = _Exporter(
        extra_loaders=[DictLoader({"page.html.j2": TEMPLATE})],
        template_file="page.html.j2",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    html, _ = exporter.from_notebook_node(linked, {"metadata": {"name": lesson}})
    return str(html)


def write_page(notebook: Path) -> Path:
    target = notebook.with_suffix(".html")
    try:
        book = execute(notebook)
    except CellExecutionError as error:
        raise BuildError(f"{notebook} stops with {error.ename}: {error.evalue}") from None
    atomic.write(target, page(book, notebook.stem))
    return target
