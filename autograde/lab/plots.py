"""What all figures share: panels, colours that work without colour vision, network diagrams."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from autograde.lab import views
from autograde.lab.tables import matrices as matrices
from autograde.lab.tables import table as table

# Okabe and Ito's palette. Lines also differ in their dashes, and points in their markers.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
GREY = "#777777"
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (6, 3)))
MARKERS = "os^Dvx"
BOX = {"boxstyle": "round,pad=0.5", "facecolor": "#E3F0F8", "edgecolor": BLUE}  # in diagrams


class _Described(Figure):
    """IPython shows it with its label as its text alternative."""

    def _ipython_display_(self) -> None:
        views.show(views.picture(self, bbox_inches="tight"))


def panels(
    count: int = 1, rows: int = 1, width: float = 4.4, height: float = 3.2, alt: str = ""
) -> list[Axes]:
    """A new figure with `count` panels, each of this size in inches. `alt` says what it shows."""
    columns = -(-count // rows)
    size = (width * columns, height * rows)
    kind = _Described if alt else Figure
    figure = plt.figure(
        figsize=size, dpi=100, layout="constrained", facecolor="white", FigureClass=kind
    )
    figure.set_label(alt)
    axes = [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
    for ax in axes:
        ax.set_prop_cycle(cycler(color=COLOURS) + cycler(linestyle=DASHES))
        ax.spines[["top", "right"]].set_visible(False)
    return axes


def label(ax: Axes, x: str, y: str, title: str = "", **legend: Any) -> None:
    """Name the axes, and add a legend if anything drawn has a label."""
    ax.set(xlabel=x, ylabel=y)
    ax.set_title(title, fontsize=11)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(**{"frameon": False, "fontsize": 9} | legend)


def classes(ax: Axes, x: ArrayLike, y: ArrayLike, names: Sequence[str], size: float = 28) -> None:
    """Points in a plane, with a colour and a marker for each label, in the labels' order."""
    x, y = np.asarray(x), np.asarray(y)
    for value, name, colour, marker in zip(np.unique(y), names, COLOURS, MARKERS, strict=False):
        first, second = x[y == value].T
        ax.scatter(first, second, s=size, color=colour, marker=marker, label=name, zorder=3)


def matrix(ax: Axes, values: ArrayLike, title: str, digits: int = 2) -> None:
    """A small matrix as tinted cells that hold its entries."""
    values = np.atleast_2d(values)
    limit = 2 * np.abs(values).max() or 1
    ax.imshow(values, cmap="RdBu", vmin=-limit, vmax=limit)
    for (row, column), value in np.ndenumerate(values):
        entry = f"{round(value, digits) + 0:g}".replace("-", "−")
        ax.text(column, row, entry, ha="center", va="center", fontsize=9)
    ax.set_title(title, fontsize=11)
    ax.axis("off")


def network(
    ax: Axes, layers: Sequence[Sequence[str]], captions: Sequence[str] = (), gap: float = 2.2
) -> list[list[tuple[float, float]]]:
    """Fully connected layers, given as the text in each unit. Returns the units' positions."""
    places = [
        [(gap * i, (len(units) - 1) / 2 - j) for j in range(len(units))]
        for i, units in enumerate(layers)
    ]
    for left, right in zip(places, places[1:], strict=False):
        for x0, y0 in left:
            for x1, y1 in right:
                ax.plot([x0, x1], [y0, y1], "-", color=GREY, linewidth=0.7, zorder=1)
    for units, centres in zip(layers, places, strict=True):
        for text, centre in zip(units, centres, strict=True):
            ax.add_patch(Circle(centre, 0.36, facecolor="#E3F0F8", edgecolor=BLUE, zorder=2))
            ax.text(*centre, text, ha="center", va="center", zorder=3)
    top = max(map(len, layers)) / 2
    for i, caption in enumerate(captions):
        ax.text(gap * i, -top - 0.1, caption, ha="center", va="top", fontsize=9)
    ax.set(xlim=(-0.8, gap * (len(layers) - 1) + 0.8), ylim=(-top - 0.6, top), aspect="equal")
    ax.axis("off")
    return places


def flow(ax: Axes, boxes: Sequence[str], arrows: Sequence[str], back: Sequence[str] = ()) -> None:
    """Boxes in a row. `arrows` names the len(boxes) + 1 values; `back` names their gradients."""
    for i, text in enumerate(boxes):
        ax.text(i + 1, 0, text, ha="center", va="center", bbox=BOX, fontsize=10)
    for names, y, style, colour in [(arrows, 0.1, "->", "black"), (back, -0.1, "<-", RED)]:
        for i, text in enumerate(names):
            arrow = {"arrowstyle": style, "color": colour}
            height = y if back else 0
            ax.annotate("", (i + 0.7, height), (i + 0.3, height), arrowprops=arrow)
            ax.text(i + 0.5, height + 2.8 * y, text, ha="center", va="center", color=colour)
    ax.set(xlim=(0.2, len(boxes) + 0.8), ylim=(-0.7, 0.7))
    ax.axis("off")
