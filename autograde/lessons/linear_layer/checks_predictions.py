"""The predictions of lesson 02."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("02_linear_layer")


@lesson.prediction(points=0.5)
def predict_best_step() -> Iterator[Option]:
    """We measure one gradient with h = 0.1, with h = 1e-5 and with h = 1e-13.

    (1e-5 is 0.00001.) Which step gives the most accurate gradient?
    """
    yield Option(
        "largest",
        "The largest step, 0.1.",
        "A step of 0.1 was exact for x², but only because a parabola is a special case. The sine "
        "bends enough over it to spoil the third decimal.",
    )
    yield Option(
        "middle",
        "The middle step, 1e-5.",
        "It is short enough that the curve hardly bends, and long enough that the two values of f "
        "still differ in many of their digits.",
        happens=True,
    )
    yield Option(
        "smallest",
        "The smallest step, 1e-13.",
        "With exact numbers the smallest step would be best. But a float keeps about 16 digits, "
        "and at 1e-13 the two values of f share about 13 of them, so only about 3 are left for "
        "their difference.",
    )


@lesson.prediction(points=0.5)
def predict_larger_rate() -> Iterator[Option]:
    """We start again with a learning rate of 1.5 in place of 0.25. What does the loss do?"""
    yield Option(
        "faster",
        "It falls to the same low value, in fewer steps.",
        "A rate a little above 0.25 would be faster. But the gradient only says which way is "
        "downhill close by, and at 1.5 the steps go far past the lowest point.",
    )
    yield Option(
        "hovers",
        "It falls at first, and then jumps up and down without settling.",
        "To hover, the loss would need steps that stay about the same size. Here a step grows with "
        "the distance from the best line, and even the first one ends further away than it began.",
    )
    yield Option(
        "grows",
        "It rises at every step.",
        "Each step jumps over the lowest point and lands higher up on the other side, where the "
        "slope is steeper and the next step is longer.",
        happens=True,
    )
