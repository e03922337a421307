"""Telling a lesson's own cells from a learner's, with no copy of that lesson's edition at hand.

Such a cell's id ends in a digest of its text, so the id also shows whether it has been edited.
The first edition's ids did not, and its digests are in `first_edition.txt`.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from autograde.submission.cells import Cell


def _digest(source: str) -> str:
    return hashlib.sha256(source.strip().encode(errors="replace")).hexdigest()[:8]


def cell_id(source: str, repeats: int = 0) -> str:
    """Its first words, and then its digest. `repeats` counts the like cells before it."""
    words = re.findall(r"[a-z]{2,12}", source.lower())[:3]
    return "-".join([*words, *[str(repeats + 1)] * bool(repeats), _digest(source)])


def is_given(cell: Cell) -> bool:
    digest = _digest(cell.source)
    return any(label.endswith(digest) for label in cell.labels) or digest in _first_edition()


@cache
def _first_edition() -> set[str]:
    return set(Path(__file__).with_name("first_edition.txt").read_text("ascii").split())
