"""The predictions of lesson 01."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("01_perceptron")


@lesson.prediction(points=0.5)
def predict_wrong_flowers() -> Iterator[Option]:
    """At the start, 50 flowers are wrong. What does that count do from update to update?"""
    yield Option(
        "falls",
        "Every update lowers it, until it is 0.",
        "An update helps the one flower that caused it. It also changes the scores of the other "
        "99, and the rule does not look at those.",
    )
    yield Option(
        "pauses",
        "It sometimes stays the same on its way to 0, but never rises.",
        "The count could not rise if the rule tried an update out, and kept it only if it did no "
        "harm. But it makes every update, whatever becomes of the other flowers.",
    )
    yield Option(
        "jumps",
        "It sometimes rises by dozens on its way to 0.",
        "An update for one flower can carry the line past many others. They then cause updates "
        "of their own, until no flower is wrong.",
        happens=True,
    )


@lesson.prediction(points=0.5)
def predict_xor_training() -> Iterator[Option]:
    """No line gets all four corners of XOR right. What does the rule do over 20 epochs?"""
    yield Option(
        "settles",
        "It settles on one of the best lines, with one corner wrong.",
        "The rule does not know which line is best. One wrong corner is enough to cause another "
        "update, so it cannot stay on such a line.",
    )
    yield Option(
        "grows",
        "It never stops, and its weights grow larger with every epoch.",
        "It never stops, but the corners pull the weights in opposite directions, and their "
        "updates cancel.",
    )
    yield Option(
        "circles",
        "It never stops, and keeps coming back to the same weights.",
        "Each update is undone by the others. Once an epoch ends where it began, every later "
        "epoch repeats it.",
        happens=True,
    )
