"""From a failed trial on the public probes to what the student is told."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import permutations

from autograde.judge.authoring.probe import Seed
from autograde.judge.calling.subject import Raised, Survey
from autograde.judge.diagnosis import patterns
from autograde.judge.diagnosis.influence import Caller, influence
from autograde.judge.diagnosis.known_mistakes import CHANGED, recognise
from autograde.judge.scoring.cases import MALFORMED, REPEATS, UNSPLIT, Case, Trial, readings_of
from autograde.judge.scoring.compare import describe, same
from autograde.judge.scoring.verdict import Finding, listed

Moves = Callable[[], list[list[int]]]


def diagnose(trial: Trial, survey: Survey, call: Caller) -> list[Finding]:
    known, left = recognise(trial)
    findings = [Finding(mistake.id, mistake.explanation) for mistake in known]
    # A call that raised has no outputs to reason about.
    outputs = sorted({o for i, o in left if o != CHANGED and not trial.cases[i].outcome.raised})
    raising = [case for case in trial.failing if case.outcome.raised]
    if outputs:
        unlisted = _unlisted(trial, outputs, survey, call)
        # An output in another's place can look like a mistake in it.
        findings = unlisted if unlisted[0].mistake == "wrong-order" else findings + unlisted
    if raising:
        # Python drops the code after an endless loop, whose arguments then seem to be unused.
        ended = all(c.outcome.raised and c.outcome.raised.cause != "timeout" for c in raising)
        if not findings and ended and survey.unused and survey.data:
            findings.append(_no_effect("Your function", trial, list(survey.unused), survey))
        findings += _exception(trial, raising[0], call, named=bool(findings))
    if any(output == CHANGED for _, output in left):
        findings.append(changed(trial))
    return list(dict.fromkeys(findings))


def changed(trial: Trial) -> Finding:
    names = listed([trial.key.parameters[position] for position in trial.changed])
    return Finding(
        "changed-argument",
        f"Your function changes {names}, which its caller still needs. `+=`, `-=` and "
        "assignment to a slice write into the array that was passed: make a new one.",
    )


def stopped(raised: Raised, kind: str = "") -> Finding:
    """A call or a definition that gave no result."""
    where = f" ({raised.where})" if raised.where else ""
    if raised.cause == "handed-over":
        text = (
            f"Your answer hands its work to `{raised.text}`{where}, so it earns nothing. Write it "
            "in NumPy; you may compare it with a ready-made in a cell of its own."
        )
        return Finding("handed-over", text, raised.line)
    if raised.cause != "exception":
        return Finding(None, raised.text, raised.line)
    if raised.text.startswith("NotImplementedError"):
        text = f"The stub's `raise NotImplementedError()` is still there{where}, and ends the call."
        return Finding("stub-line-left-in", text)
    on = f"On this input ({kind}) your" if kind else "Your"
    return Finding(None, f"{on} code raised{where}: {raised.text}", raised.line)


def _exception(trial: Trial, case: Case, call: Caller, named: bool) -> Iterator[Finding]:
    raised = case.outcome.raised
    assert raised is not None
    if not named and raised.cause == "exception":
        for output in range(len(trial.exercise.outputs)):
            if finding := patterns.wrong_for_a_kind_of_input(patterns.Output(trial, output, call)):
                yield finding
                break
    yield stopped(raised, case.probe.kind)


def _unlisted(trial: Trial, outputs: list[int], survey: Survey, call: Caller) -> list[Finding]:
    returned = [case for case in trial.failing if not case.outcome.raised]
    if all(case.outcome.value is None for case in returned):
        text = (
            f"Your function returns None (input: {returned[0].probe.kind}). Is a `return` missing?"
        )
        return [Finding("missing-return", text)]
    if trial.exercise.measure:
        return [_readings(returned[0])]
    if whole := _packing(trial, returned) or _unsteady(returned[0], call):
        return [whole]
    moves = cache(lambda: influence(trial.exercise, trial.key.probes, call))
    return [_output(patterns.Output(trial, output, call), survey, moves) for output in outputs]


def _unsteady(case: Case, call: Caller) -> Finding | None:
    if case.outcome.touched or any(isinstance(arg, Seed) for arg in case.probe.args):
        return None
    (outcome,) = call([case.probe.args], twice=True)
    if outcome.raised or same(outcome.again, outcome.value, 1e-9):
        return None
    return Finding(
        "differs-every-call",
        "Two calls with the same arguments gave different results. Nothing in this function should "
        "be drawn at random, or depend on what an earlier call has left behind.",
    )


def _readings(case: Case) -> Finding:
    assert case.seen.outputs
    readings = readings_of(case.seen)
    if not readings:
        return Finding(None, case.seen.outputs[0][MALFORMED])
    off = {name: reading for name, reading in readings.items() if not reading.ok}
    if list(off) == [REPEATS]:
        return Finding(
            "same-every-call",
            "Two calls in a row gave the same result, which should be random. Draw from the `rng` "
            "that you are given, and do not make or seed a generator inside the function.",
        )
    told = "; ".join(
        "{}: {} where {} is expected".format(*reading.worded(name)) for name, reading in off.items()
    )
    return Finding(None, f"On this input ({case.probe.kind}), {told}. The cause is not known.")


def _packing(trial: Trial, returned: list[Case]) -> Finding | None:
    """Faults of the tuple, as opposed to faults of what it holds."""
    names = trial.exercise.outputs
    wanted = f"`({', '.join(names)})`"
    for case in returned:
        first = case.seen.outputs and case.seen.outputs[0]
        if isinstance(first, dict) and UNSPLIT in first:
            text = f"Your function returns {describe(first[UNSPLIT])}; it should return {wanted}."
            return Finding("wrong-number-of-outputs", text)
    for order in list(permutations(range(len(names))))[1:]:
        if all(
            case.expected
            and same(case.seen.outputs, [case.expected[i] for i in order], trial.exercise.tolerance)
            for case in trial.ordinary
        ):
            yours = ", ".join(names[i] for i in order)
            text = f"The values are right, but you return `({yours})`; the order is {wanted}."
            return Finding("wrong-order", text)
    return None


def _output(output: patterns.Output, survey: Survey, moves: Moves) -> Finding:
    trial = output.trial
    plainly_wrong = any(sample.wrong for sample in output.ordinary)
    if plainly_wrong and survey.unused and survey.data:
        return _no_effect("Your function", trial, list(survey.unused), survey)
    for clue in patterns.OF_FORM:
        if finding := clue(output):
            return finding
    if plainly_wrong:
        ignored = set(trial.key.depends[output.position]) - set(moves()[output.position])
        if len(trial.exercise.outputs) == 1:
            ignored |= set(survey.unused)
        if ignored:
            return _no_effect(output.name, trial, sorted(ignored), survey)
    for clue in patterns.OF_VALUES:
        if finding := clue(output):
            return finding
    kind = output.wrong[0].case.probe.kind
    scope = (
        "is wrong" if plainly_wrong else f"is right on ordinary inputs but wrong on this: {kind}"
    )
    return Finding(None, f"{output.name} {scope}. The cause is not known: compare the values.")


def _no_effect(subject: str, trial: Trial, positions: list[int], survey: Survey) -> Finding:
    names = listed([trial.key.parameters[position] for position in positions])
    if survey.data and set(positions) & set(survey.unused):
        return Finding(
            "notebook-global",
            f"Your function never reads its argument {names}, and reads "
            f"{listed(list(survey.data))} from the notebook outside it. Did you mean the argument?",
        )
    text = f"{subject} does not depend on {names}, and the right answer does."
    return Finding("argument-ignored", text)
