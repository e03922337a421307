"""The figures of lesson 05."""

import numpy as np
from matplotlib.patches import FancyBboxPatch

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def _listed(values: Array) -> str:
    return ", ".join(f"{value:.2f}" for value in np.ravel(values))


def output_layer() -> None:
    alt = (
        "Four hidden units each feed three scores. All three scores enter one softmax box, and "
        "three probabilities leave it, one for each class."
    )
    (ax,) = plots.panels(width=6, height=3, alt=alt)
    layers = [[f"$a_{i}$" for i in range(1, 5)], ["$z_1$", "$z_2$", "$z_3$"]]
    _, scores = plots.network(ax, layers, ["last hidden layer", "K scores"], gap=2.4)
    box = FancyBboxPatch((3.5, -1.3), 0.7, 2.6, boxstyle="round,pad=0.1", zorder=2)
    box.set(facecolor="#FBEFD5", edgecolor=plots.ORANGE)
    ax.add_patch(box)
    ax.text(3.85, 0, "softmax", rotation=90, ha="center", va="center")
    for k, (x, y) in enumerate(scores, 1):
        ax.annotate("", (5, y), (x + 0.4, y), arrowprops={"arrowstyle": "->"}, zorder=1)
        ax.text(5.1, y, rf"$\hat y_{k}$ = P(class {k})", va="center")
    ax.set_xlim(-0.8, 7.4)


def temperature(T: float, plain: Array, divided: Array) -> None:
    alt = (
        f"Bars of the four classes' probabilities. From the scores as they are: {_listed(plain)}. "
        f"From the scores divided by {T:g}: {_listed(divided)}."
    )
    (ax,) = plots.panels(width=5.4, height=2.8, alt=alt)
    places = np.arange(np.size(plain))
    sides = [(-0.2, plain, "scores as they are", ""), (0.2, divided, f"divided by {T:g}", "//")]
    for offset, values, name, hatch in sides:
        bars = ax.bar(places + offset, np.ravel(values), 0.38, label=name, hatch=hatch)
        ax.bar_label(bars, fmt="%.2f", fontsize=9)
    ax.set_xticks(places, [f"class {k + 1}" for k in places])
    ax.set_ylim(0, 1.1)
    plots.label(ax, "", "probability")


def jacobians(derived: Array, measured: Array) -> None:
    plots.matrices({"slopes, derived": derived, "slopes, measured": measured}, digits=3)


def costs(chances: Array, curves: dict[str, list[float]]) -> None:
    starts = " and ".join(f"{name} at {np.ravel(v)[0]:.1f}" for name, v in curves.items())
    alt = (
        f"Two losses against the probability given to the true class. At {chances[0]:g} they "
        f"start with {starts}. Both fall to 0 at a probability of 1."
    )
    (ax,) = plots.panels(width=5.2, alt=alt)
    for name, values in curves.items():
        ax.plot(chances, np.ravel(values), label=name)
    plots.label(ax, "probability given to the true class", "loss")


def there_and_back() -> None:
    alt = (
        "Forwards, softmax turns the scores z into the probabilities y-hat, and cross-entropy "
        "turns those into the loss L. Backwards, cross-entropy gives grad, which softmax turns "
        "into dz."
    )
    (ax,) = plots.panels(width=5.4, height=1.3, alt=alt)
    plots.flow(ax, ["softmax", "cross-\nentropy"], ["$z$", r"$\hat y$", "$L$"], ["dz", "grad"])


def fused(leads: Array, slopes: dict[str, list[float]]) -> None:
    alt = (
        "The slope of the loss for the true score, against the wrong class's lead. Both ways start "
        "at −0.5 and soon reach −1. In one step it stays there. Step by step it leaves −1 near a "
        "lead of 28, and is almost 0 from 33 on."
    )
    (ax,) = plots.panels(width=5.6, alt=alt)
    for name, values in slopes.items():
        ax.plot(leads, values, linewidth=2, label=name)
    slope = r"slope for the true score, $\partial L/\partial z_t$"
    plots.label(ax, "lead of the wrong class's score", slope)


def gate(scores: Array, values: Array) -> None:
    alt = (
        f"The scores of {scores.size} units peak at unit {scores.argmax()}. From unit 0 on, their "
        f"cummax is {_listed(values)}."
    )
    left, right = plots.panels(2, width=3.2, height=2.6, alt=alt)
    units = np.arange(scores.size)
    left.plot(units, np.ravel(scores), "o", color=plots.GREY)
    left.set_xticks(units[::2])
    plots.label(left, "unit", "score", "Input")
    right.bar(units, np.ravel(values), color=plots.BLUE)
    right.set(ylim=(0, 1.05), xticks=units[::2])
    plots.label(right, "unit", "output", "Your cummax")


def cummax_steps() -> None:
    alt = (
        "Forwards, softmax turns z into y-hat, and the running total turns that into a. Backwards, "
        "grad passes through the running total to give the gradient with respect to y-hat, and "
        "that passes through softmax to give dz."
    )
    (ax,) = plots.panels(width=5.4, height=1.3, alt=alt)
    back = ["dz", r"$\partial L/\partial \hat y$", "grad"]
    plots.flow(ax, ["softmax", "running\ntotal"], ["$z$", r"$\hat y$", "$a$"], back)


def learned_gate(gates: dict[int, Array], wanted: Array) -> None:
    last = max(gates)
    alt = (
        f"The wanted gate is 0 before unit {wanted.argmax()} and 1 from there on. The output "
        f"starts as a straight ramp. After {last} steps it is {_listed(gates[last])}."
    )
    (ax,) = plots.panels(width=5.4, alt=alt)
    ax.bar(np.arange(wanted.size), np.ravel(wanted), color="#E4E4E4", label="wanted")
    for step, values in gates.items():
        ax.plot(values, marker="o", markersize=4, label=f"after {step} steps")
    plots.label(ax, "unit", "output")


def pieces(x: Array, lines: dict[str, Array], tops: dict[str, Array]) -> None:
    shapes = "; ".join(f"{name}, from {np.shape(z)[1]} lines" for name, z in lines.items())
    alt = f"Dashed straight lines, and a solid curve that follows the highest of them: {shapes}."
    axes = plots.panels(len(lines), width=2.3, height=2.6, alt=alt)
    for ax, name in zip(axes, lines, strict=True):
        ax.plot(x, lines[name], "--", color=plots.GREY, linewidth=0.8)
        ax.plot(x, tops[name], "-", color=plots.BLUE, linewidth=2.5)
        ax.set_ylim(-1.5, 4)
        plots.label(ax, "input", "pieces, and their maximum" if ax is axes[0] else "", name)
