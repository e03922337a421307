"""The figures of lesson 08."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.patches import Circle

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def place() -> None:
    (ax,) = plots.panels(width=8, height=1.2)
    boxes = ["linear", "activation", "dropout\nmask M", "next\nlayer"]
    plots.flow(ax, boxes, ["", "", "$X$", r"$\hat X$", ""])


def matrices(named: dict[str, Array]) -> None:
    plots.matrices({title: np.asarray(v, float) for title, v in named.items()}, 2.6, 1.9)


def subnetworks(masks: Sequence[Array]) -> None:
    """One network for each sample. There is a mask for each hidden layer, with a row a sample."""
    axes = plots.panels(len(masks[0]), width=2.9, height=2.4)
    for i, ax in enumerate(axes):
        kept = [np.ones(3), *(np.asarray(mask)[i] for mask in masks), np.ones(2)]
        units = [
            [(2.2 * depth, (len(layer) - 1) / 2 - j, on) for j, on in enumerate(layer)]
            for depth, layer in enumerate(kept)
        ]
        for left, right in pairwise(units):
            for (x0, y0, on0), (x1, y1, on1) in product(left, right):
                if on0 and on1:
                    ax.plot([x0, x1], [y0, y1], "-", color=plots.GREY, linewidth=0.7, zorder=1)
        for x, y, on in (unit for layer in units for unit in layer):
            face, edge = (plots.SKY, plots.BLUE) if on else ("white", "#BBBBBB")
            ax.add_patch(Circle((x, y), 0.33, facecolor=face, edgecolor=edge, zorder=2))
            ax.text(x, y, "" if on else "×", ha="center", va="center", color=plots.GREY)
        ax.set_title(f"sample {i + 1}", fontsize=11)
        ax.set_aspect("equal")
        ax.axis("off")


def averages(running: Array, expected: Array, x: Array) -> None:
    """`running` has a row for each number of masks, and a column for each unit."""
    (ax,) = plots.panels(width=6.4)
    counts = np.arange(1, len(running) + 1)
    for means, value in zip(running.T, np.ravel(x), strict=True):
        ax.semilogx(counts, means, label=f"x = {value:g}".replace("-", "−"))
    ends = np.full(np.size(x), len(running))
    ax.scatter(ends, expected, s=90, facecolors="none", edgecolors="black", label="dropout_eval")
    plots.label(
        ax, "number of masks", "mean output so far", loc="upper left", bbox_to_anchor=(1, 1)
    )


def digits(x: Array, y: Array, truth: Array) -> None:
    axes = plots.panels(len(x), width=0.8, height=1.1)
    for ax, image, given, true in zip(axes, x, y, truth, strict=True):
        ax.imshow(image.reshape(8, 8), cmap="Greys")
        wrong = given != true
        ax.set_title(
            f"{given}{' (wrong)' * int(wrong)}", fontsize=9, color=plots.RED if wrong else "k"
        )
        ax.axis("off")


def learning(curves: dict[float, Array], every: int, ceiling: float) -> None:
    """For each p, an array of (runs, checkpoints, 2): accuracy on training and held-out digits."""
    axes = plots.panels(2, height=3.3)
    for (p, runs), colour, dashes in zip(curves.items(), plots.COLOURS, plots.DASHES, strict=False):
        epochs = every * np.arange(1, runs.shape[1] + 1)
        for side, ax in enumerate(axes):
            lines = ax.plot(epochs, 100 * runs[..., side].T, color=colour, linestyle=dashes, lw=1.2)
            lines[0].set_label(f"dropout, p = {p:g}" if p else "no dropout")
    axes[0].axhline(100 * ceiling, color=plots.GREY, linestyle=":", label="labels that are right")
    titles = ["Training digits, against their given labels", "Held-out digits, against the truth"]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_ylim(50, 101)
        plots.label(ax, "epoch", "accuracy (%)", title, loc="lower right")


def ensemble(voted: Sequence[float], scaled: float) -> None:
    (ax,) = plots.panels(width=5.4, height=3)
    ax.plot(range(1, len(voted) + 1), 100 * np.array(voted), label="mean of sampled sub-networks")
    ax.axhline(100 * scaled, color=plots.ORANGE, linestyle="--", label="one pass with dropout_eval")
    plots.label(ax, "sub-networks", "held-out accuracy (%)", loc="lower right")


def phases(means: dict[str, Sequence[float]]) -> None:
    (ax,) = plots.panels(width=5.6, height=2.9)
    places, values = np.arange(len(means)), np.array(list(means.values()))
    for side, (name, hatch) in enumerate([("training", ""), ("evaluation", "//")]):
        bars = ax.bar(places + 0.36 * side - 0.18, values[:, side], 0.34, label=name, hatch=hatch)
        ax.bar_label(bars, fmt="%.2f", fontsize=9)
    ax.set_xticks(places, list(means))
    ax.set_ylim(0, 1.15)
    plots.label(ax, "", "mean output, for inputs of 1", loc="upper left", bbox_to_anchor=(1, 1))
