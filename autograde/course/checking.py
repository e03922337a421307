"""The public checks on saved notebooks, for `autograde check` and for pytest."""

from pathlib import Path

from autograde.course.files import CourseError
from autograde.course.marker import Paper
from autograde.course.results import Result
from autograde.judge import catalog
from autograde.runner.runner import Runner
from autograde.submission.answers import Unreadable, read_submission


def check_files(paths: list[Path]) -> list[Result]:
    for path in paths:
        if not path.is_file():
            raise CourseError(f"{path} is {'a folder' if path.is_dir() else 'not there'}.")
    with Runner() as runner:
        from autograde.build.notebook import notebook  # slow, and the runner warms up meanwhile

        papers = {n: Paper(n, notebook(catalog.sheet(n))) for n in catalog.lesson_names()}
        masters, submissions = [paper.master for paper in papers.values()], []
        for path in paths:
            try:
                submissions.append(read_submission(path, masters))
            except Unreadable as error:
                raise CourseError(f"{path}: {error.cause}") from None
        pairs = zip(paths, submissions, strict=True)
        return [papers[each.lesson].mark(runner, path.stem, each) for path, each in pairs]
