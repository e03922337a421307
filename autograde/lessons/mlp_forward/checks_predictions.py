"""The predictions of lesson 04."""

from collections.abc import Iterator

from autograde.judge import Lesson, Option

lesson = Lesson("04_mlp_forward")


@lesson.prediction(points=0.5)
def predict_bias_in_columns() -> Iterator[Option]:
    """We type the formula as it stands. What does NumPy do in the last line?

    WX = np.array([[1, 2],   # unit 1, for samples 1 and 2
                   [3, 4]])  # unit 2, for samples 1 and 2
    b = np.array([10, 20])   # the biases of units 1 and 2
    WX + b
    """
    yield Option(
        "units",
        "It adds 10 to both scores of unit 1, and 20 to both scores of unit 2.",
        "That is what the formula means. But NumPy sees only shapes, and it treats a vector as a "
        "row, not as a column.",
    )
    yield Option(
        "samples",
        "It adds 10 to both scores of sample 1, and 20 to both scores of sample 2.",
        "A vector is lined up with the last axis, and in this layout that axis counts the samples.",
        happens=True,
    )
    yield Option(
        "error",
        "It stops with an error about the shapes.",
        "It would with three samples. With two units and two samples the sizes happen to match.",
    )


@lesson.prediction(points=0.5)
def predict_scrambled_pixels() -> Iterator[Option]:
    """We scramble the 64 pixels, in the same way in every image, and train a new network.

    It is tested on other images, scrambled in that same way. How well does it tell 3 from 8?
    """
    yield Option(
        "guessing",
        "It does no better than guessing, since the shapes are gone.",
        "The shapes are gone for us. Each input still holds the same pixel in every image, and "
        "that is all that the network relies on.",
    )
    yield Option(
        "worse",
        "It does better than guessing, but clearly worse than before.",
        "That would be so if the network used the fact that some pixels are neighbours. A linear "
        "layer has a separate weight for each input, and no notion of which lie side by side.",
    )
    yield Option(
        "same",
        "It does about as well as before.",
        "Scramble the columns of the first W in the same way as the pixels, and every weighted sum "
        "is what it was. So the new problem is exactly as hard as the old one.",
        happens=True,
    )
