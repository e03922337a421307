"""The figures of lesson 02."""

from collections.abc import Sequence

import numpy as np

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def units() -> None:
    one, many = plots.panels(2, width=3.8, height=2.8)
    inputs = ["$x_1$", "$x_2$", "$x_3$"]
    plots.network(one, [inputs, ["$y$"]], ["N inputs", "one unit"], gap=3)
    for n, height in enumerate([0.7, 0.12, -0.38], 1):
        one.text(1.4, height, f"$w_{n}$", ha="center")
    plots.network(many, [inputs, ["$y_1$", "$y_2$"]], ["N inputs", "M units"], gap=3)
    many.text(1.5, 0.95, "$w_{11}$", ha="center")
    many.text(1.5, -1.1, "$w_{23}$", ha="center")


def letter() -> Array:
    """Points that spell an F, which shows every turn, stretch and mirroring."""
    stem = [(0, y) for y in np.linspace(0, 1.6, 17)]
    arms = [(x, y) for y, end in [(1.6, 1.05), (0.9, 0.75)] for x in np.arange(0.1, end, 0.1)]
    return np.array(stem + arms)


def moved(before: Array, after: Array) -> None:
    (ax,) = plots.panels(width=4.6, height=4)
    ax.scatter(before[:, 0], before[:, 1], s=14, color=plots.GREY, label="input x")
    first, second = np.transpose(after)
    ax.scatter(first, second, s=18, marker="s", color=plots.BLUE, label="output y")
    ax.set(xlim=(-3, 4), ylim=(-2.5, 3.5), aspect="equal")
    ax.grid(alpha=0.3)
    plots.label(ax, "first coordinate", "second coordinate", loc="lower left")


def timings(widths: Sequence[int], seconds: dict[str, list[float]]) -> None:
    (ax,) = plots.panels(width=5.2)
    for name, times in seconds.items():
        ax.loglog(widths, times, marker="o", label=name)
    ax.set_xticks(widths, [str(width) for width in widths])
    ax.minorticks_off()
    plots.label(ax, "B = N = M", "seconds for one call")


def matrices(named: dict[str, Array]) -> None:
    plots.matrices(named)


def collapsed(stages: list[Array], direct: Array) -> None:
    axes = plots.panels(len(stages), width=2.5, height=2.7)
    for i, (ax, points) in enumerate(zip(axes, stages, strict=True)):
        first, second = np.transpose(points)
        ax.scatter(first, second, s=8, color=plots.BLUE)
        ax.set_aspect("equal", adjustable="datalim")
        plots.label(ax, "first", "" if i else "second", f"after layer {i}" if i else "input")
    first, second = np.transpose(direct)
    axes[-1].scatter(first, second, s=60, facecolors="none", edgecolors=plots.ORANGE)


def descent(x: Array, y: Array, lines: list[Array], losses: list[float]) -> None:
    left, right = plots.panels(2)
    left.scatter(x, y, s=12, color=plots.GREY)
    for step in (0, 1, 3, len(lines) - 1):
        left.plot(x, lines[step], label=f"after {step} step{'' if step == 1 else 's'}")
    plots.label(left, "x", "y", "The line")
    right.plot(losses, marker="o")
    right.set_ylim(bottom=0)
    right.set_xticks(range(0, len(losses), 2))
    plots.label(right, "step", "loss", "Its mean squared error")


def gradient_error(steps: Array, errors: list[float]) -> None:
    (ax,) = plots.panels(width=5.6)
    ax.loglog(steps, errors, marker="o", label="measured")
    ax.loglog(steps[steps > 1e-6], steps[steps > 1e-6] ** 2 / 6, label="curvature: $h^2/6$")
    ax.loglog(steps[steps < 1e-3], 1e-16 / steps[steps < 1e-3], label="rounding: $10^{-16}/h$")
    plots.label(ax, "step h", "largest error in the gradient", loc="upper center")


def both_ways() -> None:
    (ax,) = plots.panels(width=7, height=1.4)
    plots.flow(
        ax, ["linear\nW, b", "the rest of\nthe network"], ["x", "y", "loss L"], ["dx", "grad"]
    )
