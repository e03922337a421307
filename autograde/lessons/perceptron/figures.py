"""The figures of lesson 01."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

Box = tuple[float, float, float, float]  # left, right, bottom, top
Line = tuple[Array, float]  # (w, b)
Classifier = Callable[[Array, Array, float], Array]  # (points, w, b) -> classes

FLOWERS: Box = (0, 7.5, 0, 5.5)
SPECIES = ["setosa (−1)", "versicolor (+1)"]
TINTS = ["#DCEBF5", "#FCF0D6"]
RING: Any = {"facecolors": "none", "edgecolors": "black", "zorder": 4}


def _plane(box: Box) -> tuple[Array, Array, Array]:
    """A fine grid's two coordinates, and its points as rows."""
    first, second = np.meshgrid(np.linspace(*box[:2], 150), np.linspace(*box[2:], 100))
    return first, second, np.column_stack([first.ravel(), second.ravel()])


def _regions(ax: Axes, classify: Classifier, line: Line, box: Box, name: str = "") -> None:
    """Tint the plane by the class that each point is given, and draw the boundary."""
    first, second, points = _plane(box)
    given = np.reshape(classify(points, *line), first.shape)
    ax.contourf(first, second, given, [-2, 0, 2], colors=TINTS)
    _line(ax, line, box, "-", name)


def _line(ax: Axes, line: Line, box: Box, dashes: str, name: str) -> None:
    """The boundary, if there is one."""
    w, b = np.asarray(line[0], float), line[1]
    if w.any():
        foot = -b * w / np.sum(w**2)
        ax.axline(foot, foot + [-w[1], w[0]], color="black", linestyle=dashes, lw=1.2, label=name)
    ax.set(xlim=box[:2], ylim=box[2:])


def _named(line: Line) -> str:
    w1, w2, b = np.round(np.append(*line), 6) + 0
    return f"w = [{w1:g}, {w2:g}], b = {b:g}".replace("-", "−")


def _flowers(ax: Axes, x: Array, y: Array, title: str) -> None:
    plots.classes(ax, x, y, SPECIES, size=16)
    ax.set(xlim=FLOWERS[:2], ylim=FLOWERS[2:])
    where = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    plots.label(ax, "$x_1$: sepal length (cm)", "$x_2$: petal length (cm)", title, **where)


def learning(networks: dict[int, Any], steps: int, x: Array, y: Array) -> None:
    """What one of these scikit-learn networks answers, all over the plane."""
    wrong = networks[steps].predict(x) != y
    title = f"After {steps} step{'s' * (steps > 1)}: {wrong.sum()} of {len(y)} points wrong"
    alt = f"Two interlocking crescents, and the border between a network's two answers. {title}."
    (ax,) = plots.panels(width=6.2, height=3.6, alt=alt)
    first, second, points = _plane((-1.5, 2.5, -1, 1.5))
    belief = networks[steps].predict_proba(points)[:, 1].reshape(first.shape)
    ax.contourf(first, second, belief, [-1, 0.5, 2], colors=TINTS)
    ax.contour(first, second, belief, [0.5], colors="black", linewidths=1.2)
    plots.classes(ax, x, y, ["first kind", "second kind"], size=14)
    ax.scatter(x[wrong, 0], x[wrong, 1], s=70, lw=0.7, label="wrong", **RING)
    plots.label(ax, "$x_1$", "$x_2$", title, loc="upper left", bbox_to_anchor=(1, 1))


def flowers(x: Array, y: Array) -> None:
    alt = (
        "Petal length against sepal length. Every setosa has a petal under 2 cm, and every "
        "versicolor one of 3 cm or more, so an empty band lies between the two groups."
    )
    (ax,) = plots.panels(width=6.2, height=3.4, alt=alt)
    _flowers(ax, x, y, "100 iris flowers")


def neuron_diagram() -> None:
    alt = (
        "The inputs x1, x2 and a constant 1 are multiplied by w1, w2 and b, and summed to give "
        "the score z. The activation f turns z into the output a."
    )
    (ax,) = plots.panels(width=6.4, height=2.5, alt=alt)
    plots.network(ax, [["$x_1$", "$x_2$", "1"], ["Σ"]], ["inputs", "weighted sum"], gap=2.8)
    for text, height in [("$w_1$", 0.68), ("$w_2$", 0.1), ("$b$", -0.42)]:
        ax.text(1.2, height, text, ha="center")
    box = {"boxstyle": "round,pad=0.6", "facecolor": "#FBEBC8", "edgecolor": plots.ORANGE}
    ax.text(4.9, 0, "$f$", ha="center", va="center", bbox=box)
    ax.text(4.9, -1.6, "activation", ha="center", va="top", fontsize=9)
    for start, text in [(3.2, "score $z$"), (5.3, "output $a$")]:
        ax.annotate("", (start + 1.35, 0), (start, 0), arrowprops={"arrowstyle": "->"})
        ax.text(start + 0.68, 0.2, text, ha="center", fontsize=9)
    ax.set_xlim(-0.8, 7)


def example(classify: Classifier, line: Line, points: Array, scores: Array) -> None:
    texts = [
        f"{point.tolist()}: z = {round(score, 6) + 0:g}".replace("-", "−")
        for point, score in zip(points, scores, strict=True)
    ]
    alt = (
        f"The boundary of {_named(line)}, with class +1 above it and −1 below. "
        f"Three points are marked: {'; '.join(texts)}."
    )
    (ax,) = plots.panels(width=5.6, height=3.4, alt=alt)
    _regions(ax, classify, line, (0, 75, -5, 40))
    ax.scatter(points[:, 0], points[:, 1], color="black", s=18, zorder=3)
    places = [((-6, 5), "right"), ((8, -3), "left"), ((6, -9), "left")]
    for point, text, (shift, side) in zip(points, texts, places, strict=True):
        ax.annotate(text, point, shift, textcoords="offset points", ha=side, fontsize=9)
    ax.text(4, 0, "class +1")
    ax.text(72, -2, "class −1", ha="right")
    plots.label(ax, "$x_1$", "$x_2$")


def by_hand(classify: Classifier, x: Array, y: Array, line: Line) -> None:
    wrong = np.not_equal(classify(x, *line), y)
    alt = (
        f"The flowers, classified by {_named(line)}. {wrong[y < 0].sum()} setosa and "
        f"{wrong[y > 0].sum()} versicolor are on the wrong side."
    )
    (ax,) = plots.panels(width=6.2, height=3.4, alt=alt)
    _regions(ax, classify, line, FLOWERS, "boundary")
    ax.scatter(x[wrong, 0], x[wrong, 1], s=70, lw=0.6, label="wrong", **RING)
    _flowers(ax, x, y, f"{wrong.sum()} of {len(y)} flowers on the wrong side")


def three_models(x: Array, targets: Sequence[Array], grid: Array, curves: Sequence[Array]) -> None:
    alt = (
        "Three outputs against petal length. Linear regression is a rising straight line. Logistic "
        "regression is an S from 0 to 1. The perceptron jumps from +1 to −1 between setosa and "
        "the other species."
    )
    names = {
        "Linear regression": "petal width (cm)",
        "Logistic regression": "probability of virginica",
        "Perceptron": "setosa (+1) or not (−1)",
    }
    axes = plots.panels(3, width=2.8, height=2.8, alt=alt)
    for ax, name, y, curve in zip(axes, names, targets, curves, strict=True):
        ax.scatter(x, y, s=10, color=plots.GREY, alpha=0.5)
        ax.plot(grid, curve)
        plots.label(ax, "petal length (cm)", names[name], name)


def errors(counts: Sequence[int]) -> None:
    alt = f"Wrong flowers at the start and after each update: {', '.join(map(str, counts))}."
    (ax,) = plots.panels(width=5.6, height=2.8, alt=alt)
    ax.bar_label(ax.bar(range(len(counts)), counts), fontsize=9)
    ax.set_xticks(range(len(counts)))
    plots.label(ax, "updates so far", "flowers on the wrong side")


def update(classify: Classifier, x: Array, y: Array, before: Line, after: Line, row: int) -> None:
    was, now = (np.not_equal(classify(x, *line), y).sum() for line in (before, after))
    alt = (
        f"An error on the {SPECIES[int(y[row] > 0)]} at {x[row].tolist()} moves the perceptron "
        f"from {_named(before)}, with {was} flowers wrong, to {_named(after)}, with {now} wrong."
    )
    (ax,) = plots.panels(width=6.6, height=3.4, alt=alt)
    _line(ax, before, FLOWERS, ":", "boundary before")
    _regions(ax, classify, after, FLOWERS, "boundary after")
    ax.scatter(x[row, 0], x[row, 1], s=150, lw=2, label="the error", **RING)
    _flowers(ax, x, y, f"{_named(after)}: {now} wrong")


def gates(corners: Array, labels: dict[str, Array]) -> None:
    alt = (
        "The four corners of a square, three times. AND is true at (1, 1) alone, and OR everywhere "
        "but at (0, 0). XOR is true at (0, 1) and (1, 0), so each of its classes is a diagonal."
    )
    axes = plots.panels(len(labels), width=2.5, height=2.3, alt=alt)
    for ax, name in zip(axes, labels, strict=True):
        plots.classes(ax, corners, labels[name], ["false (−1)", "true (+1)"], size=60)
        ax.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5), xticks=[0, 1], yticks=[0, 1])
        ax.set(xlabel="$x_1$", ylabel="$x_2$", title=name)
    axes[-1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def gate_errors(wrong: dict[str, list[int]]) -> None:
    told = "; ".join(f"{name} from {n[0]} to {n[-1]}" for name, n in wrong.items())
    alt = f"The number of wrong corners after each epoch. From the first to the last: {told}."
    axes = plots.panels(len(wrong), width=2.5, height=2.3, alt=alt)
    for ax, (name, counts) in zip(axes, wrong.items(), strict=True):
        ax.plot(range(1, len(counts) + 1), counts, marker="o", markersize=3)
        ax.set(ylim=(-0.2, 4.2), xticks=range(0, len(counts) + 1, 5), yticks=range(5))
        plots.label(ax, "epoch", "corners wrong", name)
