"""The judge's records as messages. Each field is checked, since student code can write them."""

import math
from typing import Any

import numpy as np

from autograde.judge.calling.plain_data import LONGEST_WORD
from autograde.judge.calling.subject import Opaque, Outcome, Raised, Survey
from autograde.runner.channel import Message, garbled
from autograde.runner.values import pack, text, unpack

MOST_NAMES = 10_000


def raised_fields(raised: Raised | None) -> list[str] | None:
    return [raised.cause, raised.text, raised.line, raised.where] if raised else None


def survey_message(survey: Survey) -> Message:
    problem = raised_fields(survey.problem)
    return ["survey", survey.state, problem, survey.uses, survey.unused, survey.data, survey.own]


def outcome_message(outcome: Outcome) -> Message:
    values = pack([outcome.value, outcome.again, outcome.touched])
    return ["outcome", values, raised_fields(outcome.raised), outcome.printed, outcome.seconds]


def read_raised(fields: Any) -> Raised:
    match fields:
        case ["exception" | "crash" | "handed-over" as cause, str(what), str(line), str(where)]:
            return Raised(cause, text(what), text(line), text(where))
    raise garbled()


def read_survey(message: Message) -> Survey:
    match message:
        case ["survey", "broken", problem, [], [], [], True]:
            return Survey("broken", read_raised(problem))
        case ["survey", "missing" | "stub" | "written" as state, None, uses, unused, data, own] if (
            _all(uses, str) and _all(data, str) and _all(unused, int) and type(own) is bool
        ) and all(0 <= position < MOST_NAMES for position in unused):
            return Survey(state, None, _names(uses), tuple(unused), _names(data), own)
    raise garbled()


def read_outcome(message: Message, arguments: int) -> Outcome:
    try:
        kind, values, raised, printed, seconds = message
        value, again, touched = unpack(values)
        touched = tuple((position, after) for position, after in touched)
        positions = [position for position, _ in touched]
        if (
            kind == "outcome"
            and _all(positions, int)
            and positions == sorted(set(positions).intersection(range(arguments)))
            and _is_plain([value, again, touched])
            and type(seconds) is float
            and 0 <= seconds < math.inf
        ):
            problem = None if raised is None else read_raised(raised)
            return Outcome(value, problem, touched, again, text(printed), seconds)
    except Exception:
        raise garbled() from None
    raise garbled()


def read_ending(message: Message) -> tuple[bool, list[str]]:
    """Whether the process is fit for another exercise, and the packages that were not found."""
    match message:
        case ["clean" | "spoiled" as state, missed] if _all(missed, str):
            names = [name for name in missed if name.isidentifier() and len(name) <= 60]
            return state == "clean", names[:10]
    raise garbled()


def _all(items: Any, kind: type) -> bool:
    return type(items) is list and len(items) <= MOST_NAMES and all(type(i) is kind for i in items)


def _names(names: list[str]) -> tuple[str, ...]:
    return tuple(text(name, 200) for name in names)


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    if type(value) is str:
        return len(value) <= LONGEST_WORD and value.isprintable()
    return value is None or type(value) in (bool, int, float, np.ndarray, Opaque)
