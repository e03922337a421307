"""The figures of lesson 07."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

Curves = dict[str, list[float]]


def columns() -> None:
    (ax,) = plots.panels(width=5.2, height=2.9)
    for row in [*range(4), 5, 6]:
        for column in range(6):
            face = "#9CCBE6" if column == 2 else "#F2F2F2"
            ax.add_patch(Rectangle((column, row), 1, 1, facecolor=face, edgecolor="white", lw=2))
    for row, text in [(0, "$x_{1j}$"), (1, "$x_{2j}$"), (2, "⋮"), (3, "$x_{Bj}$")]:
        ax.text(2.5, row + 0.5, text, ha="center", va="center")
    for row, name, symbol in [(5, "mean", "$m_j$"), (6, "var", "$v_j$")]:
        ax.text(2.5, row + 0.5, symbol, ha="center", va="center")
        ax.text(-0.2, row + 0.5, name, ha="right", va="center")
    ax.annotate("", (2.5, 5), (2.5, 4), arrowprops={"arrowstyle": "->"})
    ax.text(3, -0.3, "D features", ha="center")
    ax.text(-0.2, 2, "B samples", ha="right", va="center")
    ax.set(xlim=(-2, 6.2), ylim=(7.1, -1))
    ax.axis("off")


def histograms(before: Array, after: Array) -> None:
    axes = plots.panels(2, height=2.8)
    for ax, values, title in zip(axes, [before, after], ["Input", "Your batch norm"], strict=True):
        for j, column in enumerate(np.transpose(values)):
            heights, edges = np.histogram(column, np.linspace(-10, 10, 81), density=True)
            ax.plot(edges[1:] - 0.125, heights, label=f"feature {j + 1}")
        plots.label(ax, "value", "density", title, loc="upper left")


def depth(without: Curves, with_it: Curves) -> None:
    titles = ["Without batch norm", "With batch norm"]
    for ax, curves, title in zip(plots.panels(2), [without, with_it], titles, strict=True):
        for name, sizes in curves.items():
            ax.semilogy(range(1, len(sizes) + 1), sizes, linewidth=2, label=name)
        ax.set(ylim=(1e-35, 1e28), yticks=10.0 ** np.arange(-30, 21, 10))
        plots.label(ax, "layer", "size of its output", title, loc="lower left")


def running(seen: Sequence[Array], track: Sequence[Array], true_means: Array) -> None:
    truths = {"mean": true_means, "variance": np.full(len(true_means), 4)}
    for i, (ax, name) in enumerate(zip(plots.panels(2, height=3), truths, strict=True)):
        ax.plot(np.transpose(seen)[i], ".", color="#BBBBBB", markersize=3, label="each batch")
        ax.plot(np.transpose(track)[i], "-", color=plots.BLUE, label="running average")
        ax.plot(truths[name], "--", color=plots.RED, linewidth=1, label="true")
        ax.set_ylim(0, 9)
        plots.label(ax, "step", name, ncols=3, loc="upper center", columnspacing=0.8)


def company(training: dict[int, list[float]], evaluation: float) -> None:
    (ax,) = plots.panels(width=6)
    for i, outputs in enumerate(training.values()):
        across = i + np.linspace(-0.25, 0.25, len(outputs))
        ax.scatter(across, outputs, s=5, color=plots.BLUE, label=None if i else "training")
    ax.axhline(evaluation, color=plots.RED, linestyle="--", label="evaluation")
    ax.set_xticks(range(len(training)), [str(B) for B in training])
    plots.label(ax, "samples in the batch, B", "output for the input 7", loc="lower right")


def paths() -> None:
    (ax,) = plots.panels(width=7, height=2.4)
    places = {
        "$x_k$": (0, 0),
        "mean $m$": (2, 1),
        "variance $v$": (2, -1),
        "every $\\hat x_i$": (4, 0),
        "every $y_i$": (5.7, 0),
        "loss": (7.1, 0),
    }
    boxes = [
        ax.text(*at, text, ha="center", va="center", bbox=plots.BOX) for text, at in places.items()
    ]
    for start, end in [(0, 3), (0, 1), (1, 3), (0, 2), (2, 3), (3, 4), (4, 5)]:
        ends = {"patchA": boxes[start].get_bbox_patch(), "patchB": boxes[end].get_bbox_patch()}
        arrow = {"arrowstyle": "->", **ends}
        ax.annotate("", boxes[end].get_position(), boxes[start].get_position(), arrowprops=arrow)
    for text, at in [("1: to $\\hat x_k$ alone", (2, 0.12)), ("2", (0.8, 0.6)), ("3", (0.8, -0.8))]:
        ax.text(*at, text, ha="center", color=plots.RED)
    ax.set(xlim=(-0.5, 7.6), ylim=(-1.4, 1.4))
    ax.axis("off")


def gradients(named: dict[str, Array]) -> None:
    plots.matrices(named, width=2.6, height=2.6)


def backwards(sizes: Curves) -> None:
    (ax,) = plots.panels(width=5.6)
    for name, values in sizes.items():
        ax.semilogy(range(1, len(values) + 1), values, linewidth=2, label=name)
    plots.label(ax, "layer", "size of its dW", "Backwards, from layer 30")


def _accuracies(ax: Axes, right: Curves) -> None:
    for name, values in right.items():
        ax.plot(values, label=name)
    ax.set_ylim(0, 1.02)
    plots.label(ax, "epoch", "accuracy on held-out digits", loc="lower right")


def first_figure(right: Curves, percentiles: dict[str, list[Array]]) -> None:
    first, *others = plots.panels(3, width=3.3, height=3.1)
    _accuracies(first, right)
    for ax, (name, recorded) in zip(others, percentiles.items(), strict=True):
        table = np.array(recorded)  # (epochs, 3, units)
        change = np.abs(table[-1] - table[0]).sum(axis=0)
        typical = np.argsort(change)[len(change) // 2]
        for row, label in [(2, "85th"), (1, "50th"), (0, "15th")]:
            ax.plot(table[:, row, typical], label=label)
        ax.set_ylim(-4.5, 4.5)
        legend: Any = {"ncols": 3, "loc": "upper center", "columnspacing": 0.7, "handlelength": 1.6}
        plots.label(ax, "epoch", "a sigmoid's input", name.capitalize(), **legend)


def drift(percentiles: Sequence[Array]) -> Array:
    """For each epoch, how far a typical unit's three percentiles are from where they began."""
    table = np.array(percentiles)
    return np.median(np.abs(table - table[0]).mean(axis=1), axis=1)


def spread(percentiles: Sequence[Array]) -> Array:
    """For each epoch, the distance from a typical unit's 15th percentile to its 85th."""
    table = np.array(percentiles)
    return np.median(table[:, 2] - table[:, 0], axis=1)


def fair_start(right: Curves, percentiles: dict[str, list[Array]]) -> None:
    first, moved, apart = plots.panels(3, width=3.3, height=3.1)
    _accuracies(first, right)
    for (name, recorded), line in zip(percentiles.items(), first.lines, strict=True):
        if name.startswith("plain"):
            style: Any = {"color": line.get_color(), "linestyle": line.get_linestyle()}
            moved.plot(line.get_xdata(), drift(recorded), label=name, **style)
            apart.semilogy(line.get_xdata(), spread(recorded), label=name, **style)
    plots.label(moved, "epoch", "distance from the start", "Drift of a sigmoid's input")
    plots.label(apart, "epoch", "85th minus 15th percentile", "Its spread over the digits")


def small_batches(by_size: dict[str, dict[int, float]]) -> None:
    (ax,) = plots.panels(width=5.2)
    for (mode, found), marker in zip(by_size.items(), plots.MARKERS, strict=False):
        ax.semilogx(list(found), list(found.values()), marker=marker, label=mode)
        ax.set_xticks(list(found), [str(B) for B in found])
    ax.minorticks_off()
    ax.set_ylim(0, 1.02)
    plots.label(ax, "digits in each batch", "accuracy on held-out digits")
