"""Made-up submissions, put together from a lesson's references, mistakes and accepted answers."""

import random

from autograde.build import code, materials, notebook
from autograde.judge import catalog

ANSWERS = [
    "I am not sure. I think it depends on the size of the batch.",
    "Because the result would be different each time otherwise.",
]


def made_up(lesson: str, rng: random.Random, skill: float) -> dict[str, str]:
    """Sources by cell id. `skill` is the chance of getting each exercise right."""
    sheet, answers = catalog.sheet(lesson), {}
    for name, reference in materials.references(lesson).items():
        right = [code.solved(reference), *map(code.as_cell, materials.accepted(lesson, name))]
        wrong = materials.mistakes(lesson, name)
        if rng.random() < skill:
            answers[name] = rng.choice(right)
        elif rng.random() < 0.85:  # as in a real class, a few mistakes are much the commonest
            (mistake,) = rng.choices(wrong, [1 / rank**2 for rank in range(1, len(wrong) + 1)])
            answers[name] = code.as_cell(mistake)
    for id in sheet.questions:
        written = [sheet.answers[id], rng.choice(ANSWERS), notebook.UNANSWERED]
        answers[f"question-{id}"] = rng.choices(written, [3 * skill, 1, 0.5])[0]
    return answers
