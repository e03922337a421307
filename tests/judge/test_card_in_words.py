"""A card says in words which entry is wrong, so that nobody needs to see its marks."""

import numpy as np
import pytest
from bs4 import BeautifulSoup

from autograde.judge import Lesson, card, probe
from autograde.judge.answer_key import Key
from autograde.judge.calling.subject import Outcome
from autograde.judge.diagnosis.failing_input import evidence
from autograde.judge.scoring.cases import Trial
from autograde.judge.scoring.verdict import Evidence, Grid, Verdict


def told(found):
    verdict = Verdict("f", "failed", 0, 1, evidence=found)
    page = BeautifulSoup(card.html(verdict), "html.parser")
    assert all(table.caption.text for table in page.select("table"))
    return page.text, card.text(verdict).replace("`", "")


@pytest.mark.parametrize(
    ("shape", "wrong", "said"),
    [
        (
            (3, 2),
            (1, 0),
            "The entry in the 2nd row and the 1st column (in NumPy, dW[1, 0]) is wrong: yours is 3",
        ),
        ((4,), (2,), "The entry in the 3rd place (in NumPy, dW[2]) is wrong: yours is 3"),
        ((2, 3, 2), (1, 2, 0), "dW[1, 2, 0] is wrong: yours is 3"),
        ((20, 20), (12, 3), "dW[12, 3] is wrong: yours is 3"),  # which the grids do not show
        ((), (), "dW is wrong: yours is 3"),
        ((5,), ..., "So are 2 more of the entries shown."),
    ],
)
def test_the_wrong_entry_is_named_with_both_values(shape, wrong, said):
    lesson = Lesson("20_own")
    lesson.exercise(points=1, returns="dW")(told)
    right, theirs = np.full(shape, 1.5), np.full(shape, 1.5)
    theirs[wrong] = 3
    key = Key(["x"], [probe("a case", right)], [(right,)])
    trial = Trial.of(lesson.exercises["told"], key, [Outcome(theirs)])
    for text in told(evidence(trial)):
        assert said in text and "yours is 3, expected 1.5." in text


def test_so_is_a_measurement():
    wanted = Grid("expected", [["mean", "0 ± 0.1"], ["variance", "1 ± 0.1"]])
    found = Evidence("a case", [], [[wanted, Grid("yours", [["0.02"], ["4"]], [[1, 0]])]])
    for text in told(found):
        assert "This is wrong: variance. Yours is 4, expected 1 ± 0.1." in text
        assert "wrong: mean" not in text
