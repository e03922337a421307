"""The figures of lesson 03."""

from collections.abc import Sequence

import numpy as np

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def elementwise() -> None:
    alt = (
        "Two inputs feed a linear layer with three outputs, z1 to z3. Each output goes through "
        "its own copy of f, and becomes a1, a2 or a3. No arrow crosses from one to another."
    )
    (ax,) = plots.panels(width=6, height=2.8, alt=alt)
    layers = [["$x_1$", "$x_2$"], ["$z_1$", "$z_2$", "$z_3$"]]
    _, units = plots.network(ax, layers, ["inputs", "after a linear layer"], gap=2.6)
    box = {"boxstyle": "round,pad=0.4", "facecolor": "#FBEBC8", "edgecolor": plots.ORANGE}
    for i, (x, y) in enumerate(units, 1):
        ax.annotate("", (x + 2.3, y), (x + 0.4, y), arrowprops={"arrowstyle": "->"})
        ax.text(x + 1.3, y, "$f$", ha="center", va="center", bbox=box)
        ax.text(x + 2.4, y, f"$a_{i} = f(z_{i})$", va="center")
    ax.text(5.7, -1.6, "after the activation", ha="center", va="top", fontsize=9)
    ax.set_xlim(-0.8, 6.8)


def activation(name: str, x: Array, a: Array, slope: Array, marks: Array, measured: Array) -> None:
    x, a, slope = np.ravel(x), np.ravel(a), np.ravel(slope)
    alt = (
        f"{name} and its slope, for x from {x[0]:g} to {x[-1]:g}. The function goes from "
        f"{a[0]:.2f} to {a[-1]:.2f}. Its slope starts at {slope[0]:.2f}, ends at {slope[-1]:.2f}, "
        f"and stays between {slope.min():.2f} and {slope.max():.2f}. Rings mark measured slopes."
    )
    left, right = plots.panels(2, width=4, height=2.7, alt=alt)
    for ax in (left, right):
        for line in (ax.axhline, ax.axvline):
            line(0, color="#CCCCCC", linestyle="-", linewidth=0.8)
    left.plot(x, a)
    right.plot(x, slope, label="derived")
    right.scatter(marks, measured, facecolors="none", edgecolors=plots.RED, label="measured")
    plots.label(left, "x", "f(x)", name)
    plots.label(right, "x", "f ′(x)", "Its slope", loc="upper left")


def curves(x: Array, named: dict[str, Array]) -> None:
    x, named = np.ravel(x), {name: np.ravel(a) for name, a in named.items()}
    ends = "; ".join(f"{name}, from {a[0]:.2f} to {a[-1]:.2f}" for name, a in named.items())
    alt = f"Activations on one pair of axes, for x from {x[0]:g} to {x[-1]:g}: {ends}."
    (ax,) = plots.panels(width=5.6, height=3.4, alt=alt)
    for name, a in named.items():
        ax.plot(x, a, label=name)
    ax.grid(alpha=0.3)
    plots.label(ax, "x", "f(x)", loc="upper left")


def features(x: Array, a: Array, alpha: Array) -> None:
    ends = ", ".join(f"{end:g} for α = {slope:g}" for slope, end in zip(alpha, a[0], strict=True))
    alt = (
        "PReLU on three features. For positive x the three lines coincide. For negative x they "
        f"fan out, and at x = {x[0, 0]:g} they reach {ends}."
    )
    (ax,) = plots.panels(width=5, height=3, alt=alt)
    ax.plot(x, a, label=[f"α = {slope:g}".replace("-", "−") for slope in alpha])
    ax.grid(alpha=0.3)
    plots.label(ax, "x", "f(x)", "PReLU, on three features")


def table(caption: str, x: Array, rows: dict[str, Array]) -> None:
    columns = [f"x = {value:g}".replace("-", "−") for value in x]
    plots.table(caption, columns, {name: list(row) for name, row in rows.items()}, digits=4)


def grid() -> Array:
    """Nine lines across a square and nine lines up it, each of 61 points."""
    across, up = np.meshgrid(np.linspace(-2, 2, 61), np.linspace(-2, 2, 9))
    return np.concatenate([np.dstack([across, up]), np.dstack([up, across])]).reshape(-1, 2)


def bent(name: str, first: Array, second: Array) -> None:
    lines = np.reshape(second, (18, -1, 2))
    centred = lines - lines.mean(axis=1, keepdims=True)
    along, across = np.linalg.svd(centred, compute_uv=False).T
    bend = np.max(across / np.maximum(along, 1e-12))
    shape = "straight" if bend < 1e-9 else "almost straight" if bend < 0.01 else "bent"
    step = "layer 2" if name == "none" else f"{name} and layer 2"
    alt = (
        "A square grid of straight lines. After layer 1 it is slanted, and its lines are still "
        f"straight. After {step}, its lines are {shape}."
    )
    stages = {"input": grid(), "after layer 1": first, f"after {step}": second}
    axes = plots.panels(len(stages), width=2.9, height=3, alt=alt)
    for i, (ax, (title, points)) in enumerate(zip(axes, stages.items(), strict=True)):
        for n, line in enumerate(np.reshape(points, (18, -1, 2))):
            ax.plot(*line.T, "-", color=plots.COLOURS[n // 9], linewidth=1.2)
        ax.set_aspect("equal", adjustable="datalim")
        plots.label(ax, "first", "" if i else "second", title)


def saturation(spreads: Sequence[float], blocked: dict[str, list[float]]) -> None:
    ends = "; ".join(f"{name}, {s[0]:.0%} to {s[-1]:.0%}" for name, s in blocked.items())
    alt = (
        "The share of inputs with a slope below 0.01, as their spread grows from "
        f"{spreads[0]:g} to {spreads[-1]:g}: {ends}."
    )
    (ax,) = plots.panels(width=6, alt=alt)
    for (name, shares), marker in zip(blocked.items(), plots.MARKERS, strict=False):
        ax.semilogx(spreads, 100 * np.array(shares), marker=marker, markersize=4, label=name)
    ax.set_xticks(spreads, [f"{spread:g}" for spread in spreads])
    ax.minorticks_off()
    ax.set_ylim(-3, 100)
    plots.label(
        ax,
        "spread of the inputs (standard deviation)",
        "inputs with a slope below 0.01 (%)",
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )


def training(histories: dict[str, Array]) -> None:
    """Each history has a row for each step: the bias, and the mean squared error."""
    alt = " ".join(
        f"With {name}, over {len(history)} steps, the bias goes from {history[0, 0]:.2g} to "
        f"{history[-1, 0]:.2g} and the loss from {history[0, 1]:.2f} to {history[-1, 1]:.2f}."
        for name, history in histories.items()
    )
    left, right = plots.panels(2, height=3, alt=alt)
    for name, history in histories.items():
        left.plot(history[:, 0])
        right.plot(history[:, 1], label=name)
    plots.label(left, "step", "bias", "The unit's bias")
    left.set_ylim(-2.3, 1.3)
    right.set_ylim(-0.1, 1.3 * max(history[:, 1].max() for history in histories.values()))
    plots.label(right, "step", "mean squared error", "Its loss", loc="upper right")


def learned_slopes(path: Sequence[Array], names: Sequence[str]) -> None:
    ends = zip(names, np.round(path[-1], 2) + 0, strict=True)
    alt = f"Three slopes start at {path[0][0]:g}. After {len(path) - 1} steps they are "
    alt += ", ".join(f"{slope:g} for the target {name}" for name, slope in ends) + "."
    (ax,) = plots.panels(width=5.6, height=3, alt=alt)
    ax.plot(np.array(path), label=[f"target {name}" for name in names])
    ax.grid(alpha=0.3)
    ax.set_xticks(range(0, len(path), 5))
    plots.label(ax, "step", "α", loc="upper left", bbox_to_anchor=(1, 1))
