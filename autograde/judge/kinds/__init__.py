"""The kinds of item that the judge marks. In the notebook, each is a function with a check."""

from autograde.judge.kinds.function import Functions
from autograde.judge.kinds.kind import Kind
from autograde.judge.kinds.numbers import Numbers
from autograde.judge.kinds.prediction import Predictions
from autograde.judge.kinds.repair import Repairs
from autograde.judge.kinds.test import Tests

KINDS: dict[str, Kind] = {
    "function": Functions(),
    "numbers": Numbers(),
    "prediction": Predictions(),
    "repair": Repairs(),
    "test": Tests(),
}
