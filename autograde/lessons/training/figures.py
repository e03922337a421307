"""The figures of lesson 06."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

Model = Callable[[Array], Array]


def chain() -> None:
    (ax,) = plots.panels(width=8.6, height=1.6)
    boxes = ["link 0\ndense: W1, b1", "link 1\nReLU", "link 2\ndense: W2, b2", "loss"]
    values = [f"values[{i}]" for i in range(4)]
    plots.flow(ax, boxes, [*values, "a number"], ["dx", "grad", "grad", "grad"])


def first_gradients(starts: Mapping[str, Sequence[Sequence[Array]]]) -> None:
    """For each start, the gradients of a chain of three links."""
    axes = plots.panels(2 * len(starts), rows=2, width=2.2, height=1.6)
    for i, (name, (hidden, _, output)) in enumerate(starts.items()):
        plots.matrix(axes[i], hidden[0], f"{name}\n\nhidden layer's dW")
        plots.matrix(axes[len(starts) + i], output[0], "output layer's dW")
        axes[i].set_aspect("auto")


def depth(sizes: Mapping[str, tuple[list[float], list[float]]]) -> None:
    left, right = plots.panels(2)
    for name, (signal, gradient) in sizes.items():
        layers = range(1, len(signal) + 1)
        left.semilogy(layers, signal, linewidth=2, label=name)
        right.semilogy(layers, gradient, linewidth=2)
    for ax in (left, right):
        ax.set(ylim=(1e-35, 1e28), yticks=10.0 ** np.arange(-30, 21, 10))
    plots.label(left, "layer", "size of its output", "Forwards, from layer 1", loc="lower left")
    plots.label(right, "layer", "size of its bias's gradient", "Backwards, from layer 30")


def batches(labels: Array, drawn: Sequence[Array]) -> None:
    given = np.split(labels, np.cumsum([len(batch) for batch in drawn])[:-1])
    titles = ["In the given order", "Your minibatches"]
    axes = plots.panels(2, width=4, height=2.6)
    for ax, title, cut in zip(axes, titles, [given, drawn], strict=True):
        for number, batch in enumerate(cut, 1):
            for k in range(3):
                places = np.flatnonzero(np.ravel(batch) == k) + 1
                style: Any = {"color": plots.COLOURS[k], "marker": plots.MARKERS[k], "s": 22}
                ax.scatter(places, np.full(len(places), number), **style)
        ax.set(yticks=range(1, len(cut) + 1), ylim=(len(cut) + 0.5, 0.5))
        plots.label(ax, "row within the batch, marked by species", "batch", title)


def _smoothed(values: Sequence[float], window: int = 10) -> tuple[Array, Array]:
    """Means of runs of steps, since the loss of a single batch jumps about."""
    runs = np.reshape(values[: len(values) // window * window], (-1, window))
    return window * np.arange(1, len(runs) + 1), runs.mean(axis=1)


def regions(
    problem: str, x: Array, y: Array, models: Mapping[str, Model], right: Mapping[str, float]
) -> None:
    first, second = np.meshgrid(*[np.linspace(-2.3, 2.3, 150)] * 2)
    grid = np.column_stack([first.ravel(), second.ravel()])
    axes = plots.panels(len(models), width=3.9, height=3.3)
    for ax, (kind, model) in zip(axes, models.items(), strict=True):
        scores = np.reshape(model(grid), first.shape)
        ax.contourf(first, second, scores > 0, [-1, 0.5, 2], colors=["#DCEBF5", "#FCF0D6"])
        if scores.min() < 0 < scores.max():
            ax.contour(first, second, scores, [0], colors="black", linewidths=1)
        plots.classes(ax, x, y, ["class 0", "class 1"] if ax is axes[-1] else ["", ""], size=12)
        ax.set_aspect("equal")
        title = f"{problem}, {kind}: {right[kind]:.0%} right"
        plots.label(ax, "$x_1$", "$x_2$", title, loc="upper left", bbox_to_anchor=(1, 1))


def tumours(curves: dict[str, list[float]], right: dict[str, float], benign: float) -> None:
    left, bars = plots.panels(2, width=4.8, height=3.4)
    for name, values in curves.items():
        left.semilogy(*_smoothed(values), label=name)
    plots.label(left, "step", "training loss, mean of 10 steps")
    shares = {name.replace(", ", ",\n", 1): share for name, share in right.items()}
    shares['always "benign"'] = benign
    colours = [*plots.COLOURS[: len(right)], "#BBBBBB"]
    drawn = bars.barh(list(shares), list(shares.values()), color=colours)
    bars.bar_label(drawn, [f"{share:.0%}" for share in shares.values()], padding=3)
    bars.set_xlim(0, 1.15)
    bars.invert_yaxis()
    plots.label(bars, "accuracy on the validation set", "")


def learning_rates(curves: dict[float, list[float]], right: dict[str, dict[float, float]]) -> None:
    left, other = plots.panels(2, width=4.8)
    for lr, values in curves.items():
        left.semilogy(*_smoothed(values), label=f"lr = {lr:g}")
    outside = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    plots.label(left, "step", "training loss, mean of 10 steps", "The network", **outside)
    for (kind, found), marker, dashes in zip(right.items(), "sov", ["--", "-"], strict=False):
        style: Any = {"color": "black", "marker": marker, "linestyle": dashes, "fillstyle": "none"}
        other.semilogx(list(found), list(found.values()), label=kind, **style)
    other.set_xticks(list(curves), [f"{lr:g}" for lr in curves])
    other.minorticks_off()
    other.set_ylim(0, 1.03)
    plots.label(other, "learning rate", "accuracy on the validation set", "Both models")


def digits(x: Array, labels: Array, read: Array) -> None:
    """Some digits that were read right, then some that were not."""
    rows = [*np.flatnonzero(read == labels)[:6], *np.flatnonzero(read != labels)[:4]]
    for ax, row in zip(plots.panels(len(rows), width=0.95, height=1.35), rows, strict=True):
        ax.imshow(x[row].reshape(8, 8), cmap="gray_r")
        truth = "" if read[row] == labels[row] else f"\nbut is {labels[row]}"
        ax.set_title(f"read as {read[row]}{truth}", fontsize=9, color=plots.RED if truth else "k")
        ax.axis("off")


def overfitting(errors: dict[str, dict[str, dict[int, float]]]) -> None:
    """For each model and each part of the data, the error after so many epochs."""
    axes = plots.panels(len(errors))
    for ax, (kind, parts) in zip(axes, errors.items(), strict=True):
        for (part, curve), marker in zip(parts.items(), plots.MARKERS, strict=False):
            ax.semilogx(list(curve), np.ravel(list(curve.values())), marker=marker, label=part)
        ax.axhline(1, color=plots.GREY, linestyle=":", label="always predicting the mean")
        ax.grid(axis="y", alpha=0.3)
        plots.label(ax, "epochs", "mean squared error", f"The {kind}", loc="lower left")
    top = max(ax.get_ylim()[1] for ax in axes)
    for ax in axes:
        ax.set_ylim(0, top)
