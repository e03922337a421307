"""The solved course, executed, as linked HTML pages for reading without running."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from autograde.judge import catalog

CELL_SECONDS = 600


def execute(path: Path) -> nbformat.NotebookNode:
    """Run a notebook in a fresh kernel, in its own folder."""
    book = nbformat.read(path, as_version=4)
    resources = {"metadata": {"path": str(path.parent)}}
    # Without the widgets' state, pages show the static figures.
    NotebookClient(
        book, timeout=CELL_SECONDS, resources=resources, store_widget_state=False
    ).execute()
    return book


def page(book: nbformat.NotebookNode, lesson: str) -> str:
    links = [f"**{n}**" if n == lesson else f"[{n}]({n}.html)" for n in catalog.lesson_names()]
    menu = " · ".join(links)
    top, bottom = (nbformat.v4.new_markdown_cell(menu) for _ in range(2))
    linked = nbformat.v4.new_notebook(cells=[top, *book.cells, bottom], metadata=book.metadata)
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    html, _ = exporter.from_notebook_node(linked, {"metadata": {"name": lesson}})
    return str(html)


def write_page(notebook: Path) -> Path:
    target = notebook.with_suffix(".html")
    target.write_text(page(execute(notebook), notebook.stem), encoding="utf-8")
    return target
