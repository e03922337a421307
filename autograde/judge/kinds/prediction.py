"""Committing to an outcome before an experiment runs. Any of the options earns the points."""

import inspect
import textwrap

from autograde.judge.authoring.choices import Option
from autograde.judge.authoring.exercise import Exercise
from autograde.judge.authoring.probe import Draw, Probe
from autograde.judge.calling.subject import Opaque, Subject, Survey
from autograde.judge.kinds.kind import Cell, Kind
from autograde.judge.scoring.task import Task
from autograde.judge.scoring.verdict import Finding, Verdict

AFTERWARDS = "Run the experiment below, and then open this"


class Predictions(Kind):
    is_drawn_again = False

    def probes(self, exercise: Exercise, draw: Draw) -> list[Probe]:
        return [Probe("your prediction", ())]

    def cell(self, exercise: Exercise, draw: Draw) -> Cell:
        options = list(exercise.declared())
        lines = [
            textwrap.fill(f'"{each.word}": {each.text}', 92, subsequent_indent="    ")
            for each in options
        ]
        docstring = "\n".join([f"{inspect.getdoc(exercise.declared)}\n", *lines, ""])
        named = {
            _id(each): (f'return "{each.word}"', each.explanation)
            for each in options
            if not each.happens
        }
        starter = "return ...  # one of the words above, in quotes. Any choice earns the points."
        return Cell(docstring, starter, f'return "{_outcome(options).word}"', named)

    def judge(self, task: Task, subject: Subject, survey: Survey) -> Verdict:
        (outcome,) = task.call(subject, [()])
        options, value = list(task.exercise.declared()), outcome.value
        words = " or ".join(f'`"{each.word}"`' for each in options)
        if outcome.raised and outcome.raised.text.startswith("NameError"):
            text = f"Put your choice in quotes: {words}."
            return task.verdict("error", 0, [Finding("not-an-option", text, outcome.raised.line)])
        if outcome.raised:
            return task.stopped(outcome.raised)
        if isinstance(value, Opaque) and value.type_name == "ellipsis":
            return task.verdict("not_attempted", 0, [Finding(None, f"Choose {words}.")])
        if not (chosen := _chosen(value, options)):
            text = f"Your function should return one of the options: {words}."
            return task.verdict("failed", 0, [Finding("not-an-option", text)])
        result = _outcome(options)
        told = [Finding(None, f"You predict: {chosen.text}")]
        if chosen is result:
            told.append(
                Finding(None, f"That is what happens. {result.explanation}", "", AFTERWARDS)
            )
        else:
            text = f"What happens instead: {result.text} {result.explanation}"
            told.append(Finding(_id(chosen), chosen.explanation, "", AFTERWARDS))
            told.append(Finding(None, text, "", AFTERWARDS))
        return task.verdict("passed", 1, told)


def _chosen(value: object, options: list[Option]) -> Option | None:
    """By its word or its whole text, in any letter case. A number needs no quotes."""
    if isinstance(value, list | tuple) and len(value) == 1:
        (value,) = value
    if value is None:
        return None  # an empty answer is not the option "none"
    typed = _bare(f"{value:g}" if isinstance(value, int | float) else str(value))
    return next((each for each in options if typed in (_bare(each.word), _bare(each.text))), None)


def _bare(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split()).strip("\"'.:")


def _outcome(options: list[Option]) -> Option:
    (happens,) = (each for each in options if each.happens)
    return happens


def _id(option: Option) -> str:
    return "predicted-" + "-".join(option.word.lower().split())
