"""The figures of lesson 06."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

Model = Callable[[Array], Array]

TINTS = ["#DCEBF5", "#FCF0D6"]


def _written(values: Any) -> str:
    text = ", ".join(f"{round(value, 2) + 0:g}" for value in np.ravel(values)).replace("-", "−")
    return f"[{text}]" if np.size(values) > 1 else text


def _shares(right: Mapping[Any, float]) -> str:
    return "; ".join(f"{name}: {share:.0%}" for name, share in right.items())


def own_pass(values: Sequence[Any], gradients: Sequence[Any]) -> None:
    """What passes between the boxes of the paper network, in both directions."""
    names = ["z1", "a1", "y_hat"]
    forth = [f"{name}\n{_written(value)}" for name, value in zip(names, values, strict=True)]
    back = [f"d{name}\n{_written(value)}" for name, value in zip(names, gradients, strict=True)]
    alt = (
        f"Four boxes in a row: layer 1, ReLU, layer 2 and the loss. Forwards pass x, "
        f"{', '.join(forth)}. Backwards pass {', '.join(reversed(back))}."
    )
    (ax,) = plots.panels(width=6.8, height=1.8, alt=alt.replace("\n", " = "))
    plots.flow(ax, ["layer 1", "ReLU", "layer 2", "loss"], ["x", *forth, "L"], ["dx", *back])


def matrices(named: dict[str, Array]) -> None:
    plots.matrices(named)


def depth(sizes: Mapping[str, tuple[list[float], list[float]]]) -> None:
    ends = "; ".join(
        f"{name}: {signal[-1] / signal[0]:.0e} and {gradient[0] / gradient[-1]:.0e}"
        for name, (signal, gradient) in sizes.items()
    )
    alt = (
        "The size of the signal and of the gradient in each of 30 layers, on logarithmic axes. "
        f"From end to end, the signal and the gradient are multiplied by these factors. {ends}."
    )
    left, right = plots.panels(2, alt=alt)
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
    kinds = [", ".join(str(len(np.unique(batch))) for batch in cut) for cut in (given, drawn)]
    alt = (
        f"The species of every row of {len(drawn)} batches. In the given order, the batches hold "
        f"{kinds[0]} species. Your minibatches hold {kinds[1]}."
    )
    axes = plots.panels(2, width=4, height=2.6, alt=alt)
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
    alt = (
        f"{problem}: points of two classes, over the regions that each model gives to them. The "
        f"linear model's boundary is straight, and the network's bends. Right: {_shares(right)}."
    )
    axes = plots.panels(len(models), width=3.9, height=3.3, alt=alt)
    for ax, (kind, model) in zip(axes, models.items(), strict=True):
        scores = np.reshape(model(grid), first.shape)
        ax.contourf(first, second, scores > 0, [-1, 0.5, 2], colors=TINTS)
        if scores.min() < 0 < scores.max():
            ax.contour(first, second, scores, [0], colors="black", linewidths=1)
        plots.classes(ax, x, y, ["class 0", "class 1"] if ax is axes[-1] else ["", ""], size=12)
        ax.set_aspect("equal")
        title = f"{problem}, {kind}: {right[kind]:.0%} right"
        plots.label(ax, "$x_1$", "$x_2$", title, loc="upper left", bbox_to_anchor=(1, 1))


def untangling(x: Array, y: Array, latent: Array, layer: Sequence[Array], right: float) -> None:
    """The points as they are given, and as the output neuron `layer` sees them."""
    centres = " and ".join(_written(np.average(latent, 0, y == k)) for k in (0, 1))
    alt = (
        "On the left, two spirals. On the right, the same points placed by their two last hidden "
        f"activations, where the classes are centred at {centres}. The output neuron's straight "
        f"line has {right:.0%} of the points on the correct side."
    )
    given, learned = plots.panels(2, width=3.9, height=3.5, alt=alt)
    plots.classes(given, x, y, ["", ""], size=10)
    plots.label(given, "$x_1$", "$x_2$", "Input space")
    first, second = np.meshgrid(*[np.linspace(-1.1, 1.1, 20)] * 2)
    weights, bias = map(np.ravel, layer)
    scores = weights[0] * first + weights[1] * second + bias[0]
    learned.contourf(first, second, scores, [-1e9, 0, 1e9], colors=TINTS)
    if scores.min() < 0 < scores.max():
        learned.contour(first, second, scores, [0], colors="black", linewidths=1)
    plots.classes(learned, latent, y, ["class 0", "class 1"], size=10)
    title = f"Latent space: {right:.0%} right"
    plots.label(learned, "$a_1$", "$a_2$", title, loc="upper left", bbox_to_anchor=(1, 1))
    for ax in (given, learned):
        ax.set_aspect("equal")


def starts(losses: Mapping[int, Sequence[Sequence[float]]], solved: Mapping[int, int]) -> None:
    """For each width, the loss of every run."""
    titles = [f"{H} hidden units: {solved[H]} of {len(runs)} solved" for H, runs in losses.items()]
    alt = f"The loss of every run on XOR, step by step. {'. '.join(titles)}."
    axes = plots.panels(len(losses), width=3.9, height=2.8, alt=alt)
    for ax, title, runs in zip(axes, titles, losses.values(), strict=True):
        ax.plot(np.transpose(runs), "-", color=plots.BLUE, linewidth=0.8, alpha=0.7)
        ax.set_ylim(0, 0.9)
        plots.label(ax, "step", "loss", title)


def tumours(curves: dict[str, list[float]], right: dict[str, float], benign: float) -> None:
    alt = (
        f"The training loss of {len(curves)} runs, and their accuracies on the validation set. "
        f"{_shares(right)}; always saying benign: {benign:.0%}."
    )
    left, bars = plots.panels(2, rows=2, width=6.4, height=2.7, alt=alt)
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
    results = " ".join(f"The {kind}, by rate: {_shares(found)}." for kind, found in right.items())
    alt = f"The network's training loss at each learning rate, and validation accuracies. {results}"
    left, other = plots.panels(2, width=4.5, alt=alt)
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
    groups = [np.flatnonzero(read == labels)[:5], np.flatnonzero(read != labels)[:5]]
    errors = ", ".join(f"{labels[row]} as {read[row]}" for row in groups[1]) or "none"
    alt = f"Handwritten digits. The upper row was read rightly. The lower was misread: {errors}."
    (ax,) = plots.panels(width=5.4, height=2.9, alt=alt)
    for line, rows in enumerate(groups):
        for place, row in enumerate(rows):
            left, top = 11 * place, -14 * line
            ax.imshow(x[row].reshape(8, 8), cmap="gray_r", extent=(left, left + 8, top - 8, top))
            text = f"read as {read[row]}" + f"\nbut is {labels[row]}" * line
            ax.text(left + 4, top + 0.5, text, ha="center", color=plots.RED if line else "k")
    ax.set(xlim=(-1, 53), ylim=(-23, 3))
    ax.axis("off")


def overfitting(errors: dict[str, dict[str, dict[int, float]]]) -> None:
    """For each model and each part of the data, the error after so many epochs."""
    ends = "; ".join(
        f"the {kind}, {part}: {np.ravel(curve[max(curve)])[0]:.2f}"
        for kind, parts in errors.items()
        for part, curve in parts.items()
    )
    alt = f"Training and validation error against the number of epochs. They end at these. {ends}."
    axes = plots.panels(len(errors), alt=alt)
    for ax, (kind, parts) in zip(axes, errors.items(), strict=True):
        for (part, curve), marker in zip(parts.items(), plots.MARKERS, strict=False):
            ax.semilogx(list(curve), np.ravel(list(curve.values())), marker=marker, label=part)
        ax.axhline(1, color=plots.GREY, linestyle=":", label="always predicting the mean")
        ax.grid(axis="y", alpha=0.3)
        plots.label(ax, "epochs", "mean squared error", f"The {kind}", loc="lower left")
    top = max(ax.get_ylim()[1] for ax in axes)
    for ax in axes:
        ax.set_ylim(0, top)
