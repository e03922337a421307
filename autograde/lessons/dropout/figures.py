"""The figures of lesson 08."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.patches import Circle

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

# For each run and each checkpoint, the accuracy on the training and on the held-out digits.
Histories = Sequence[Sequence[tuple[float, float]]]


def place() -> None:
    alt = "A linear layer, an activation, dropout with its mask m, and the next layer, in a row."
    (ax,) = plots.panels(width=6.6, height=1.2, alt=f"{alt} Dropout turns x into x-tilde.")
    boxes = ["linear", "activation", "dropout\nmask $m$", "next\nlayer"]
    plots.flow(ax, boxes, ["", "", "$x$", r"$\tilde x$", ""])


def matrices(named: dict[str, Array]) -> None:
    plots.matrices(named)


def subnetworks(masks: Sequence[Array]) -> None:
    """One network for each sample. There is a mask for each hidden layer, with a row a sample."""
    counts = np.sum(masks, axis=2, dtype=int).T
    listed = "; ".join(f"sample {i} keeps {a} and {b}" for i, (a, b) in enumerate(counts, 1))
    alt = (
        "The same network once for each sample, with dropped units crossed out and their "
        f"connections gone. Of the {len(masks[0][0])} units in each of two hidden layers, {listed}."
    )
    axes = plots.panels(len(masks[0]), width=2.3, height=2, alt=alt)
    for i, ax in enumerate(axes):
        kept = [np.ones(3), *(np.asarray(mask)[i] for mask in masks), np.ones(2)]
        units = [
            [(2.2 * depth, (len(layer) - 1) / 2 - j, on) for j, on in enumerate(layer)]
            for depth, layer in enumerate(kept)
        ]
        for left, right in pairwise(units):
            for (x0, y0, on0), (x1, y1, on1) in product(left, right):
                if on0 and on1:
                    ax.plot([x0, x1], [y0, y1], "-", color=plots.GREY, linewidth=0.7, zorder=1)
        for x, y, on in (unit for layer in units for unit in layer):
            face, edge = (plots.SKY, plots.BLUE) if on else ("white", "#BBBBBB")
            ax.add_patch(Circle((x, y), 0.33, facecolor=face, edgecolor=edge, zorder=2))
            ax.text(x, y, "" if on else "×", ha="center", va="center", color=plots.GREY)
        ax.set_title(f"sample {i + 1}", fontsize=11)
        ax.set_aspect("equal")
        ax.axis("off")


def averages(running: Array, expected: Array, x: Array) -> None:
    """`running` has a row for each number of masks, and a column for each unit."""
    pairs = zip(running[-1], np.ravel(expected), strict=True)
    listed = ", ".join(f"{mean:.2f} beside {value:.2f}" for mean, value in pairs)
    alt = (
        "Each unit's mean output against the number of masks. The means wander at first, and then "
        f"settle beside the values of dropout_eval: {listed}."
    )
    (ax,) = plots.panels(width=6.4, alt=alt)
    counts = np.arange(1, len(running) + 1)
    for means, value in zip(running.T, np.ravel(x), strict=True):
        ax.semilogx(counts, means, label=f"x = {value:g}".replace("-", "−"))
    ends = np.full(np.size(x), len(running))
    ax.scatter(ends, expected, s=90, facecolors="none", edgecolors="black", label="dropout_eval")
    plots.label(
        ax, "number of masks", "mean output so far", loc="upper left", bbox_to_anchor=(1, 1)
    )


def digits(x: Array, y: Array, truth: Array) -> None:
    pairs = list(zip(y, truth, strict=True))
    listed = ", ".join(f"{true} labelled {given}" for given, true in pairs)
    (ax,) = plots.panels(width=5.4, height=1.4, alt=f"Handwritten digits: {listed}.")
    for i, (image, (given, true)) in enumerate(zip(x, pairs, strict=True)):
        ax.imshow(image.reshape(8, 8), cmap="Greys", extent=(i - 0.4, i + 0.4, 0, 0.8))
        text, colour = (f"{given}", "black") if given == true else (f"{given} (wrong)", plots.RED)
        ax.text(i, 0.9, text, ha="center", color=colour)
    ax.set(xlim=(-0.5, len(x) - 0.5), ylim=(0, 1.1))
    ax.axis("off")


def _named(p: float) -> str:
    return f"dropout, p = {p:g}" if p else "no dropout"


def held_out(curves: dict[float, Histories]) -> None:
    rows = {}
    for p, runs in curves.items():
        held = np.array(runs)[..., 1]
        rows[_named(p)] = [f"{held[:, -1].mean():.1%}", f"{held.max(axis=1).mean():.1%}"]
    plots.table("Held-out accuracy, mean of the runs", ["at the end", "at its best"], rows)


def learning(histories: dict[float, Histories], every: int, ceiling: float) -> None:
    curves = {p: np.array(runs) for p, runs in histories.items()}
    alt = f"Accuracy by epoch. A dotted line marks the {ceiling:.0%} of labels that are right."
    for p, runs in curves.items():
        training, held = runs.mean(axis=0).T
        alt += (
            f" With {_named(p)}, the training accuracy ends at {training[-1]:.0%}, and the "
            f"runs' mean held-out accuracy peaks at {held.max():.0%} and ends at {held[-1]:.0%}."
        )
    axes = plots.panels(2, width=3.5, height=3.3, alt=alt)
    for (p, runs), colour, dashes in zip(curves.items(), plots.COLOURS, plots.DASHES, strict=False):
        epochs = every * np.arange(1, runs.shape[1] + 1)
        for side, ax in enumerate(axes):
            lines = ax.plot(epochs, 100 * runs[..., side].T, color=colour, linestyle=dashes, lw=1.2)
            lines[0].set_label(_named(p))
    axes[0].axhline(100 * ceiling, color=plots.GREY, linestyle=":", label="labels that are right")
    titles = ["Training digits, given labels", "Held-out digits, true labels"]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_ylim(50, 101)
        plots.label(ax, "epoch", "accuracy (%)", title, loc="lower right")


def ensemble(voted: Sequence[float], scaled: float) -> None:
    alt = (
        f"Held-out accuracy goes from {voted[0]:.1%} for one sub-network to {voted[-1]:.1%} for "
        f"the mean of {len(voted)}. A level line marks one pass with dropout_eval, at {scaled:.1%}."
    )
    (ax,) = plots.panels(width=5.4, height=3, alt=alt)
    ax.plot(range(1, len(voted) + 1), 100 * np.array(voted), label="mean of sampled sub-networks")
    ax.axhline(100 * scaled, color=plots.ORANGE, linestyle="--", label="one pass with dropout_eval")
    plots.label(ax, "sub-networks", "held-out accuracy (%)", loc="lower right")


def phases(means: dict[str, Sequence[float]]) -> None:
    listed = "; ".join(f"{form}, {a:.2f} and {b:.2f}" for form, (a, b) in means.items())
    alt = f"Bars of the mean output for inputs of 1, in training and in evaluation: {listed}."
    (ax,) = plots.panels(width=5.6, height=2.9, alt=alt)
    places, values = np.arange(len(means)), np.array(list(means.values()))
    for side, (name, hatch) in enumerate([("training", ""), ("evaluation", "//")]):
        bars = ax.bar(places + 0.36 * side - 0.18, values[:, side], 0.34, label=name, hatch=hatch)
        ax.bar_label(bars, fmt="%.2f", fontsize=9)
    ax.set_xticks(places, list(means))
    ax.set_ylim(0, 1.15)
    plots.label(ax, "", "mean output, for inputs of 1", loc="upper left", bbox_to_anchor=(1, 1))
