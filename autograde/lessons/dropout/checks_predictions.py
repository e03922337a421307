"""The predictions of lesson 08."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("08_dropout")


@lesson.prediction(points=0.5)
def predict_gain_with_true_labels() -> Iterator[Option]:
    """The same networks learn the same 599 digits, but now every label is right.

    At the end, how does dropout's held-out accuracy compare with the plain network's?
    """
    yield Option(
        "better",
        "It is at least five points higher.",
        "The network still has far more weights than samples, but that alone does little harm "
        "here. The plain network fell behind by memorising wrong labels.",
    )
    yield Option(
        "level",
        "The two are within about a point.",
        "With no wrong labels to memorise, the plain network does well on new digits too, and "
        "leaves dropout little to mend.",
        happens=True,
    )
    yield Option(
        "worse",
        "It is at least five points lower.",
        "Half of the units are off at each step of training, but all of them learn, and all of "
        "them are used in evaluation.",
    )


@lesson.prediction(points=0.5)
def predict_fifty_subnetworks() -> Iterator[Option]:
    """Which is more accurate on the held-out digits: the average of fifty sub-networks, or one
    pass with `dropout_eval`, which costs a fiftieth as much?
    """
    yield Option(
        "fifty",
        "The fifty are, by three points or more.",
        "The short cut does give other probabilities than the fifty do. But accuracy asks only "
        "which class comes first, and on that the two mostly agree.",
    )
    yield Option(
        "level",
        "The two are within about a point.",
        "The single pass is close to an average over all the sub-networks, and fifty are enough "
        "to come close to that average too.",
        happens=True,
    )
    yield Option(
        "single",
        "The single pass is, by three points or more.",
        "It does beat one sub-network, which has about half of the hidden units. But different "
        "sub-networks make different errors, and averaging removes many of them.",
    )
