"""The figures of lesson 04."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

Network = Callable[[Array], Array]

SQUARE = (-0.5, 1.5)
TINTS = ["#DCEBF5", "#FCF0D6"]


def _plane(ax: Axes, names: str, title: str) -> None:
    ax.set(xlim=SQUARE, ylim=SQUARE, xticks=[0, 1], yticks=[0, 1], aspect="equal")
    where = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    plots.label(ax, f"${names}_1$", f"${names}_2$", title, **where)


def _field(f: Network, across: Sequence[float], up: Sequence[float]) -> tuple[Array, Array, Array]:
    first, second = np.meshgrid(*(np.linspace(low, high, 120) for low, high in (across, up)))
    values = f(np.column_stack([first.ravel(), second.ravel()]))
    return first, second, np.reshape(values, first.shape)


def _unit(ax: Axes, w: Array, b: float, dashes: str = "-", name: str = "") -> None:
    """The line on which a unit's score is 0, if there is one."""
    if np.any(w):
        length = np.hypot(*w)
        w, b = w / length, b / length
        ends = -b * w, -b * w + [-w[1], w[0]]
        ax.axline(*ends, color="black", linestyle=dashes, linewidth=1.2, label=name)


def _tinted(ax: Axes, f: Network) -> None:
    ax.contourf(*_field(f, SQUARE, SQUARE), [-1, 0.5, 2], colors=TINTS)


def truth_tables(corners: Array, truth: dict[str, list[int]]) -> None:
    axes = plots.panels(len(truth), width=2.2, height=2)
    for ax, (name, outputs) in zip(axes, truth.items(), strict=True):
        plots.classes(ax, corners, outputs, ["0", "1"] if ax is axes[-1] else ["", ""], size=70)
        _plane(ax, "x", name)


def two_layers() -> None:
    (ax,) = plots.panels(width=6, height=2.3)
    units = [["$x_1$", "$x_2$"], ["$a_1$", "$a_2$"], [r"$\hat y$"]]
    plots.network(ax, units, ["input", "hidden layer", "output layer"], gap=2.8)
    ax.text(1.4, 0.72, r"$W^{[1]}, \mathbf{b}^{[1]}$", ha="center")
    ax.text(4.2, 0.55, r"$W^{[2]}, \mathbf{b}^{[2]}$", ha="center")


def gate(unit: Network, w: Array, b: float, corners: Array) -> None:
    (ax,) = plots.panels(width=3.6, height=3.2)
    _tinted(ax, unit)
    _unit(ax, w, b)
    for corner, output in zip(corners, np.ravel(unit(corners)), strict=True):
        ring = {"boxstyle": "circle", "facecolor": "white"}
        ax.text(corner[0], corner[1], f"{output:g}", ha="center", va="center", bbox=ring)
    _plane(ax, "x", "The unit's output at each corner")


def latent(
    corners: Array, hidden: Array, outputs: Array, layers: Sequence[Sequence[Array]]
) -> None:
    left, right = plots.panels(2, width=4.5, height=3.3)
    (W1, b1), (W2, b2) = layers
    outputs = np.ravel(outputs)
    plots.classes(left, corners, outputs, ["output 0", "output 1"], size=70)
    for unit, dashes in enumerate(["--", ":"]):
        _unit(left, W1[unit], b1[unit], dashes, f"hidden unit {unit + 1}")
    _plane(left, "x", "Input space")
    plots.classes(right, hidden, outputs, ["", ""], size=70)
    _unit(right, W2[0], b2[0], "-", "output unit")
    for point in np.unique(hidden, axis=0):
        sources = corners[(hidden == point).all(axis=1)]
        text = "\n".join("from ({:g}, {:g})".format(*corner) for corner in sources)
        shift, side = (0.1, "bottom") if point[1] else (-0.1, "top")
        right.text(point[0], point[1] + shift, text, ha="center", va=side, fontsize=9)
    _plane(right, "a", "Latent space")


def depths() -> None:
    kinds = {
        "1 layer: lesson 01's neuron": [3, 1],
        "2 layers: shallow": [3, 4, 1],
        "3 layers: shallow": [3, 4, 4, 1],
        "6 layers: deep": [3, 4, 4, 4, 4, 3, 1],
    }
    axes = plots.panels(len(kinds), rows=2, width=3.8, height=1.7)
    for ax, (title, widths) in zip(axes, kinds.items(), strict=True):
        plots.network(ax, [[""] * width for width in widths], gap=1.9)
        ax.set_title(title, fontsize=10)


def hinges(x: Array, target: Array, parts: Array, outputs: dict[str, Array]) -> None:
    left, right = plots.panels(2, height=3)
    left.plot(x, parts, "-", color=plots.BLUE, linewidth=0.9)
    plots.label(left, "x", "weight times activation", "What each hidden unit adds")
    right.plot(x, target, "-", color="#CCCCCC", linewidth=5, label="sin x")
    for name, y in outputs.items():
        right.plot(x, y, label=name)
    right.set_ylim(-1.6, 1.6)
    plots.label(right, "x", "output", "The network", loc="lower left")


def folds(x: Array, outputs: dict[int, Array]) -> None:
    axes = plots.panels(len(outputs), width=2.3, height=2.3)
    for i, (ax, (depth, y)) in enumerate(zip(axes, outputs.items(), strict=True)):
        ax.plot(x, y, linewidth=1.1)
        plots.label(ax, "x", "" if i else "output", f"{depth} hidden layer{'s' * (depth > 1)}")


def matrices(named: dict[str, Array]) -> None:
    plots.matrices(named)


def regression(x: Array, y: Array, network: Network) -> None:
    (ax,) = plots.panels(width=5, height=3.1)
    grid = np.linspace(x.min(), x.max(), 200)[:, None]
    ax.scatter(x, y, s=10, color=plots.GREY, alpha=0.6)
    ax.plot(grid, network(grid), label="your mlp_forward")
    plots.label(ax, "petal length (cm)", "sepal width (cm)", "Regression")


def probabilities(x: Array, y: Array, network: Network) -> None:
    (ax,) = plots.panels(width=5.8, height=3.3)
    field = _field(network, (0.5, 7.5), (0, 2.8))
    shades = ax.contourf(*field, np.linspace(0, 1, 11), cmap="Greys", vmax=2)
    ax.figure.colorbar(shades, ax=ax, label="output: P(versicolor)")
    plots.classes(ax, x, y, ["other species", "versicolor"], size=14)
    title = "Binary classification"
    plots.label(ax, "petal length (cm)", "petal width (cm)", title, loc="upper left")
