import json
from pathlib import Path

from autograde.lab.source.records import Cell, Document, Unreadable


def read_cells(path: str | Path, limit: int = 200_000_000) -> Document:
    try:
        book = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise Unreadable(f"The file is not a notebook ({error}).") from error
    cells = tuple(Cell(cell["cell_type"], "".join(cell["source"])) for cell in book["cells"])
    return Document(cells, book["metadata"])
