"""How long a notebook's check takes, for every right and wrong answer that the course lists.

The capstone is left out, since its check trains a network.
"""

import statistics
import time
from typing import Any

import numpy as np

from autograde import lab
from autograde.build import code
from autograde.build.materials import OURS
from autograde.judge.catalog import INSTALLED


def timings(lesson: str) -> dict[str, float]:
    references = OURS.references(lesson)
    solved = {"__name__": "__main__", "np": np, **OURS.references_up_to(lesson)}
    answers = [(name, "reference", code.solved(f)) for name, f in references.items()]
    listed = [*OURS.accepted(lesson), *OURS.mistakes(lesson)]
    found = {}
    for name, label, source in answers + [(a.exercise, a.id, code.as_cell(a)) for a in listed]:
        if not INSTALLED.lesson(lesson).exercises[name].tiers:
            namespace: dict[str, Any] = dict(solved)
            for cell in [*(source for _, _, source in answers), source]:
                exec(cell, namespace)
            lab.begin(lesson, namespace)
            start = time.perf_counter()
            lab.check(name)._repr_html_()
            found[f"{name}, {label}"] = time.perf_counter() - start
    return found


def main() -> None:
    found = {k: v for lesson in INSTALLED.lesson_names() for k, v in timings(lesson).items()}
    print(f"{len(found)} checks: median {1000 * statistics.median(found.values()):.1f} ms")
    for label in sorted(found, key=found.__getitem__, reverse=True)[:3]:
        print(f"{1000 * found[label]:6.0f} ms  {label}")


if __name__ == "__main__":
    main()
