"""The figures of lesson 02."""

from collections.abc import Sequence

import numpy as np
from matplotlib.patches import Rectangle

from autograde.judge.authoring.probe import Array
from autograde.lab import plots


def units() -> None:
    alt = (
        "Two diagrams. On the left, three inputs are joined to one unit z, each by a weight. On "
        "the right, the same inputs are each joined to two units, which makes six weights."
    )
    one, many = plots.panels(2, width=3.8, height=2.8, alt=alt)
    inputs = ["$x_1$", "$x_2$", "$x_3$"]
    plots.network(one, [inputs, ["$z$"]], ["N inputs", "one unit"], gap=3)
    for n, height in enumerate([0.7, 0.12, -0.38], 1):
        one.text(1.4, height, f"$w_{n}$", ha="center")
    plots.network(many, [inputs, ["$z_1$", "$z_2$"]], ["N inputs", "M units"], gap=3)
    many.text(1.5, 0.95, "$w_{11}$", ha="center")
    many.text(1.5, -1.1, "$w_{23}$", ha="center")


def letter() -> Array:
    """Points that spell an F, which shows every turn, stretch and mirroring."""
    stem = [(0, y) for y in np.linspace(0, 1.6, 17)]
    arms = [(x, y) for y, end in [(1.6, 1.05), (0.9, 0.75)] for x in np.arange(0.1, end, 0.1)]
    return np.array(stem + arms)


def moved(before: Array, after: Array) -> None:
    foot, top, tip = ("({:.2g}, {:.2g})".format(*after[index]) for index in (0, 16, 26))
    alt = (
        "An upright letter F, and the same points after the layer. The stem went from (0, 0) to "
        f"(0, 1.6) and now goes from {foot} to {top}. The top arm ended at (1, 1.6) and now ends "
        f"at {tip}. No stroke is bent."
    )
    (ax,) = plots.panels(width=4.6, height=4, alt=alt)
    ax.scatter(before[:, 0], before[:, 1], s=14, color=plots.GREY, label="input x")
    first, second = np.transpose(after)
    ax.scatter(first, second, s=18, marker="s", color=plots.BLUE, label="output z")
    ax.set(xlim=(-3, 4), ylim=(-2.5, 3.5), aspect="equal")
    ax.grid(alpha=0.3)
    plots.label(ax, "first coordinate", "second coordinate", loc="lower left")


def timings(widths: Sequence[int], seconds: dict[str, list[float]]) -> None:
    last = " and ".join(f"{times[-1]:.1g} seconds for {name}" for name, times in seconds.items())
    alt = f"The time of one call against the layer's width. At a width of {widths[-1]}: {last}."
    (ax,) = plots.panels(width=5.2, alt=alt)
    for name, times in seconds.items():
        ax.loglog(widths, times, marker="o", label=name)
    ax.set_xticks(widths, [str(width) for width in widths])
    ax.minorticks_off()
    plots.label(ax, "width: B = N = M", "seconds for one call")


def matrices(named: dict[str, Array]) -> None:
    plots.matrices(named)


def collapsed(stages: list[Array], direct: Array) -> None:
    gap = np.abs(np.subtract(direct, stages[-1])).max()
    alt = (
        "A letter F made of dots, at the input and after each layer. Its strokes stay straight. "
        "The last panel adds rings for the collapsed layer's outputs, which differ from the dots "
        f"by at most {gap:.0e}."
    )
    axes = plots.panels(len(stages), rows=2, width=3, height=2.5, alt=alt)
    for i, (ax, points) in enumerate(zip(axes, stages, strict=True)):
        first, second = np.transpose(points)
        ax.scatter(first, second, s=8, color=plots.BLUE)
        ax.set_aspect("equal", adjustable="datalim")
        plots.label(ax, "first coordinate", "second", f"after layer {i}" if i else "input")
    first, second = np.transpose(direct)
    axes[-1].scatter(first, second, s=60, facecolors="none", edgecolors=plots.ORANGE)


def gradient_error(steps: Array, errors: list[float]) -> None:
    alt = (
        "The error of a measured gradient against the step h, on logarithmic axes. It is "
        f"{errors[-1]:.0e} at h = {steps[-1]:g}, is lowest at h = {steps[np.argmin(errors)]:.0e}, "
        f"where it is {min(errors):.0e}, and is {errors[0]:.0e} at h = {steps[0]:.0e}."
    )
    (ax,) = plots.panels(width=5.6, alt=alt)
    ax.loglog(steps, errors, marker="o", label="measured")
    ax.loglog(steps[steps > 1e-6], steps[steps > 1e-6] ** 2 / 6, label="bending: $h^2/6$")
    ax.loglog(steps[steps < 1e-3], 1e-16 / steps[steps < 1e-3], label="rounding: $10^{-16}/h$")
    plots.label(ax, "step h", "largest error in the gradient", loc="upper center")


def descent(x: Array, y: Array, path: list[Array], losses: list[float]) -> None:
    alt = (
        f"On the left, noisy points and a line whose weight goes from {path[0][0]:.2g} to "
        f"{path[-1][0]:.2g} and whose bias goes from {path[0][1]:.2g} to {path[-1][1]:.2g}. On the "
        f"right, its loss goes from {losses[0]:.3g} to {losses[-1]:.2g} in {len(path) - 1} steps."
    )
    left, right = plots.panels(2, alt=alt)
    left.scatter(x, y, s=12, color=plots.GREY)
    for step in (0, 1, 3, len(path) - 1):
        weight, bias = path[step]
        left.plot(x, weight * x + bias, label=f"after {step} step{'' if step == 1 else 's'}")
    plots.label(left, "x", "y", "The line")
    right.plot(losses, marker="o")
    right.set_ylim(bottom=0)
    right.set_xticks(range(0, len(losses), 2))
    plots.label(right, "step", "loss", "Its mean squared error")


def two_rates(runs: dict[float, tuple[list[Array], list[float]]]) -> None:
    """For each learning rate, the weight and the bias at each step, and the losses."""
    biases = {rate: np.array(path)[:5, 1] for rate, (path, _) in runs.items()}
    alt = " ".join(
        f"With a learning rate of {rate:g}, the first biases are "
        f"{', '.join(f'{bias:.1f}' for bias in biases[rate])}, and the loss goes from "
        f"{losses[0]:.3g} to {losses[-1]:.2g}."
        for rate, (_, losses) in runs.items()
    )
    left, right = plots.panels(2, alt=alt)
    for (rate, (_, losses)), marker in zip(runs.items(), plots.MARKERS, strict=False):
        left.plot(biases[rate], marker=marker)
        right.semilogy(losses, marker=marker, label=f"learning rate {rate:g}")
    left.set_xticks(range(5))
    plots.label(left, "step", "bias", "The bias, in the first four steps")
    plots.label(right, "step", "loss (logarithmic)", "The loss")


def both_ways() -> None:
    alt = (
        "Forwards, x enters a linear layer, and its output z goes through the rest of the network "
        "to the loss L. Backwards, the rest of the network hands grad to the layer, which hands "
        "on dx."
    )
    (ax,) = plots.panels(width=7, height=1.4, alt=alt)
    plots.flow(
        ax, ["linear\nW, b", "the rest of\nthe network"], ["x", "z", "loss L"], ["dx", "grad"]
    )


def weight_gradient(grad: Array, x: Array) -> None:
    """Two 2 × 2 arrays, with the row and the column that make dW[0, 1] outlined."""
    dW = np.outer(grad[0], x[0]) + np.outer(grad[1], x[1])
    alt = (
        f"The transpose of grad, times x, equals dW. Row 0 of the first, {grad[:, 0].tolist()}, "
        f"and column 1 of x, {x[:, 1].tolist()}, are outlined. They give the outlined entry of "
        f"dW, {dW[0, 1]:g}. The whole of dW is {dW.tolist()}."
    )
    axes = plots.panels(3, width=2, height=1.8, alt=alt)
    factors = [("grad.T", grad.T, 0, 2, 1), ("x", x, 1, 1, 2), ("dW", dW, 1, 1, 1)]
    for ax, (title, values, column, width, height) in zip(axes, factors, strict=True):
        plots.matrix(ax, values, title)
        corner = (column - 0.5, -0.5)
        ax.add_patch(Rectangle(corner, width, height, fill=False, linewidth=2.5, clip_on=False))
    for ax, sign in zip(axes[1:], "@=", strict=True):
        ax.text(-0.25, 0.5, sign, transform=ax.transAxes, ha="center", va="center", fontsize=14)
