"""The figures of lesson 04."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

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


def _point(values: Array) -> str:
    text = ", ".join(f"{value:g}" for value in values)
    return f"({text})" if len(values) > 1 else text


def _each(results: Array, corners: Array) -> str:
    pairs = zip(results, corners, strict=True)
    return ", ".join(f"{_point(result)} for {_point(corner)}" for result, corner in pairs)


def _tinted(ax: Axes, f: Network) -> None:
    ax.contourf(*_field(f, SQUARE, SQUARE), [-1, 0.5, 2], colors=TINTS)


def truth_tables(corners: Array, truth: dict[str, list[int]]) -> None:
    alt = (
        f"The four corners of a square, marked by their outputs under {', '.join(truth)}. "
        "Only for XOR do equal outputs lie on opposite corners, so that no line separates them."
    )
    axes = plots.panels(len(truth), rows=2, width=2.6, height=2.1, alt=alt)
    for ax, (name, outputs) in zip(axes, truth.items(), strict=True):
        plots.classes(ax, corners, outputs, ["0", "1"] if ax is axes[-1] else ["", ""], size=70)
        _plane(ax, "x", name)


def two_layers() -> None:
    alt = "Two inputs each feed two hidden units, and both hidden units feed one output unit."
    (ax,) = plots.panels(width=6, height=2.3, alt=alt)
    units = [["$x_1$", "$x_2$"], ["$a_1$", "$a_2$"], [r"$\hat y$"]]
    plots.network(ax, units, ["input", "hidden layer", "output layer"], gap=2.8)
    ax.text(1.4, 0.72, r"$W^{[1]}, \mathbf{b}^{[1]}$", ha="center")
    ax.text(4.2, 0.55, r"$W^{[2]}, \mathbf{b}^{[2]}$", ha="center")


def gate(unit: Network, w: Array, b: float, corners: Array) -> None:
    alt = (
        f"A neuron with the weights {_point(w)} and the bias {b:g}, over the unit square. "
        f"It gives {_each(np.ravel(unit(corners))[:, None], corners)}."
    )
    (ax,) = plots.panels(width=3.6, height=3.2, alt=alt)
    _tinted(ax, unit)
    _unit(ax, w, b)
    for corner, output in zip(corners, np.ravel(unit(corners)), strict=True):
        ring = {"boxstyle": "circle", "facecolor": "white"}
        ax.text(corner[0], corner[1], f"{output:g}", ha="center", va="center", bbox=ring)
    _plane(ax, "x", "The unit's output at each corner")


def latent(
    corners: Array, hidden: Array, outputs: Array, layers: Sequence[Sequence[Array]]
) -> None:
    alt = (
        "On the left, the four corners and the lines of the two hidden units. On the right, the "
        f"hidden layer's outputs: {_each(hidden, corners)}. There, one line separates the classes."
    )
    left, right = plots.panels(2, width=4.5, height=3.3, alt=alt)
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
    alt = (
        "Four networks with three inputs and one output. With 1, 2 or 3 layers of weights they "
        "are called shallow, and with 6 layers deep."
    )
    axes = plots.panels(len(kinds), rows=2, width=3.8, height=1.7, alt=alt)
    for ax, (title, widths) in zip(axes, kinds.items(), strict=True):
        plots.network(ax, [[""] * width for width in widths], gap=1.9)
        ax.set_title(title, fontsize=10)


def hinges(x: Array, target: Array, parts: Array, outputs: dict[str, Array]) -> None:
    gaps = " and ".join(f"{np.abs(y - target).max():.2g} {name}" for name, y in outputs.items())
    alt = (
        f"On the left, {np.shape(parts)[1]} hinges, each flat and then sloping. On the right, the "
        f"network's output over a sine curve. Its largest distance from the sine is {gaps}."
    )
    left, right = plots.panels(2, height=3, alt=alt)
    left.plot(x, parts, "-", color=plots.BLUE, linewidth=0.9)
    plots.label(left, "x", "weight times activation", "What each hidden unit adds")
    right.plot(x, target, "-", color="#CCCCCC", linewidth=5, label="sin x")
    for name, y in outputs.items():
        right.plot(x, y, label=name)
    right.set_ylim(-1.6, 1.6)
    plots.label(right, "x", "output", "The network", loc="lower left")


def folds(x: Array, outputs: dict[int, Array]) -> None:
    counts = ", ".join(f"{2**depth} for {depth}" for depth in outputs)
    alt = f"Zigzags between 0 and 1. Their straight pieces, by number of hidden layers: {counts}."
    axes = plots.panels(len(outputs), rows=2, width=3.2, height=1.9, alt=alt)
    for i, (ax, (depth, y)) in enumerate(zip(axes, outputs.items(), strict=True)):
        ax.plot(x, y, linewidth=1.1)
        plots.label(ax, "x", "" if i % 2 else "output", f"{depth} hidden layer{'s' * (depth > 1)}")


def matrices(named: dict[str, Array]) -> None:
    plots.matrices(named)


def regression(x: Array, y: Array, network: Network) -> None:
    grid = np.linspace(x.min(), x.max(), 200)[:, None]
    curve = np.ravel(network(grid))
    alt = (
        f"Sepal width against petal length for {len(x)} flowers, and the network's curve. It "
        f"starts at {curve[0]:.1f} cm, is lowest at {curve.min():.1f}, and ends at {curve[-1]:.1f}."
    )
    (ax,) = plots.panels(width=5, height=3.1, alt=alt)
    ax.scatter(x, y, s=10, color=plots.GREY, alpha=0.6)
    ax.plot(grid, curve, label="your mlp_forward")
    plots.label(ax, "petal length (cm)", "sepal width (cm)", "Regression")


def probabilities(x: Array, y: Array, network: Network) -> None:
    chances = np.ravel(network(x))
    alt = (
        "Flowers by petal length and width, shaded by the network's output. The versicolors lie "
        f"in a dark band between the other two species. Their mean output is "
        f"{chances[y].mean():.2f}, and that of the others is {chances[~y].mean():.2f}."
    )
    (ax,) = plots.panels(width=5.8, height=3.3, alt=alt)
    field = _field(network, (0.5, 7.5), (0, 2.8))
    shades = ax.contourf(*field, np.linspace(0, 1, 11), cmap="Greys", vmax=2)
    ax.figure.colorbar(shades, ax=ax, label="output: P(versicolor)")
    plots.classes(ax, x, y, ["other species", "versicolor"], size=14)
    title = "Binary classification"
    plots.label(ax, "petal length (cm)", "petal width (cm)", title, loc="upper left")


def reading(image: Array, flat: Array, activations: Array, chance: Array) -> None:
    """An image on its way through a network, from the top of the figure to the bottom."""
    units, output = np.ravel(activations), np.ravel(chance)[0]
    alt = (
        f"An image of 8 by 8 pixels is laid out as one row of {flat.size}. All of those feed each "
        f"of {len(units)} hidden units, whose activations are {_point(units.round(1) + 0)}. They "
        f"feed one output, the probability of an 8, which is {output:.2f}."
    )
    (ax,) = plots.panels(width=6.4, height=4.6, alt=alt)
    ink: Any = {"cmap": "gray_r", "vmin": 0, "vmax": 1, "zorder": 2}
    for pixels, (left, right, low, high) in [(image, (25, 39, 36, 50)), (flat, (0, 64, 26, 29))]:
        ax.imshow(pixels, extent=(left, right, low, high), **ink)
        ax.add_patch(Rectangle((left, low), right - left, high - low, fill=False, zorder=3))
    ax.vlines(range(8, 64, 8), 25.5, 30, color=plots.RED, linewidth=1, zorder=3)
    ax.annotate("", (32, 30.5), (32, 35.5), arrowprops={"arrowstyle": "->"})
    ax.text(40.5, 43, "the image, shape (8, 8)", va="center")
    ax.text(34, 32.5, "its rows end to end, shape (1, 64)", va="center")
    places = np.linspace(4, 60, len(units))
    wires = [[(pixel + 0.5, 26), (place, 14)] for pixel in range(flat.size) for place in places]
    ax.add_collection(LineCollection(wires, colors=plots.GREY, linewidths=0.15, zorder=1))
    for place, unit in zip(places, units, strict=True):
        ax.plot([place, 32], [14, 3], "-", color=plots.GREY, linewidth=0.7, zorder=1)
        text = f"{round(unit, 1) + 0:.1f}".replace("-", "−")
        ax.text(place, 14, text, ha="center", va="center", bbox=plots.BOX)
    ax.text(32, 3, f"{output:.2f}", ha="center", va="center", bbox=plots.BOX)
    ax.text(0, 7.5, f"activations,\nshape (1, {len(units)})", va="center")
    ax.text(37, 2, "probability of an 8, shape (1, 1)", va="center")
    ax.set(xlim=(-1, 65), ylim=(0, 51))
    ax.axis("off")


def scrambling(examples: dict[str, Array], right: dict[str, float]) -> None:
    shares = " and ".join(f"{share:.0%} with the pixels {name}" for name, share in right.items())
    alt = f"An 8, and the same pixels scrambled into a speckle. The networks get right {shares}."
    axes = plots.panels(len(examples), width=2.9, height=2.6, alt=alt)
    for ax, (name, image) in zip(axes, examples.items(), strict=True):
        ax.imshow(image, cmap="gray_r")
        ax.set_title(f"Pixels {name}:\n{right[name]:.0%} of unseen images right", fontsize=11)
        ax.axis("off")
