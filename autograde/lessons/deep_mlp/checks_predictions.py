"""The predictions of lesson 09."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("09_deep_mlp")


@lesson.prediction(points=0.5)
def predict_variance_met() -> Iterator[Option]:
    """Block 1 reads the output of block 0, whose dropout has p = 0.5.

    In training, block 1's batch norm stores the variance of a batch. The same batch is then
    evaluated. How does the variance that it meets now compare with the one that it stored?
    """
    yield Option(
        "same",
        "It is about the same.",
        "`dropout_eval` gives the mean of what dropout gives in training. It does not give the "
        "same variance.",
    )
    yield Option(
        "larger",
        "It is clearly larger.",
        "Twice as many units are switched on, but `dropout_eval` halves each of them, and halving "
        "a value divides its variance by four.",
    )
    yield Option(
        "smaller",
        "It is clearly smaller.",
        "A random mask is noise, and noise adds variance. Evaluation has no mask.",
        happens=True,
    )


@lesson.prediction(points=0.5)
def predict_skip_growth() -> Iterator[Option]:
    """Inputs with a standard deviation of 1 pass through 20 skip blocks, all made by he_init.

    What is the standard deviation of the values that come out?
    """
    yield Option(
        "faded",
        "It is below 0.1.",
        "ReLU sets about half of the values inside f to 0, but x goes round f, and arrives whole.",
    )
    yield Option(
        "level",
        "It is between 0.1 and 10.",
        "`he_init` keeps the size level when each layer replaces its input. A skip block adds to "
        "its input.",
    )
    yield Option(
        "twenty",
        "It is between 10 and 100.",
        "It would be if each block added about 1 to the standard deviation. But "
        "f(x) grows with x, so each block multiplies the size.",
    )
    yield Option(
        "huge",
        "It is above 100.",
        "f(x) is about as large as x, or larger, so each block multiplies the size by a factor "
        "well above 1. Twenty such factors make tens of thousands.",
        happens=True,
    )
