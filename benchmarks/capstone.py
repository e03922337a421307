"""The accuracy and CPU time of the capstone's right answers, on the data of ten course seeds.

Exits with 1 if the reference misses the top tier on any of them.
"""

from threadpoolctl import threadpool_limits

from autograde.build import keys
from autograde.build.materials import OURS
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.cases import readings_of
from autograde.lessons.deep_mlp.capstone import TIERS

LESSON, NAME, SEEDS = "09_deep_mlp", "train_classifier", 10


def main() -> None:
    exercise, reference = INSTALLED.lesson(LESSON).exercises[NAME], OURS.references(LESSON)[NAME]
    answers = {"reference": reference} | {a.id: a.function for a in OURS.accepted(LESSON, NAME)}
    runs: dict[str, list[tuple[float, float]]] = {label: [] for label in answers}
    for seed in range(SEEDS):
        key = keys.key_for(exercise, reference, f"course {seed}")
        for label, function in answers.items():
            with threadpool_limits(1):
                (case,) = keys.tried(exercise, key, function).cases
            runs[label].append((readings_of(case.seen)["accuracy"].value, case.outcome.seconds))
    top = TIERS[0][0]
    for label, found in runs.items():
        right, seconds = zip(*found, strict=True)
        print(
            f"{label}: {min(right):.1%} to {max(right):.1%}, top tier on "
            f"{sum(r >= top for r in right)} of {SEEDS} seeds, at most {max(seconds):.1f} s"
        )
    raise SystemExit(min(runs["reference"])[0] < top)


if __name__ == "__main__":
    main()
