"""Lesson 00 is not what a reader has to do next, once they have skipped it."""

import pytest

from autograde.lab.skipping import skipped

NOT, PASSED = "not_attempted", "passed"


@pytest.mark.parametrize(
    ("entry", "own", "later", "is_skipped"),
    [
        (NOT, NOT, NOT, False),
        ("failed", NOT, NOT, False),
        (PASSED, NOT, NOT, True),
        (PASSED, "failed", NOT, False),
        (NOT, NOT, "failed", True),
    ],
)
def test_it_is_skipped_by_its_check_or_by_going_on(entry, own, later, is_skipped):
    statuses = {
        "00_arrays": {"shapes_by_hand": entry, "flatten_images": own},
        "01_perceptron": {"sgn": NOT},
        "02_linear_layer": {"linear": later},
    }
    assert skipped(statuses) == ({"00_arrays"} if is_skipped else set())
