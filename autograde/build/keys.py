"""Running the references and the mistakes on the probes, to make the stored answers."""

import hashlib
import re
from dataclasses import replace
from typing import Any

import numpy as np

from autograde.build import code, materials, text
from autograde.build.materials import BuildError
from autograde.judge import catalog
from autograde.judge.answer_key import Key, Known, Sheet
from autograde.judge.authoring.exercise import Exercise
from autograde.judge.authoring.mistake import Function, Mistake
from autograde.judge.authoring.probe import Draw, Probe
from autograde.judge.calling.local import Local
from autograde.judge.calling.subject import Request
from autograde.judge.diagnosis.influence import Caller, influence
from autograde.judge.scoring.cases import Trial, observe, split

PUBLIC_SEED = "public"


def caller(exercise: Exercise, function: Function) -> Caller:
    subject = Local({exercise.id: function})
    return lambda calls, twice=exercise.random: subject.call(
        Request(exercise.id, calls, twice=twice)
    )


def tried(exercise: Exercise, key: Key, function: Function) -> Trial:
    outcomes = caller(exercise, function)([probe.arguments() for probe in key.probes])
    return Trial.of(exercise, key, outcomes)


def key_for(exercise: Exercise, reference: Function, seed: str) -> Key:
    """Probes and expected values. Hashing keeps probes from giving away the seed, or each other."""
    digest = hashlib.sha256(f"{seed}/{exercise.id}".encode()).digest()
    draw = Draw(np.random.default_rng(int.from_bytes(digest, "big")), reference.__globals__)
    probes = list(exercise.probes(draw))
    expected: list[tuple[Any, ...] | None] = [None] * len(probes)
    if exercise.measure is None:
        outcomes = caller(exercise, reference)([probe.arguments() for probe in probes])
        for i, (probe, outcome) in enumerate(zip(probes, outcomes, strict=True)):
            if outcome.raised:
                raise BuildError(f"{exercise.id}: the reference raises {outcome.raised.text}")
            expected[i] = observe(exercise, probe, outcome, split(exercise, outcome.value)).outputs
    return Key(code.parameters(reference), probes, expected)


def hidden_keys(lesson: str, seed: str) -> dict[str, Key]:
    references = materials.references(lesson)
    exercises = catalog.lesson(lesson).exercises
    return {name: key_for(e, references[name], seed) for name, e in exercises.items()}


def public_key(lesson: str, exercise: Exercise) -> Key:
    reference = materials.references(lesson)[exercise.id]
    key = key_for(exercise, reference, PUBLIC_SEED)
    exact = exercise.measure is None
    return replace(
        key,
        sizes=[_sizes(reference, key.parameters, probe) for probe in key.probes],
        depends=influence(exercise, key.probes, caller(exercise, reference)) if exact else [],
        known=[_known(exercise, key, m) for m in materials.mistakes(lesson, exercise.id)],
    )


def _sizes(reference: Function, parameters: list[str], probe: Probe) -> dict[str, int]:
    """B, N and so on, by reading "x (B, N)" in the docstring against the probe's arrays."""
    arguments = dict(zip(parameters, probe.args, strict=True))
    shapes = (reference.__doc__ or "").partition("Shapes:")[2].partition("->")[0]
    sizes: dict[str, int] = {}
    for name, letters in re.findall(r"(\w+) \(([^()]*)\)", shapes):
        shape = getattr(arguments.get(name), "shape", ())
        for letter, size in zip(map(str.strip, letters.split(",")), shape, strict=False):
            if re.fullmatch("[A-Z]", letter):
                sizes.setdefault(letter, size)
    return sizes


def _known(exercise: Exercise, key: Key, mistake: Mistake) -> Known:
    cases = tried(exercise, key, mistake.function).cases
    seen = [case.seen if case.wrong or case.seen.changed else None for case in cases]
    name = f"{exercise.id}: the mistake {mistake.id}"
    if not any(seen):
        raise BuildError(f"{name} passes every probe; add one that exposes it")
    if not mistake.raises and all(s.outputs is None for s in seen if s):
        raised = next(case.outcome.raised for case in cases if case.outcome.raised)
        raise BuildError(f"{name} only raises ({raised.text}); give it a `raises` pattern")
    return Known(mistake.id, mistake.explanation, mistake.raises, seen)


def sheet_for(lesson: str) -> Sheet:
    exercises = catalog.lesson(lesson).exercises
    references, questions = materials.references(lesson), text.questions(lesson)
    return Sheet(
        lesson=lesson,
        keys={name: public_key(lesson, exercise) for name, exercise in exercises.items()},
        points={name: exercise.points for name, exercise in exercises.items()},
        hints={part.id: part.hints for part in text.parts(lesson) if isinstance(part, text.Slot)},
        questions={question.id: question.points for question in questions},
        earlier=text.earlier(lesson),
        before=materials.lessons_before(lesson),
        answers={name: code.solved(function) for name, function in references.items()}
        | {question.id: question.answer for question in questions},
    )
