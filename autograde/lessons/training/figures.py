"""The figures of lesson 06."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def chain() -> None:
    (ax,) = plots.panels(width=8.6, height=1.6)
    boxes = ["link 0\ndense: W1, b1", "link 1\nReLU", "link 2\ndense: W2, b2", "loss"]
    values = [f"values[{i}]" for i in range(4)]
    plots.flow(ax, boxes, [*values, "a number"], ["dx", "grad", "grad", "grad"])


def gradients(named: dict[str, Array]) -> None:
    plots.matrices({f"dW, {title}": values for title, values in named.items()}, height=2.4)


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


def losses(curves: dict[str, list[float]]) -> None:
    (ax,) = plots.panels(width=5.6)
    for name, values in curves.items():
        ax.semilogy(*_smoothed(values), label=f"{name} inputs")
    plots.label(ax, "step", "training loss, mean of 10 steps")


def learning_rates(curves: dict[float, list[float]], right: dict[float, float]) -> None:
    left, bars = plots.panels(2, width=4.8)
    for lr, values in curves.items():
        left.semilogy(*_smoothed(values), label=f"lr = {lr:g}")
    outside = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    plots.label(left, "step", "training loss, mean of 10 steps", "", **outside)
    drawn = bars.bar([f"{lr:g}" for lr in right], list(right.values()), color=plots.BLUE)
    bars.bar_label(drawn, [f"{value:.0%}" for value in right.values()])
    bars.set_ylim(0, 1.08)
    plots.label(bars, "learning rate", "accuracy on the validation set")


def digits(x: Array, labels: Array, read: Array) -> None:
    """Some digits that were read right, then some that were not."""
    rows = [*np.flatnonzero(read == labels)[:6], *np.flatnonzero(read != labels)[:4]]
    for ax, row in zip(plots.panels(len(rows), width=0.95, height=1.35), rows, strict=True):
        ax.imshow(x[row].reshape(8, 8), cmap="gray_r")
        truth = "" if read[row] == labels[row] else f"\nbut is {labels[row]}"
        ax.set_title(f"read as {read[row]}{truth}", fontsize=9, color=plots.RED if truth else "k")
        ax.axis("off")


def overfitting(errors: dict[str, dict[int, float]]) -> None:
    (ax,) = plots.panels(width=5.6)
    for name, curve in errors.items():
        ax.semilogx(list(curve), np.ravel(list(curve.values())), marker="o", label=name)
    ax.axhline(1, color=plots.GREY, linestyle=":", label="always predicting the mean")
    ax.set_ylim(bottom=0)
    plots.label(ax, "epochs", "mean squared error", loc="lower left")
