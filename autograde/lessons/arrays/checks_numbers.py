"""The short check that opens lesson 00, with one step for each of its topics."""

from typing import Any

from autograde.judge import Draw, Lesson, Slip
from autograde.judge.authoring.paper import Paper
from autograde.judge.authoring.probe import Array

lesson = Lesson("00_arrays")


def six_numbers(draw: Draw) -> dict[str, Any]:
    """1 to 6 in some order, in which no slip happens to give the right value."""
    while True:
        x = draw.whole(2, 3, low=1, high=6)
        if x[:, 1].sum() != x[1].sum() and (x[0] * x[1]).sum() != x[0, 1] * x[1, 0]:
            return {"x": x}


@lesson.numbers(points=1, given=six_numbers, is_entry_check=True)
def shapes_by_hand(paper: Paper, x: Array) -> None:
    """Work these out without running them. x is a NumPy array of 2 rows and 3 columns.

    Both shapes that are asked for have two sizes. Write them as a list, such as [5, 7].
    """
    text = "That is the entry of the transpose, which a reshape does not give. See 'Shapes'."
    slip = Slip("reshape-as-transpose", x[0, 1], text)
    paper.step("reshaped", x[0, 2], "the value of `x.reshape(3, 2)[1, 0]`", slip)

    text = "That is the total of a row. See 'Axes' for which way `axis=0` adds."
    slip = Slip("other-axis-summed", x[1].sum(), text)
    paper.step("total", x[0, 1] + x[1, 1], "the value of `x.sum(axis=0)[1]`", slip)

    text = "That is the shape of the first array alone. See 'Broadcasting'."
    slip = Slip("first-shape-kept", [4, 1], text)
    paper.step("combined", [4, 3], "the shape of `np.ones((4, 1)) + np.ones(3)`", slip)

    text = "That is the shape for `axis=0`. See 'Keeping an axis'."
    slip = Slip("other-axis-kept", [1, 3], text)
    text = "That is the shape of x. `keepdims` keeps the axis, not its size. See 'Keeping an axis'."
    whole = Slip("size-kept", [2, 3], text)
    paper.step("kept", [2, 1], "the shape of `x.sum(axis=1, keepdims=True)`", slip, whole)

    text = "That is how many entries pass the test, and not their total. See 'Masks'."
    slip = Slip("mask-counted", (x > 3).sum(), text)
    paper.step("picked", x[x > 3].sum(), "the value of `x[x > 3].sum()`", slip)

    text = "That is one entry times another, and `@` adds up several products. See 'Products'."
    slip = Slip("entry-by-entry", x[0, 1] * x[1, 0], text)
    paper.step("product", (x[0] * x[1]).sum(), "the value of `(x @ x.T)[0, 1]`", slip)

    text = "That is the entry before the two statements have run. See 'Copies and views'."
    slip = Slip("row-taken-for-a-copy", x[0, 0], text)
    paper.step("changed", x[0, 0] + 10, "`x[0, 0]` after `row = x[0]; row += 10`", slip)
