"""The public checks on saved notebooks, for `autograde check` and for pytest."""

from dataclasses import replace
from pathlib import Path

from autograde.build.materials import OURS
from autograde.course.files import CourseError
from autograde.course.marker import LessonMarker
from autograde.course.results import Result
from autograde.runner.runner import Runner
from autograde.submission.alongside import beside
from autograde.submission.answers import Master, Submission, Unreadable, read_submission


def check_files(paths: list[Path]) -> list[Result]:
    for path in paths:
        if not path.is_file():
            raise CourseError(f"{path} is {'a folder' if path.is_dir() else 'not there'}.")
    with Runner() as runner:
        from autograde.build.notebook import edition  # slow, and the runner warms up meanwhile

        masters = [
            _with_retired(edition(OURS, name).master()) for name in OURS.catalog.lesson_names()
        ]
        submissions = []
        for path in paths:
            try:
                submissions.append(read_submission(path, masters))
            except Unreadable as error:
                raise CourseError(f"{path}: {error.cause}") from None
        return [_result(runner, *pair) for pair in zip(paths, submissions, strict=True)]


def _with_retired(master: Master) -> Master:
    retired = (
        n for n, each in OURS.catalog.lesson(master.lesson).exercises.items() if each.retired
    )
    return replace(master, exercises=(*master.exercises, *retired))


def _result(runner: Runner, path: Path, submission: Submission) -> Result:
    """A notebook of another edition is marked on the exercises that it has."""
    sheet = OURS.catalog.sheet(submission.lesson)
    is_older = submission.built and submission.built not in sheet.built
    names = [
        n for n in sheet.keys if n in (submission.program.present if is_older else sheet.points)
    ]
    modules = beside(path, submission.program.imports)
    marks, notes = LessonMarker(OURS, sheet, {}).mark(runner, submission, names, modules)
    verdicts = [mark.told for mark in marks]
    maximum = round(sum(verdict.max_score for verdict in verdicts), 2)
    notes = [*(note for note in submission.notes if not is_older), *notes]
    notes += ["A newer edition is installed: see autograde upgrade."] * bool(is_older)
    return Result(
        *(path.stem, submission.lesson, maximum, verdicts, submission.code, submission.written),
        file=submission.name,
        notes=notes,
    )
