"""The case of lesson 08 that is worked on paper."""

from typing import Any

from autograde.judge import Draw, Lesson, Slip
from autograde.judge.authoring.paper import Paper
from autograde.judge.authoring.probe import Array

lesson = Lesson("08_dropout")

MASKS = [(1, 1), (1, 0), (0, 1), (0, 0)]


def two_units(draw: Draw) -> dict[str, Any]:
    """The two units add different amounts to z, and p is clear of 1/2."""
    while True:
        x, w = draw.whole(2, 2, low=1, high=5)
        if x[0] * w[0] != x[1] * w[1]:
            return {"x": x, "w": w, "p": int(draw.rng.integers(2, 4)) / 10}


@lesson.numbers(points=2, given=two_units)
def masks_by_hand(paper: Paper, x: Array, w: Array, p: float) -> None:
    """Two units with the values x go through dropout at the rate p, and are read with weights w.

    Take the four masks in this order: (1, 1), (1, 0), (0, 1), (0, 0).
    """
    sums = [sum(w[j] * x[j] for j in range(2) if mask[j]) for mask in MASKS]
    text = "Your values are in the reverse order. A 1 in the mask keeps its unit, and a 0 drops it."
    z = paper.step("z", sums, "z under each mask", Slip("mask-reversed", sums[::-1], text))

    chance_of = {0: p, 1: 1 - p}
    products = [chance_of[first] * chance_of[second] for first, second in MASKS]
    text = "You take p for the chance of keeping a unit. It is the chance of a 0 in the mask."
    keeps = Slip("p-keeps", products[::-1], text)
    text = "The four masks are equally likely only if p is 0.5. How likely is each entry to be 0?"
    equal = Slip("masks-equally-likely", [0.25] * 4, text)
    chances = paper.step("chances", products, "the probability of each mask", keeps, equal)

    text = "That is the plain average. Each z should count by how often its mask comes up."
    plain = Slip("average-not-weighted", sum(z) / 4, text)
    text = "You divide by 4 as well. The probabilities add up to 1, so they have done the dividing."
    twice = Slip("divided-twice", sum(chances * z) / 4, text)
    expected = paper.step("expected", sum(chances * z), "the expected value of z", plain, twice)

    unmasked = z[0] or sums[0]  # a learner's 0 cannot be divided by
    text = "You divide the other way round. The expected value goes above the line."
    inverse = Slip("ratio-upside-down", unmasked / expected, text)
    what = "the expected value, divided by z with no mask"
    paper.step("factor", expected / unmasked, what, inverse)
