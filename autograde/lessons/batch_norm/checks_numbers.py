"""Batch norm on paper: one feature of four samples, forwards and then backwards."""

from math import sqrt
from typing import Any

import numpy as np

from autograde.judge import Draw, Lesson, Slip
from autograde.judge.authoring.paper import Paper
from autograde.judge.authoring.probe import Array

lesson = Lesson("07_batch_norm")

B = 4
EACH = range(B)


def four_samples(draw: Draw) -> dict[str, Any]:
    """The root comes to 5, and no value in either direction needs a second decimal."""
    while True:
        c = draw.rng.permutation([-7, -1, 3, 5]) * draw.rng.choice([-1, 1])
        grad, mean, beta = draw.whole(B), draw.whole(low=2, high=3), draw.whole()
        if abs(sum(grad * c)) == 25 and all(c + mean) and abs(beta) != 2:
            return {"x": c + mean, "gamma": 2, "beta": beta, "eps": 4, "grad": grad}


@lesson.numbers(points=1, given=four_samples)
def norm_by_hand(
    paper: Paper, x: Array, gamma: Array, beta: Array, eps: Array, grad: Array
) -> None:
    """Take x, one feature of four samples, through batch norm. You do not need grad yet."""
    slip = Slip("sum-not-divided", sum(x), "That is the sum of the values. A mean divides it by B.")
    m = paper.step("m", sum(x) / B, "the mean", slip)
    c = paper.step("c", [x[i] - m for i in EACH], "the centred values")

    squares = sum(c[i] ** 2 for i in EACH)
    text = "You divided by 3, as statistics does to estimate a variance. Batch norm divides by B."
    fewer = Slip("unbiased-variance", squares / (B - 1), text)
    text = "That is the sum of the squares. The variance is their mean."
    v = paper.step("v", squares / B, "the variance", fewer, Slip("squares-summed", squares, text))

    text = "You added eps after taking the root. It goes under the root, with the variance."
    outside = Slip("eps-outside-the-root", np.sqrt(v) + eps, text)
    text = "That is the root of the variance alone. What is added to it first?"
    without = Slip("eps-left-out", np.sqrt(v), text)
    s = paper.step("s", np.sqrt(v + eps), "the standard deviation, with eps", outside, without)

    text = "You divided the values of x. It is the centred values that are divided."
    slip = Slip("not-centred", [x[i] / s for i in EACH], text)
    x_hat = paper.step("x_hat", [c[i] / s for i in EACH], "the normalised values", slip)

    text = "You added beta and then multiplied by gamma. The scale comes first."
    slip = Slip("shifted-before-scaling", [gamma * (x_hat[i] + beta) for i in EACH], text)
    paper.step("z", [gamma * x_hat[i] + beta for i in EACH], "the outputs", slip)


@lesson.numbers(points=2, given=four_samples, tag="backward")
def norm_backward_by_hand(
    paper: Paper, x: Array, gamma: Array, beta: Array, eps: Array, grad: Array
) -> None:
    """Find the gradient of each node, given grad, the gradient of z.

    These are the numbers of norm_by_hand, so use your c, s and x_hat from there.
    """
    c = [x[i] - sum(x) / B for i in EACH]
    s = sqrt(sum(c[i] ** 2 for i in EACH) / B + eps)

    text = "That is the mean of what comes back from the four samples. Rule 2 adds them up."
    slip = Slip("uses-averaged", sum(grad) / B, text)
    paper.step("grad_beta", sum(grad), "beta is used by all four z", slip)

    text = "You weighed grad by x. What does gamma multiply, in the forward pass?"
    slip = Slip("raw-input-used", sum(grad[i] * x[i] for i in EACH), text)
    value = sum(grad[i] * c[i] / s for i in EACH)
    paper.step("grad_gamma", value, "gamma is used by all four z", slip)

    text = "That is grad itself. By how much does z rise when x_hat rises by 1?"
    slip = Slip("gamma-left-out", grad, text)
    value = [gamma * grad[i] for i in EACH]
    grad_x_hat = paper.step("grad_x_hat", value, "each x_hat is used by its own z", slip)

    total = sum(grad_x_hat[i] * c[i] for i in EACH)
    text = "The sign is wrong. A larger s shrinks each x_hat, so the slope has a minus sign."
    sign = Slip("minus-of-the-divisor-lost", total / s**2, text)
    text = "That is s times too large. x_hat is c times 1/s: what is the slope of 1/s?"
    once = Slip("divisor-not-squared", -total / s, text)
    text = "You took the slope of 1/s alone. Each x_hat is its own c times 1/s."
    bare = Slip("centred-values-left-out", -sum(grad_x_hat) / s**2, text)
    grad_s = paper.step("grad_s", -total / s**2, "s is used by all four x_hat", sign, once, bare)

    text = "That is twice too large. Look again at the slope of a square root."
    slip = Slip("half-of-the-root-lost", grad_s / s, text)
    grad_v = paper.step("grad_v", grad_s / (2 * s), "v is used by s", slip)

    direct = np.array([grad_x_hat[i] / s for i in EACH])
    by_v = np.array([grad_v * 2 * c[i] / B for i in EACH])
    text = "That is what comes back from x_hat alone. Each c is also used by v."
    slips = [Slip("variance-path-dropped", direct, text)]
    text = "That is what comes back from v alone. Add what comes back from x_hat."
    slips.append(Slip("direct-path-dropped", by_v, text))
    text = "What comes back from v is B times too large. v is the mean of the squares."
    slips.append(Slip("variance-taken-for-a-sum", direct + B * by_v, text))
    text = "What comes back from v is half of what it should be. What is the slope of a square?"
    slips.append(Slip("two-of-the-square-lost", direct + by_v / 2, text))
    grad_c = paper.step("grad_c", direct + by_v, "each c is used by its x_hat, and by v", *slips)

    text = "The sign is wrong. When m rises by 1, what happens to each c?"
    slip = Slip("minus-of-the-mean-lost", sum(grad_c), text)
    grad_m = paper.step("grad_m", -sum(grad_c), "m is used by all four c", slip)

    text = "That is what comes back from c alone. Each x is also used by m."
    dropped = Slip("mean-path-dropped", grad_c, text)
    text = "What comes back from m is B times too large. How far does one sample move the mean?"
    whole = Slip("mean-taken-for-a-sum", [grad_c[i] + grad_m for i in EACH], text)
    value = [grad_c[i] + grad_m / B for i in EACH]
    paper.step("grad_x", value, "each x is used by its c, and by m", dropped, whole)
