"""One try at one item, of whatever kind."""

from contextlib import nullcontext

import numpy as np

from autograde.judge.calling.subject import Attended, Subject, Survey
from autograde.judge.kinds import KINDS
from autograde.judge.scoring.task import Task
from autograde.judge.scoring.verdict import Finding, Verdict


def judge(task: Task, subject: Subject, survey: Survey) -> Verdict:
    name = task.exercise.id
    if survey.state == "missing":
        text = f"No function named `{name}` is defined. Has its cell been run, or deleted?"
        return task.verdict("not_attempted", 0, [Finding(None, text)])
    if survey.state == "stub":
        return task.verdict("not_attempted", 0, [Finding(None, "The stub is untouched.")])
    if survey.problem:
        return task.stopped(survey.problem)
    attended = subject.judging(name) if isinstance(subject, Attended) else nullcontext()
    # Results may hold anything, and nbgrader scores a warning as 0.
    with attended, np.errstate(all="ignore"):
        return KINDS[task.exercise.kind].judge(task, subject, survey)
