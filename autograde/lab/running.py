"""Running a learner's code at home, where no grader watches over it."""

from typing import Any

from autograde.judge.calling.local import Local
from autograde.judge.calling.subject import Subject


def subject(namespace: dict[str, Any]) -> Subject:
    return Local(namespace)
