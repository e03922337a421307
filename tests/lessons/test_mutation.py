"""The checks against mechanical changes to the references. All of them are quick enough to try."""

import pytest

from benchmarks.mutation import all_mutants, excused


@pytest.mark.filterwarnings("error")  # under nbgrader, a warning of ours would cost the marks
def test_only_mutants_that_are_right_survive():
    mutants = all_mutants()
    survivors = {(m.exercise, m.line) for m in mutants if m.verdict().status == "passed"}
    assert mutants
    assert survivors == excused()
