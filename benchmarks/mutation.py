"""Mutate the references, and judge each mutant by the course's public checks alone.

Exits with 1 if a mutant earns full marks and `survivors.toml` does not say why it is right.
The capstone is left out: any training that reaches its accuracy is right.
"""

import linecache
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomllib

from autograde.build import code
from autograde.build.materials import OURS
from autograde.judge.calling.local import Local
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.marking import Marker, Scheme
from autograde.judge.scoring.verdict import Verdict
from benchmarks.mutants import mutants

SURVIVORS = Path(__file__).with_name("survivors.toml")
ROWS = [
    "mutants",
    "caught",
    "  given a diagnosis",
    "  shown the line that raised",
    "  shown the values alone",
    "equivalent or accepted",
    "unexplained survivors",
]


@dataclass(frozen=True)
class Mutant:
    lesson: str
    exercise: str
    line: str
    source: str

    def verdict(self) -> Verdict:
        namespace = {"__name__": "__main__", "np": np, **OURS.references_up_to(self.lesson)}
        for reference in OURS.references(self.lesson).values():
            exec(code.solved(reference), namespace)
        linecache.cache["<mutant>"] = (0, None, self.source.splitlines(True), "<mutant>")
        exec(compile(self.source, "<mutant>", "exec"), namespace)
        scheme = Scheme(INSTALLED.lesson(self.lesson), INSTALLED.sheet(self.lesson))
        return Marker(scheme, Local(namespace)).mark(self.exercise)


def all_mutants() -> list[Mutant]:
    return [
        Mutant(lesson, name, line, source)
        for lesson in INSTALLED.lesson_names()
        for name, reference in OURS.functions(lesson).items()
        if not INSTALLED.lesson(lesson).exercises[name].tiers
        for line, source in mutants(code.solved(reference)).items()
    ]


def excused() -> set[tuple[str, str]]:
    reasons = tomllib.loads(SURVIVORS.read_text(encoding="utf-8")).values()
    return {(name, line) for group in reasons for name, lines in group.items() for line in lines}


def main() -> None:
    counts, right = Counter[str](), excused()
    for mutant in all_mutants():
        verdict = mutant.verdict()
        counts["mutants"] += 1
        if verdict.status != "passed":
            counts["caught"] += 1
            if verdict.mistake:
                counts["  given a diagnosis"] += 1
            elif any(finding.line for finding in verdict.findings):
                counts["  shown the line that raised"] += 1
            else:
                counts["  shown the values alone"] += 1
        elif (mutant.exercise, mutant.line) in right:
            counts["equivalent or accepted"] += 1
        else:
            counts["unexplained survivors"] += 1
            print(f"survives in {mutant.exercise}: {mutant.line}")
    print(*(f"{counts[label]:5} {label}" for label in ROWS), sep="\n")
    raise SystemExit(bool(counts["unexplained survivors"]))


if __name__ == "__main__":
    main()
