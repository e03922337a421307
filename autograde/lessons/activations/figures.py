"""The figures of lesson 03."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def elementwise() -> None:
    (ax,) = plots.panels(width=6, height=2.8)
    layers = [["", ""], ["$x_1$", "$x_2$", "$x_3$"]]
    _, units = plots.network(ax, layers, ["inputs", "after a linear layer"], gap=2.6)
    box = {"boxstyle": "round,pad=0.4", "facecolor": "#FBEBC8", "edgecolor": plots.ORANGE}
    for i, (x, y) in enumerate(units, 1):
        ax.annotate("", (x + 2.3, y), (x + 0.4, y), arrowprops={"arrowstyle": "->"})
        ax.text(x + 1.3, y, "$f$", ha="center", va="center", bbox=box)
        ax.text(x + 2.4, y, f"$a_{i} = f(x_{i})$", va="center")
    ax.text(5.7, -1.6, "after the activation", ha="center", va="top", fontsize=9)
    ax.set_xlim(-0.8, 6.8)


def _curve_and_slope(name: str, slope: str) -> list[Axes]:
    axes = plots.panels(2, width=4, height=2.7)
    for ax, y, title in zip(axes, ["f(x)", "f ′(x)"], [name, slope], strict=True):
        for line in (ax.axhline, ax.axvline):
            line(0, color="#CCCCCC", linestyle="-", linewidth=0.8)
        plots.label(ax, "x", y, title)
    return axes


def activation(name: str, x: Array, y: Array, slope: Array, marks: Array, measured: Array) -> None:
    left, right = _curve_and_slope(name, "Its slope")
    left.plot(np.ravel(x), np.ravel(y))
    right.plot(np.ravel(x), np.ravel(slope), label="derived")
    right.scatter(marks, measured, facecolors="none", edgecolors=plots.RED, label="measured")
    right.legend(frameon=False, fontsize=9, loc="upper left")


def features(x: Array, y: Array, slopes: Array, alpha: Array) -> None:
    left, right = _curve_and_slope("PReLU, on three features", "Their slopes, measured")
    left.plot(x, y, label=[f"α = {a:g}".replace("-", "−") for a in alpha])
    right.plot(x, slopes)
    left.legend(frameon=False, fontsize=9)


def overflow(x: Array, rows: dict[str, Array]) -> None:
    """A table, in which whatever is not a finite number is marked."""
    (ax,) = plots.panels(width=8, height=2.1)
    values = np.array([np.ravel(row) for row in rows.values()])
    table = ax.table(
        [[f"{value + 0:.4g}".replace("-", "−") for value in row] for row in values],
        np.where(np.isfinite(values), "white", "#FBD9B5").tolist(),
        rowLabels=[f" {name} " for name in rows],
        colLabels=[f"x = {value:g}".replace("-", "−") for value in np.ravel(x)],
        cellLoc="center",
        loc="center",
    )
    table.auto_set_font_size(False)
    table.scale(1, 1.5)
    for cell in table.get_celld().values():
        cell.set_edgecolor("#CCCCCC")
    ax.axis("off")


def grid() -> Array:
    """Nine lines across a square and nine lines up it, each of 61 points."""
    across, up = np.meshgrid(np.linspace(-2, 2, 61), np.linspace(-2, 2, 9))
    return np.concatenate([np.dstack([across, up]), np.dstack([up, across])]).reshape(-1, 2)


def bent(name: str, first: Array, second: Array) -> None:
    stages = {"input": grid(), "after layer 1": first, f"after {name} and layer 2": second}
    axes = plots.panels(len(stages), width=2.9, height=3)
    for i, (ax, (title, points)) in enumerate(zip(axes, stages.items(), strict=True)):
        for n, line in enumerate(np.reshape(points, (18, -1, 2))):
            ax.plot(*line.T, "-", color=plots.COLOURS[n // 9], linewidth=1.2)
        ax.set_aspect("equal", adjustable="datalim")
        plots.label(ax, "first", "" if i else "second", title)


def saturation(spreads: Sequence[float], blocked: dict[str, list[float]]) -> None:
    (ax,) = plots.panels(width=6)
    for (name, shares), marker in zip(blocked.items(), plots.MARKERS, strict=False):
        ax.semilogx(spreads, 100 * np.array(shares), marker=marker, markersize=4, label=name)
    ax.set_xticks(spreads, [f"{spread:g}" for spread in spreads])
    ax.minorticks_off()
    ax.set_ylim(-3, 100)
    plots.label(
        ax,
        "standard deviation of the inputs",
        "inputs with a slope below 0.01 (%)",
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )


def revival(histories: dict[str, Array]) -> None:
    """Each history has a row for each step: the bias, and the mean squared error."""
    left, right = plots.panels(2, height=3)
    for name, history in histories.items():
        left.plot(history[:, 0])
        right.plot(history[:, 1], label=name)
    plots.label(left, "step", "bias", "The unit's bias")
    plots.label(right, "step", "mean squared error", "Its error", loc="upper right")


def learned_slopes(path: Sequence[Array], names: Sequence[str]) -> None:
    (ax,) = plots.panels(width=5.6, height=3)
    ax.plot(np.array(path), label=[f"target {name}" for name in names])
    ax.grid(alpha=0.3)
    ax.set_xticks(range(0, len(path), 5))
    plots.label(ax, "step", "α", loc="upper left", bbox_to_anchor=(1, 1))
