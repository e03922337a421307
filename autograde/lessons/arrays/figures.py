"""The figures of lesson 00."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from autograde.judge.authoring.probe import Array
from autograde.lab import plots
from autograde.lessons.arrays.drawing import Block, draw


def _told(values: ArrayLike) -> str:
    """An array's shape and entries, for a text alternative."""
    array = np.asarray(values)
    return f"{(1 * array).round(2).tolist()}, of shape {array.shape}"


def _ink(ax: Axes, values: ArrayLike, title: str = "") -> None:
    ax.imshow(np.asarray(values, float), cmap="gray_r", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=[])
    ax.set_title(title, fontsize=11)
    ax.spines[:].set_visible(True)


def flattening(image: Array, flat: Array) -> None:
    rows, columns = image.shape
    alt = (
        f"A handwritten digit as a grid of {rows} by {columns} grey pixels, and below it the same "
        f"pixels as one strip of {flat.size}. Row 2 of the grid is outlined, and so is its place "
        f"in the strip: entries {2 * columns} to {3 * columns - 1}."
    )
    above, below = plots.panels(2, 2, width=6, height=1.9, alt=alt)
    above.get_gridspec().set_height_ratios([6, 1])  # type: ignore[union-attr]
    _ink(above, image, f"shape {image.shape}")
    above.set(xticks=range(columns), yticks=range(rows))
    above.set(xlabel="axis 1: the column", ylabel="axis 0: the row")
    _ink(below, flat[None], f"flattened, shape {flat.shape}")
    below.set(xticks=range(0, flat.size, columns), aspect=2)
    for ax, corner in [(above, (-0.5, 1.5)), (below, (2 * columns - 0.5, -0.5))]:
        outline = Rectangle(corner, columns, 1, fill=False, ec=plots.RED, lw=2.5, zorder=3)
        ax.add_patch(outline).set_clip_on(False)


def batch(x: ArrayLike, labels: Array) -> None:
    alt = (
        f"An array of shape {np.shape(x)} as grey pixels. Each row is one flattened digit, and "
        f"their labels are {labels.tolist()}."
    )
    (ax,) = plots.panels(width=6, height=1.8, alt=alt)
    _ink(ax, x, f"your result, shape {np.shape(x)}")
    ax.set(xticks=range(0, np.shape(x)[1], 8), yticks=range(len(labels)), aspect=2.5)
    ax.set(xlabel="axis 1: the pixel", ylabel="axis 0: the image")


def _groups(x: Array, axis: int) -> Array:
    """One tint for the entries that are added together."""
    return np.asarray(1 + np.indices(x.shape)[1 - axis] % 3)


def _sum(x: Array, axis: int, keepdims: bool) -> Block:
    total = x.sum(axis=axis, keepdims=keepdims)
    name = f"x.sum(axis={axis}{', keepdims=True' * keepdims})"
    return Block(name, total, 1 + np.arange(total.size).reshape(total.shape) % 3, sign="→")


def _sums(x: Array, cases: list[tuple[int, bool]]) -> None:
    lines = [[Block("x", x, _groups(x, axis)), _sum(x, axis, kept)] for axis, kept in cases]
    told = " ".join(f"{total.name} is {_told(total.values)}." for _, total in lines)
    draw(lines, f"The array x is {_told(x)}. Entries that are added share a colour. {told}")


def reducing(x: Array) -> None:
    _sums(x, [(0, False), (1, False)])


def keeping(x: Array) -> None:
    _sums(x, [(1, False), (1, True)])


def _stretched(named: Mapping[str, Array], sign: str, result: Array) -> tuple[list[Block], str]:
    (one, first), (other, second) = named.items()
    blocks = [
        Block(one, first, 1, result.shape),
        Block(other, second, 2, result.shape, sign),
        Block("the result", result, sign="="),
    ]
    told = (
        f"{one} is {_told(first)}, and {other} is {_told(second)}. With their entries repeated "
        f"to fill one shape, {one} {sign} {other} is {_told(result)}."
    )
    return blocks, told


def stretching(x: Array, **others: Array) -> None:
    sums = [_stretched({"x": x, name: other}, "+", x + other) for name, other in others.items()]
    draw([blocks for blocks, _ in sums], " ".join(told for _, told in sums))


def subtracting(guesses: Array, truth: Array) -> None:
    blocks, told = _stretched({"guesses": guesses, "truth": truth}, "−", guesses - truth)
    draw([blocks], told)


def _answer(name: str, values: ArrayLike) -> Block:
    array = np.asarray(values)
    return Block(name, array, 1 * (array != 0))


def puzzle(target: Array, **given: Array) -> None:
    blocks = [Block(name, values, 2) for name, values in given.items()]
    told = " ".join(f"{name} is {_told(values)}." for name, values in given.items())
    goal = Block("the target", target, 1 * (target != 0), sign="→")
    draw([[*blocks, goal]], f"{told} The target is {_told(target)}.")


def beside(yours: ArrayLike, target: Array) -> None:
    alt = f"Your result is {_told(yours)}. Beside it, the target is {_told(target)}."
    draw([[_answer("yours", yours), _answer("the target", target)]], alt)


def columns(images: Array, totals: ArrayLike) -> None:
    totals = np.asarray(totals)
    told = "; ".join(str(row.round(1).tolist()) for row in totals)
    alt = f"{len(images)} digits, each above a bar chart of the ink in its columns: {told}."
    axes = plots.panels(2 * len(images), 2, width=2.2, height=1.8, alt=alt)
    for i, (image, row) in enumerate(zip(images, totals, strict=True)):
        _ink(axes[i], image, f"image {i}")
        axes[i].set_aspect("auto")
        below = axes[len(images) + i]
        below.bar(range(len(row)), row, color=plots.BLUE)
        below.set(xlim=(-0.5, len(row) - 0.5), ylim=(0, 1.05 * totals.max()))
        below.set_xticks(range(len(row)))
        plots.label(below, "column", "ink")


def _digits(named: Mapping[str, ArrayLike], alt: str) -> None:
    """Images of 64 pixels, flat or not."""
    axes = plots.panels(len(named), width=1.9, height=2.1, alt=alt)
    for ax, (name, pixels) in zip(axes, named.items(), strict=True):
        _ink(ax, np.reshape(np.asarray(pixels), (8, 8)), name)


def average(digit: int, one: Array, mean: ArrayLike) -> None:
    alt = f"A handwritten {digit}, and beside it the average {digit}, which is smoother."
    _digits({f"a handwritten {digit}": one, f"the average {digit}": mean}, alt)


def erasing(before: Array, **after: Array) -> None:
    told = [
        f"In {name}, {np.count_nonzero(image != before)} pixels have changed, and "
        f"{np.count_nonzero(~image.any(axis=1))} of the {len(image)} rows are blank."
        for name, image in after.items()
    ]
    named = {"both, before": before} | {f"{name}, after": image for name, image in after.items()}
    _digits(named, " ".join(["A handwritten digit, and its two copies afterwards.", *told]))


def blends(recipes: Array, made: ArrayLike) -> None:
    names = [f"recipe {recipe}" for recipe in recipes.tolist()]
    alt = (
        f"One image for each of the recipes {recipes.tolist()}. Each shows the handwritten digits "
        "on top of each other, and each digit is as dark as its amount in the recipe."
    )
    _digits(dict(zip(names, np.asarray(made), strict=True)), alt)


def multiplying(x: Array, right: Array, product: Array) -> None:
    row, column = np.arange(len(x))[:, None] == 0, np.arange(right.shape[1]) == 1
    blocks = [
        Block("x", x, 1 * row),
        Block("right", right, 2 * column, sign="@"),
        Block("the result", product, 3 * (row & column), sign="="),
    ]
    alt = (
        f"x is {_told(x)}, right is {_told(right)}, and their product is {_told(product)}. "
        f"Row 0 of x and column 1 of right are marked, with their {product[0, 1]:g}."
    )
    draw([blocks], alt)
