"""Arrays drawn as blocks of cells, side by side like the terms of a sum."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

TINTS = ("#FFFFFF", "#BBDDF2", "#FBE0A6", "#B5E6D6")
CELL = 0.42  # inches
LETTER = 0.21  # the width of a caption's letter, in cells
GAP = 1.2  # between two blocks, in cells


@dataclass(frozen=True)
class Block:
    name: str
    values: Array
    tints: ArrayLike = 0  # each cell's place in TINTS
    stretched_to: tuple[int, ...] = ()
    sign: str = ""  # what stands before it

    @property
    def cells(self) -> Array:
        return np.atleast_2d(np.broadcast_to(self.values, self.stretched_to or self.values.shape))

    @property
    def caption(self) -> list[str]:
        return [self.name, f"shape {self.values.shape}"]

    @property
    def width(self) -> float:
        return max(float(self.cells.shape[1]), LETTER * max(map(len, self.caption)))


def draw(lines: Sequence[Sequence[Block]], alt: str) -> None:
    """A new figure with one line of blocks under another, in columns."""
    widths = [max(block.width for block in column) for column in zip(*lines, strict=True)]
    wide = sum(widths) + GAP * (len(widths) - 1) + 0.4
    tall = max(len(block.cells) for line in lines for block in line)
    height = CELL * (tall + 1.8)
    axes = plots.panels(len(lines), len(lines), width=CELL * wide + 0.1, height=height, alt=alt)
    for ax, line in zip(axes, lines, strict=True):
        left = 0.2
        for block, width in zip(line, widths, strict=True):
            middle = left + width / 2
            ax.text(left - GAP / 2, tall / 2, block.sign, ha="center", va="center", fontsize=15)
            ax.text(middle, -0.2, "\n".join(block.caption), ha="center", va="bottom", fontsize=11)
            _cells(ax, block, middle, tall / 2)
            left += width + GAP
        ax.set(xlim=(0, wide), ylim=(tall + 0.2, -1.4), aspect="equal")
        ax.axis("off")


def _cells(ax: Axes, block: Block, middle: float, centre: float) -> None:
    """The entries that broadcasting repeats are dashed and grey."""
    rows, columns = block.cells.shape
    own_rows, own_columns = np.atleast_2d(block.values).shape
    tints = np.broadcast_to(block.tints, (rows, columns))
    for (i, j), value in np.ndenumerate(block.cells):
        left, top = middle - columns / 2 + j, centre - rows / 2 + i
        is_own = i < own_rows and j < own_columns
        ink, dashes = ("black", "-") if is_own else ("#666666", (0, (3, 3)))
        fill = TINTS[tints[i, j]] if is_own else "none"
        ax.add_patch(Rectangle((left, top), 1, 1, fc=fill, ec=ink, ls=dashes, lw=0.8))
        entry = f"{float(value):g}".replace("-", "−")
        ax.text(left + 0.5, top + 0.5, entry, ha="center", va="center", color=ink, fontsize=11)
