"""The predictions of lesson 05."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("05_softmax_cross_entropy")


@lesson.prediction(points=0.5)
def predict_doubled_scores() -> Iterator[Option]:
    """The scores (2, 1, 0.5, -1) give the first class a probability of 0.61.

    All four scores are doubled. What happens to that probability?
    """
    yield Option(
        "same",
        "It stays at 0.61.",
        "The probability would stay the same if the exponentials were doubled, since the factor "
        "would cancel. But doubling a score squares its exponential.",
    )
    yield Option(
        "higher",
        "It rises.",
        "Doubling the scores doubles the first class's lead over each of the others. Its "
        "probability becomes 0.84.",
        happens=True,
    )
    yield Option(
        "lower",
        "It falls.",
        "The total does grow, but the first class's exponential grows by a larger factor than any "
        "other, so its share of the total rises.",
    )


@lesson.prediction(points=0.5)
def predict_step_by_step() -> Iterator[Option]:
    """A wrong class leads the true class by 50. In one step, the true score's slope is about -1.

    Step by step, we take the slope of the loss with respect to the probabilities, with a guard of
    1e-12 on the probability that it divides by. We hand that to `softmax_backward`.
    What slope does the true score get that way?
    """
    yield Option(
        "same",
        "About -1 too.",
        "On paper the chain rule gives the same result either way. But the guard changes one of "
        "the two factors, and not the other.",
    )
    yield Option(
        "huge",
        "A huge negative number, near -1e12.",
        "The slope with respect to the probability is indeed -1e12, but that is only the first of "
        "the two steps back.",
    )
    yield Option(
        "zero",
        "Almost 0.",
        "The guard holds the first factor at -1e12, and softmax multiplies it by the real "
        "probability, about 2e-22. That leaves about -2e-10.",
        happens=True,
    )
