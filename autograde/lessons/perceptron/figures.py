"""The figures of lesson 01."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

Box = tuple[float, float, float, float]  # left, right, bottom, top
Classifier = Callable[[Array, Array], Array]  # (points, (w1, w2, b)) -> classes

FLOWERS: Box = (0, 7.5, 0, 5.5)
SPECIES = ["setosa (−1)", "versicolor (+1)"]


def _regions(ax: Axes, classify: Classifier, weights: Array, box: Box, name: str = "") -> None:
    """Tint the plane by the class that each point is given, and draw the boundary."""
    first, second = np.meshgrid(np.linspace(*box[:2], 150), np.linspace(*box[2:], 100))
    points = np.column_stack([first.ravel(), second.ravel()])
    given = np.reshape(classify(points, weights), first.shape)
    ax.contourf(first, second, given, [-2, 0, 2], colors=["#DCEBF5", "#FCF0D6"])
    _line(ax, weights, box, "-", name)


def _line(ax: Axes, weights: Array, box: Box, dashes: str, name: str) -> None:
    """The boundary of (w1, w2, b), if it has one."""
    w, b = np.asarray(weights[:2], float), weights[2]
    if w.any():
        foot = -b * w / np.sum(w**2)
        ax.axline(foot, foot + [-w[1], w[0]], color="black", linestyle=dashes, lw=1.2, label=name)
    ax.set(xlim=box[:2], ylim=box[2:])


def _flowers(ax: Axes, x: Array, y: Array, title: str) -> None:
    plots.classes(ax, x, y, SPECIES, size=16)
    ax.set(xlim=FLOWERS[:2], ylim=FLOWERS[2:])
    where = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    plots.label(ax, "$x_1$: sepal length (cm)", "$x_2$: petal length (cm)", title, **where)


def flowers(x: Array, y: Array) -> None:
    (ax,) = plots.panels(width=6.2, height=3.4)
    _flowers(ax, x, y, "100 iris flowers")


def neuron_diagram() -> None:
    (ax,) = plots.panels(width=6.4, height=2.5)
    plots.network(ax, [["$x_1$", "$x_2$", "1"], ["Σ"]], ["inputs", "weighted sum"], gap=2.8)
    for text, height in [("$w_1$", 0.68), ("$w_2$", 0.1), ("$b$", -0.42)]:
        ax.text(1.2, height, text, ha="center")
    box = {"boxstyle": "round,pad=0.6", "facecolor": "#FBEBC8", "edgecolor": plots.ORANGE}
    ax.text(4.9, 0, "$g$", ha="center", va="center", bbox=box)
    ax.text(4.9, -1.6, "activation", ha="center", va="top", fontsize=9)
    for start, text in [(3.2, "score $z$"), (5.3, "output $g(z)$")]:
        ax.annotate("", (start + 1.35, 0), (start, 0), arrowprops={"arrowstyle": "->"})
        ax.text(start + 0.68, 0.2, text, ha="center", fontsize=9)
    ax.set_xlim(-0.8, 7)


def example(classify: Classifier, weights: Array, points: Array, scores: Array) -> None:
    (ax,) = plots.panels(width=5.6, height=3.4)
    box = (0, 75, -5, 40)
    _regions(ax, classify, weights, box)
    ax.scatter(points[:, 0], points[:, 1], color="black", s=18, zorder=3)
    for point, score, (shift, side) in zip(
        points, scores, [((-6, 5), "right"), ((8, -3), "left"), ((6, -9), "left")], strict=True
    ):
        text = f"{point.tolist()}: z = {round(score, 6) + 0:g}".replace("-", "−")
        ax.annotate(text, point, shift, textcoords="offset points", ha=side, fontsize=9)
    ax.text(4, 0, "class +1")
    ax.text(72, -2, "class −1", ha="right")
    plots.label(ax, "$x_1$", "$x_2$")


def by_hand(classify: Classifier, x: Array, y: Array, weights: Array) -> None:
    (ax,) = plots.panels(width=6.2, height=3.4)
    _regions(ax, classify, weights, FLOWERS, "boundary")
    wrong = np.not_equal(classify(x, weights), y)
    ax.scatter(
        x[wrong, 0], x[wrong, 1], s=70, facecolors="none", edgecolors="black", lw=0.6, label="wrong"
    )
    _flowers(ax, x, y, f"{wrong.sum()} of {len(y)} flowers on the wrong side")


def three_models(x: Array, curves: dict[str, tuple[str, Array, Array]], grid: Array) -> None:
    """For each model: the name of its target, the targets, and its outputs on the grid."""
    axes = plots.panels(len(curves), width=3, height=2.9)
    for ax, (name, (target, y, curve)) in zip(axes, curves.items(), strict=True):
        ax.scatter(x, y, s=10, color=plots.GREY, alpha=0.5)
        ax.plot(grid, curve)
        plots.label(ax, "petal length (cm)", target, name)


def update(classify: Classifier, x: Array, y: Array, before: Array, after: Array, row: int) -> None:
    (ax,) = plots.panels(width=6.6, height=3.4)
    _line(ax, before, FLOWERS, ":", "boundary before")
    _regions(ax, classify, after, FLOWERS, "boundary after")
    errors = np.not_equal(classify(x, after), y).sum()
    ax.scatter(
        x[row, 0],
        x[row, 1],
        s=150,
        facecolors="none",
        edgecolors="black",
        lw=2,
        zorder=4,
        label="the error",
    )
    w1, w2, b = np.round(after, 6) + 0
    title = f"w = [{w1:g}, {w2:g}], b = {b:g}: {errors} wrong".replace("-", "−")
    _flowers(ax, x, y, title)


def updates(
    classify: Classifier, x: Array, y: Array, path: Sequence[Array], errors: Sequence[int]
) -> None:
    """Every boundary in turn."""
    axes = plots.panels(len(path), rows=2, width=1.75, height=1.7)
    for n, (ax, weights, count) in enumerate(zip(axes, path, errors, strict=True), 1):
        plots.classes(ax, x, y, SPECIES, size=3)
        _regions(ax, classify, weights, FLOWERS)
        ax.set(xticks=[], yticks=[])
        ax.set_title(f"{n}: {count} wrong", fontsize=9)
    axes[0].figure.supxlabel("sepal length", fontsize=10)
    axes[0].figure.supylabel("petal length", fontsize=10)


def gates(
    classify: Classifier,
    corners: Array,
    labels: dict[str, Array],
    last: dict[str, Array],
    wrong: dict[str, list[int]],
) -> None:
    axes = plots.panels(2 * len(labels), rows=2, width=2.8, height=2.3)
    for i, name in enumerate(labels):
        top, bottom = axes[i], axes[i + len(labels)]
        plots.classes(top, corners, labels[name], ["−1", "+1"], size=60)
        _regions(top, classify, last[name], (-0.5, 1.5, -0.5, 1.5))
        top.set(xticks=[0, 1], yticks=[0, 1], xlabel="$x_1$", ylabel="$x_2$", title=name)
        bottom.plot(range(1, len(wrong[name]) + 1), wrong[name], marker="o", markersize=3)
        bottom.set(ylim=(-0.2, 4.2), xticks=range(0, len(wrong[name]) + 1, 5))
        plots.label(bottom, "epoch", "" if i else "corners wrong")
    axes[len(labels) - 1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
