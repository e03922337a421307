"""Notebooks, run from top to bottom in a fresh kernel."""

import pickle
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from autograde.build import notebook, pages
from autograde.build.materials import OURS

# Each figure's first control is moved and moved back, after all other cells have run.
KEEP = """
import gc as _gc, ipywidgets as _widgets
redrawn = []
for _box in [_each for _each in _gc.get_objects() if type(_each) is _widgets.VBox]:
    _row, _message, _image = _box.children
    _control, _first = _row.children[0], _image.value
    _start = _control.index
    _control.index = _start - 1 if _start else 1
    _moved, _said = _image.value, _message.value
    _control.index = _start
    redrawn.append((_said, _moved != _first, _image.value == _first))

import pickle as _pickle
_kept = {}
for _name, _value in list(globals().items()):
    try:
        _bytes = _pickle.dumps(_value)
    except Exception:
        continue
    if not _name.startswith("_") and b"__main__" not in _bytes and b"IPython" not in _bytes:
        _kept[_name] = _value
with open("values.pickle", "wb") as _file:
    _pickle.dump(_kept, _file)
"""


@dataclass
class Run:
    cells: list
    values: SimpleNamespace  # the plain variables that the notebook left behind

    def outputs(self, id=None):
        cells = [cell for cell in self.cells if id in (None, cell.id)]
        return [output for cell in cells for output in cell.get("outputs", [])]

    def text(self, id=None, mime="text/plain"):
        return "\n".join(o.get("text") or o.get("data", {}).get(mime, "") for o in self.outputs(id))


def with_cell(book, id, source):
    cell = {"cell_type": "code", "id": id, "metadata": {}, "source": source}
    return book | {"cells": [*book["cells"], cell | {"outputs": [], "execution_count": None}]}


def run(book, folder):
    path = folder / f"{book['metadata']['autograde']['lesson']}.ipynb"
    path.write_text(notebook.dumps(with_cell(book, "keep", KEEP)), encoding="utf-8")
    cells = pages.execute(path, for_page=True).cells[:-1]
    return Run(cells, SimpleNamespace(**pickle.loads((folder / "values.pickle").read_bytes())))


@cache
def solved(lesson):
    with tempfile.TemporaryDirectory() as folder:
        return run(notebook.edition(OURS, lesson).notebook("solved"), Path(folder))
