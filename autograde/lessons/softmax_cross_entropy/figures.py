"""The figures of lesson 05."""

from collections.abc import Sequence

import numpy as np
from matplotlib.patches import FancyBboxPatch

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def output_layer() -> None:
    (ax,) = plots.panels(width=6, height=3)
    layers = [[f"$a_{i}$" for i in range(1, 5)], ["$z_1$", "$z_2$", "$z_3$"]]
    _, scores = plots.network(ax, layers, ["last hidden layer", "K scores"], gap=2.4)
    box = FancyBboxPatch((3.5, -1.3), 0.7, 2.6, boxstyle="round,pad=0.1", zorder=2)
    box.set(facecolor="#FBEFD5", edgecolor=plots.ORANGE)
    ax.add_patch(box)
    ax.text(3.85, 0, "softmax", rotation=90, ha="center", va="center")
    for k, (x, y) in enumerate(scores, 1):
        ax.annotate("", (5, y), (x + 0.4, y), arrowprops={"arrowstyle": "->"}, zorder=1)
        ax.text(5.1, y, f"$s_{k}$ = P(class {k})", va="center")
    ax.set_xlim(-0.8, 7.4)


def temperature(temperatures: Sequence[float], table: Array, T: float, row: Array) -> None:
    left, right = plots.panels(2, width=4, height=3)
    names = [f"class {k + 1}" for k in range(table.shape[1])]
    left.bar(names, np.ravel(row), color=plots.COLOURS[: len(names)])
    left.set_ylim(0, 1.05)
    plots.label(left, "scores 2, 1, 0.5 and −1", "probability", f"T = {T:g}")
    for name, column in zip(names, table.T, strict=True):
        right.semilogx(temperatures, column, label=name)
    right.axvline(T, color=plots.GREY, linestyle="-", linewidth=0.8)
    plots.label(right, "temperature T", "probability", "At every temperature")


def jacobians(named: dict[str, Array]) -> None:
    axes = plots.panels(len(named), width=3.2, height=3)
    for ax, (title, values) in zip(axes, named.items(), strict=True):
        plots.matrix(ax, values, f"$\\partial s_j / \\partial z_k$, {title}", digits=3)
        ax.text(1.5, 3.9, "row j, column k", ha="center", fontsize=9)


def gate(scores: Array, values: Array) -> None:
    left, right = plots.panels(2, width=4, height=2.8)
    units = np.arange(scores.size)
    left.plot(units, np.ravel(scores), "o", color=plots.GREY)
    plots.label(left, "unit k", "score", "Input")
    right.bar(units, np.ravel(values), color=plots.BLUE)
    right.set_ylim(0, 1.05)
    plots.label(right, "unit k", "$c_k$", "Your cummax")


def learned_gate(gates: dict[int, Array], wanted: Array) -> None:
    (ax,) = plots.panels(width=5.4)
    ax.bar(np.arange(wanted.size), np.ravel(wanted), color="#E4E4E4", label="wanted")
    for step, values in gates.items():
        ax.plot(values, marker="o", markersize=4, label=f"after {step} steps")
    plots.label(ax, "unit k", "$c_k$")


def pieces(x: Array, lines: dict[str, Array], tops: dict[str, Array]) -> None:
    for ax, name in zip(plots.panels(len(lines), width=3, height=2.8), lines, strict=True):
        ax.plot(x, lines[name], "--", color=plots.GREY, linewidth=0.8)
        ax.plot(x, tops[name], "-", color=plots.BLUE, linewidth=2.5)
        ax.set_ylim(-1.5, 4)
        plots.label(ax, "input", "pieces, and their maximum", name)


def costs(ps: Array, curves: dict[str, list[float]]) -> None:
    (ax,) = plots.panels(width=5.2)
    for name, values in curves.items():
        ax.plot(ps, np.ravel(values), label=name)
    plots.label(ax, "probability given to the true class", "loss")


def fused(leads: Array, pushes: dict[str, list[float]]) -> None:
    (ax,) = plots.panels(width=5.6)
    for name, values in pushes.items():
        ax.plot(leads, values, linewidth=2, label=name)
    push = "push on the true score, $-\\partial L/\\partial z_c$"
    plots.label(ax, "lead of the wrong class's score", push)
