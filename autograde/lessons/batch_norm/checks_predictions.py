"""The predictions of lesson 07."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("07_batch_norm")


@lesson.prediction(points=0.5)
def predict_deep_gradient() -> Iterator[Option]:
    """With batch norm in a chain of 30 layers, how does the first dW compare with the last?"""
    yield Option(
        "level",
        "It is about as large, within a factor of 10.",
        "Batch norm measures the values that go forwards, and holds those level. Nothing measures "
        "the gradient, so a small factor at each layer is free to build up.",
    )
    yield Option(
        "smaller",
        "It is far smaller: the gradient fades on its way back.",
        "Gradients do fade in many deep networks. Here each batch norm divides by a deviation "
        "that is a little too small to keep the gradient level, so it grows.",
    )
    yield Option(
        "larger",
        "It is far larger: the gradient grows on its way back.",
        "Each layer enlarges the gradient by about a fifth, and over 30 layers that comes to more "
        "than a hundred times.",
        happens=True,
    )


@lesson.prediction(points=0.5)
def predict_fair_start() -> Iterator[Option]:
    """The plain network starts again, from weights four times as large. What happens?"""
    yield Option(
        "slow",
        "Its sigmoids' inputs still drift, and it still needs dozens of epochs.",
        "That is what the moving target would lead you to expect. The inputs do still drift, but "
        "the network learns several times faster all the same.",
    )
    yield Option(
        "steady",
        "Its sigmoids' inputs hardly drift, and it learns several times faster.",
        "It does learn faster. But the layers below are still learning, and nothing holds their "
        "outputs in place, so the inputs end about as far from their start as before.",
    )
    yield Option(
        "fast",
        "Its sigmoids' inputs still drift, and yet it learns several times faster.",
        "The larger weights carry the differences between digits to the last layer from the "
        "start. That was what the slow network lacked.",
        happens=True,
    )
