"""One try at one exercise: call the answer, give credit, and say what is wrong."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from autograde.judge.answer_key import Key
from autograde.judge.authoring.exercise import Exercise
from autograde.judge.authoring.probe import ORDINARY
from autograde.judge.calling.subject import Attended, Ban, Outcome, Raised, Request, Subject, Survey
from autograde.judge.diagnosis.cautions import cautions
from autograde.judge.diagnosis.failing_input import evidence
from autograde.judge.diagnosis.findings import changed, diagnose, stopped
from autograde.judge.scoring.cases import Trial, credit, penalty, readings_of
from autograde.judge.scoring.verdict import Finding, Status, Verdict

# Each call of a stand-in sends its arrays between processes. A training run that makes thousands
# of them takes ten times as long, and its limit is already three times what it needs.
SLOWDOWN = 8


@dataclass(frozen=True)
class Task:
    """An exercise as a course sets it."""

    exercise: Exercise
    points: float
    ban: Ban | None
    public: Key
    hidden: Key | None = None
    stand_ins: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def verdict(self, status: Status, credit: float, findings: list[Finding]) -> Verdict:
        score = round(self.points * credit, 2)
        return Verdict(self.exercise.id, status, score, self.points, findings, credit=credit)


def judge(task: Task, subject: Subject, survey: Survey) -> Verdict:
    name = task.exercise.id
    if survey.state == "missing":
        text = f"No function named `{name}` is defined. Has its cell been run, or deleted?"
        return task.verdict("not_attempted", 0, [Finding(None, text)])
    if survey.state == "stub":
        return task.verdict("not_attempted", 0, [Finding(None, "The stub is untouched.")])
    if survey.problem:
        return task.verdict(_status(survey.problem), 0, [stopped(survey.problem)])
    count = len(task.public.parameters)
    survey = replace(survey, unused=tuple(i for i in survey.unused if 0 <= i < count))
    attended = subject.judging(name) if isinstance(subject, Attended) else nullcontext()
    # Results may hold anything, and nbgrader scores a warning as 0.
    with attended, np.errstate(all="ignore"):
        return (_in_tiers if task.exercise.tiers else _by_outputs)(task, subject, survey)


def _call(
    task: Task,
    subject: Subject,
    calls: list[tuple[Any, ...]],
    twice: bool = False,
    hidden: bool = False,
) -> list[Outcome]:
    name, seconds = task.exercise.id, task.exercise.seconds * (SLOWDOWN if task.stand_ins else 1)
    return subject.call(Request(name, calls, task.ban, twice, hidden, seconds, task.stand_ins))


def _try(task: Task, subject: Subject, key: Key) -> Trial:
    calls = [probe.arguments() for probe in key.probes]
    outcomes = _call(task, subject, calls, task.exercise.random, hidden=key is task.hidden)
    return Trial.of(task.exercise, key, outcomes)


def _by_outputs(task: Task, subject: Subject, survey: Survey) -> Verdict:
    public = _try(task, subject, task.public)
    trials = [public]
    if task.hidden and credit(trials) > 0:
        trials.append(_try(task, subject, task.hidden))
    earned = 0 if _handed_over(trials) else credit(trials)
    if earned == 1:
        printed = public.cases[0].outcome.printed
        return replace(task.verdict("passed", 1, cautions(public)), printed=printed)
    verdict = _explained(task, subject, survey, public, earned)
    if earned < credit([public]) and not _handed_over([public]):
        verdict = replace(verdict, findings=[*verdict.findings, _hidden_failure(trials[-1])])
    return verdict


def _in_tiers(task: Task, subject: Subject, survey: Survey) -> Verdict:
    """Such a call is slow, so where there are hidden probes the public ones only explain a zero."""
    assert task.exercise.tiers
    trial = _try(task, subject, task.hidden or task.public)
    if not trial.failing:
        earned, text = min(task.exercise.tiers(readings_of(case.seen)) for case in trial.cases)
        earned *= penalty([trial])
        findings = [Finding(None, text)]
        if not task.hidden:
            findings += _forecast(task.exercise, max(case.outcome.seconds for case in trial.cases))
        if trial.changed:
            findings.append(changed(replace(trial, key=task.public)))
        return task.verdict("passed" if earned == 1 else "failed", earned, findings)
    raised = trial.failing[0].outcome.raised
    if raised and raised.cause == "timeout":
        return task.verdict("timeout", 0, [stopped(raised)])
    public = _try(task, subject, task.public) if task.hidden else trial
    if not public.failing:
        return task.verdict("failed", 0, [_hidden_failure(trial)])
    return _explained(task, subject, survey, public, 0)


def _forecast(exercise: Exercise, seconds: float) -> list[Finding]:
    texts = ["This is an estimate: a course's grader makes other data."]
    if exercise.seconds and seconds > exercise.seconds / 3:
        texts.append(
            f"It took {seconds:.0f} s of processor time here. The grader stops it at "
            f"{exercise.seconds:g} s, perhaps on a slower machine, and it then earns nothing."
        )
    return [Finding(None, text) for text in texts]


def _explained(
    task: Task, subject: Subject, survey: Survey, public: Trial, earned: float
) -> Verdict:
    if handed := _handed_over([public]):
        return task.verdict("failed", 0, [stopped(handed)])
    findings = diagnose(public, survey, partial(_call, task, subject))
    stops = [
        case.outcome.raised
        for case in public.cases
        if case.outcome.raised
        and (case.probe.level == ORDINARY or case.outcome.raised.cause == "timeout")
    ]
    verdict = task.verdict(_status(stops[0]) if stops else "failed", earned, findings)
    printed = (public.failing or public.cases)[0].outcome.printed
    return replace(verdict, evidence=evidence(_as_far_as_run(public)), printed=printed)


def _as_far_as_run(trial: Trial) -> Trial:
    """The probes after one that ran out of time were never tried."""
    for count, case in enumerate(trial.cases, 1):
        if case.outcome.raised and case.outcome.raised.cause == "timeout":
            return replace(trial, cases=trial.cases[:count])
    return trial


def _status(raised: Raised) -> Status:
    if raised.cause == "handed-over":
        return "failed"
    return "timeout" if raised.cause == "timeout" else "error"


def _handed_over(trials: list[Trial]) -> Raised | None:
    stops = (case.outcome.raised for trial in trials for case in trial.cases)
    return next((raised for raised in stops if raised and raised.cause == "handed-over"), None)


def _hidden_failure(hidden: Trial) -> Finding:
    """Names the kind of input, and nothing that the student's code could have put there."""
    case = min(hidden.failing or hidden.cases, key=lambda case: case.probe.level)
    return Finding(
        None,
        f"It fails on a hidden input of this kind: {case.probe.kind}. Hidden inputs differ from "
        "the public ones only in their values: does your code rely on particular ones?",
    )
