"""The figures of lesson 09."""

from collections.abc import Sequence

import numpy as np

from autograde.judge.authoring.probe import Array
from autograde.lab import plots

# Test accuracies from Greydanus and Kobak (2024).
REPORTED = {"logistic regression": 0.32, "MLP": 0.68, "convolutional network": 0.94}


def block() -> None:
    (ax,) = plots.panels(width=8.6, height=1.3)
    boxes = ["linear\nW, b", "batch norm\nγ, β", "ReLU", "dropout\nmask"]
    plots.flow(ax, boxes, ["x", "", "", "", "out"])


def stack() -> None:
    (ax,) = plots.panels(width=8.6, height=1.3)
    boxes = ["block 0", "block 1", "block 2", "linear\nW, b"]
    plots.flow(ax, boxes, ["x", "values[1]", "values[2]", "values[3]", "scores"])


def activity(out: Array, mask: Array) -> None:
    (ax,) = plots.panels(width=5.6, height=3.6)
    image = ax.imshow(out, cmap="Blues", vmin=0, vmax=3)
    rows, columns = np.nonzero(np.equal(mask, 0))
    ax.scatter(columns, rows, marker="x", color=plots.RED, s=26)
    ax.figure.colorbar(image, label="output")
    ax.set_xticks(range(0, np.shape(out)[1], 3))
    plots.label(ax, "unit", "sample", f"{np.greater(out, 0).mean():.0%} of the entries are active")


def gradient_check(derived: Sequence[Sequence[Array]], measured: Sequence[Sequence[Array]]) -> None:
    left, right = plots.panels(2)
    names, gaps = [], []
    for i, (ours, theirs) in enumerate(zip(derived, measured, strict=True)):
        a, b = (np.concatenate([np.ravel(array) for array in side]) for side in (ours, theirs))
        names.append(f"block {i}" if len(ours) == 4 else "last layer")
        gaps.append(np.abs(a - b).max())
        left.scatter(b, a, s=14, color=plots.COLOURS[i], marker=plots.MARKERS[i], label=names[-1])
    left.axline((0, 0), slope=1, color=plots.GREY, linewidth=0.7, linestyle="-", zorder=0)
    plots.label(left, "measured gradient", "derived gradient", "Every parameter")
    right.bar(names, gaps, color=plots.COLOURS[: len(names)], log=True)
    right.set_ylim(1e-12, 1)
    plots.label(right, "layer", "largest difference", "How far from the diagonal")


def variances(ratios: dict[float, list[float]]) -> None:
    (ax,) = plots.panels(width=5.6)
    names = ["block 0, which reads the input", "block 1, which reads a dropout"]
    for name, values, marker in zip(names, np.transpose([*ratios.values()]), "os", strict=True):
        ax.plot(list(ratios), values, marker=marker, label=name)
    ax.set_ylim(0, 1.1)
    ax.grid(axis="y", alpha=0.3)
    plots.label(
        ax, "probability of dropping, p", "variance met / variance stored", loc="lower left"
    )


def signals(x: Array, y: Array) -> None:
    axes = plots.panels(10, rows=2, width=1.8, height=1.6)
    for label, ax in enumerate(axes):
        ax.plot(x[y == label][:2].T, linewidth=1.2)
        ax.set(ylim=(-4, 4), xticks=[0, 39], yticks=[-3, 0, 3])
        plots.label(ax, "place" * (label >= 5), "value" * (label % 5 == 0), f"two of class {label}")


def ablation(on_training: dict[str, list[float]], on_validation: dict[str, list[float]]) -> None:
    results = {"On the training signals": on_training, "On the validation signals": on_validation}
    for ax, (title, found) in zip(plots.panels(2, width=4.6), results.items(), strict=True):
        for i, values in enumerate(found.values()):
            rows, percent = i + np.linspace(-0.15, 0.15, len(values)), 100 * np.array(values)
            ax.scatter(percent, rows, s=22, color=plots.BLUE, label=None if i else "one seed")
            ax.vlines(percent.mean(), i - 0.3, i + 0.3, plots.RED, label="" if i else "mean")
        ax.set_yticks(range(len(found)), list(found))
        ax.invert_yaxis()
        corner = "upper left" if found is on_training else "upper right"
        plots.label(ax, "accuracy, %", "", title, loc=corner)


def ranking(ablated: dict[str, float], yours: float) -> None:
    reported = {f"the paper's {name}": value for name, value in REPORTED.items()}
    groups = {
        "On the paper's terms: the signals as they are": reported
        | {
            "our plain network": ablated["plain"],
            "ours with batch norm and dropout": ablated["both"],
        },
        "On other terms: shifted signals allowed": {
            "our plain network, shifted signals": ablated["plain, shifted signals"],
            "your classifier": yours,
        },
    }
    axes = plots.panels(2, rows=2, width=7, height=2)
    for ax, (title, found) in zip(axes, groups.items(), strict=True):
        ranked = dict(sorted(found.items(), key=lambda item: item[1]))
        colours = ["#BBBBBB" if name in reported else plots.BLUE for name in ranked]
        bars = ax.barh(list(ranked), list(ranked.values()), color=colours)
        ax.bar_label(bars, [f"{value:.0%}" for value in ranked.values()], padding=3)
        ax.set_xlim(0, 1.05)
        plots.label(ax, "accuracy on the test signals" * (ax is axes[-1]), "", title)
    axes[0].get_gridspec().set_height_ratios([len(found) for found in groups.values()])  # type: ignore[union-attr]
