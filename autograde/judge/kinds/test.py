"""Writing a test. It must accept all right code, and earns by the wrong code that it rejects."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from autograde.judge.authoring.choices import Suspects
from autograde.judge.authoring.exercise import Exercise
from autograde.judge.authoring.probe import Draw, Probe
from autograde.judge.calling.subject import Outcome, Subject, Survey
from autograde.judge.diagnosis.findings import stopped
from autograde.judge.kinds.kind import Kind
from autograde.judge.scoring.compare import fitted
from autograde.judge.scoring.task import Task
from autograde.judge.scoring.verdict import Finding, Verdict

Function = Callable[..., Any]
ROUNDS = 2  # each is tried so often, in a drawn order, so that counting or tossing coins fails


class Tests(Kind):
    def probes(self, exercise: Exercise, draw: Draw) -> list[Probe]:
        suspects: Suspects = exercise.declared()
        count = len(suspects.right) + len(suspects.wrong)
        order = draw.rng.permutation(ROUNDS * count) % count
        return [Probe("the order of the implementations", (), kept=order)]

    def judge(self, task: Task, subject: Subject, survey: Survey) -> Verdict:
        """What is said comes from the public order. The hidden one can only lower the credit."""
        verdict = _tried(task, subject, hidden=False)
        if task.hidden and verdict.credit:
            again = _tried(task, subject, hidden=True)
            if again.credit < verdict.credit:
                text = "With the implementations in another order, your test does less well."
                return task.verdict(
                    "failed", again.credit, [*verdict.findings, Finding(None, text)]
                )
        return verdict


def _tried(task: Task, subject: Subject, hidden: bool) -> Verdict:
    suspects: Suspects = task.exercise.declared()
    every, key = [*suspects.right, *suspects.wrong], task.hidden if hidden else task.public
    assert key
    order = [every[index] for index in key.probes[0].kept]
    outcomes = task.call(subject, [(_anonymous(each),) for each in order], hidden=hidden)
    tried = list(zip(order, outcomes, strict=True))
    for raised in (outcome.raised for outcome in outcomes):
        if raised and raised.cause != "exception":
            return task.stopped(raised)
    if refused := [pair for pair in tried if pair[0] in suspects.right and _rejects(pair[1])]:
        return _too_strict(task, refused, len(refused) == ROUNDS * len(suspects.right))
    passed = {each for each, outcome in tried if not _rejects(outcome)}
    missed, count = [each for each in suspects.wrong if each in passed], len(suspects.wrong)
    caught = count - len(missed)
    told = f"It accepts right code, and rejects {caught} of {count} wrong implementations."
    findings = [Finding(None, told)]
    if not caught:
        text = "Your test cannot fail on any of them. Does it `assert` something about a result?"
        findings.append(Finding("never-fails", text))
    elif missed:
        id = "misses-" + missed[0].__name__.replace("_", "-")
        findings.append(Finding(id, f"One that gets through: {_said(missed[0])}"))
    return task.verdict("failed" if missed else "passed", caught / count, findings)


def _too_strict(task: Task, refused: list[tuple[Function, Outcome]], always: bool) -> Verdict:
    function, outcome = refused[0]
    raised = outcome.raised
    if raised and not raised.text.startswith("AssertionError"):
        return task.stopped(raised)
    which = "every right implementation" if always else "a right implementation"
    text = f"Your test rejects {which}, so it earns nothing yet."
    named = Finding("always-fails", text)
    if not always:
        named = Finding("rejects-right-code", f"{text} {_said(function)}")
    return task.verdict("failed", 0, [named, *([stopped(raised)] if raised else [])])


def _rejects(outcome: Outcome) -> bool:
    """By raising, as under pytest, or by returning False."""
    answer = fitted(outcome.value, ())
    is_truth = np.asarray(outcome.value).dtype == bool if answer is not None else False
    return outcome.raised is not None or bool(is_truth and not answer)


def _anonymous(function: Function) -> Function:
    """Its name gives nothing away and, as across processes, it cannot change its arguments."""

    def implementation(*args: Any, **kwargs: Any) -> Any:
        return function(*copy.deepcopy(args), **copy.deepcopy(kwargs))

    return implementation


def _said(function: Function) -> str:
    return " ".join((inspect.getdoc(function) or "").split())
