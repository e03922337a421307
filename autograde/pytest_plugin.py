"""`pytest --notebook PATH`: one test for each exercise. Without that option it does nothing."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from autograde.course.results import Result
    from autograde.judge.scoring.verdict import Verdict


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--notebook",
        action="append",
        default=[],
        metavar="PATH",
        help="run the MLP course's public checks on this notebook, and no other tests",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> bool | None:
    """Takes the place of pytest's own search, which would read `[1]` in a file's name as a test."""
    config = session.config
    if not config.option.notebook:
        return None
    paths = [Path(given) for given in config.option.notebook]
    results = _results(paths)
    if all(isinstance(result, str) for result in results):
        pytest.exit(" ".join(map(str, results)), returncode=2)
    for path, result in zip(paths, results, strict=True):
        parent = Notebook.from_parent(session, path=path.resolve(), nodeid=path.as_posix())
        if isinstance(result, str):
            session.items.append(UnreadTest.from_parent(parent, name="reading", cause=result))
            continue
        session.items += [
            ExerciseTest.from_parent(parent, name=verdict.id, verdict=verdict)
            for verdict in result.exercises
        ]
    for item in session.items:
        config.hook.pytest_itemcollected(item=item)
    config.hook.pytest_collection_modifyitems(session=session, config=config, items=session.items)
    session.testscollected = len(session.items)
    config.hook.pytest_collection_finish(session=session)
    return True


def _results(paths: list[Path]) -> list[Result | str]:
    """In place of a result, why that file could not be checked."""
    from autograde.course.files import CourseError
    from autograde.handout import IS_STUDENTS_COPY

    if IS_STUDENTS_COPY:
        from autograde.handout.checking import check_files
    else:
        from autograde.course.checking import check_files
    try:
        return [*check_files(paths)]
    except CourseError as error:
        return [str(error)] if len(paths) == 1 else [_results([path])[0] for path in paths]


class Notebook(pytest.File):
    def collect(self) -> list[pytest.Item]:
        return [item for item in self.session.items if item.parent is self]


class ExerciseTest(pytest.Item):
    def __init__(self, *, verdict: Verdict, **options: Any) -> None:
        super().__init__(**options)
        self.verdict = verdict
        self.user_properties += [("score", verdict.score), ("max_score", verdict.max_score)]

    def runtest(self) -> None:
        from autograde.judge import card

        if self.verdict.status != "passed":
            pytest.fail(card.text(self.verdict), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class UnreadTest(pytest.Item):
    def __init__(self, *, cause: str, **options: Any) -> None:
        super().__init__(**options)
        self.cause = cause

    def runtest(self) -> None:
        pytest.fail(self.cause, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
