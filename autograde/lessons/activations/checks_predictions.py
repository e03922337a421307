"""The predictions of lesson 03."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("03_activations")


@lesson.prediction(points=0.5)
def predict_printed_tanh() -> Iterator[Option]:
    """The slide's formula is typed into NumPy just as it stands. What does it give at x = 1000?"""
    yield Option(
        "one",
        "It gives 1, or a number very close to 1.",
        "The true value is very close to 1. But the computer has to store the top and the bottom "
        "before it divides them, and both are too large for a float.",
    )
    yield Option(
        "inf",
        "It gives inf, which stands for infinity.",
        "The top does become inf. But so does the bottom, and inf divided by inf is not inf.",
    )
    yield Option(
        "nan",
        "It gives nan, which stands for 'not a number'.",
        "The top and the bottom both become inf, and nothing is left to say what their ratio was.",
        happens=True,
    )
    yield Option(
        "error",
        "It stops with an error.",
        "Python's `math.exp` would stop. NumPy only warns and carries on, which is why this bug "
        "can go unnoticed.",
    )


@lesson.prediction(points=0.5)
def predict_bad_start() -> Iterator[Option]:
    """The unit starts far from the line. What do 400 steps of gradient descent do to its loss?"""
    yield Option(
        "quickly",
        "It falls quickly, because a large error makes a large gradient.",
        "A large error makes `grad` large. But on its way to the weight and the bias, `grad` is "
        "multiplied by ReLU's slope, which is 0 for every one of these samples.",
    )
    yield Option(
        "slowly",
        "It falls slowly at first, and faster once the bias has climbed.",
        "Even a slow start would need a small slope. ReLU's slope on the left is not small but "
        "exactly 0, so the bias does not climb.",
    )
    yield Option(
        "never",
        "It stays exactly where it began.",
        "The output is 0 for every sample, and stays 0 if the weight or the bias changes a "
        "little. So the gradient is 0, and every step has length 0.",
        happens=True,
    )
