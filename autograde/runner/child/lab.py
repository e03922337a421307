"""`autograde.lab` as an answer finds it. Each name behaves as at home, or raises.

Data and figures are the real modules. The rest only shows things, which nobody here would see.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from sys import _getframe
from typing import Any, NoReturn

REAL = ("lab/data.py", "lab/plots.py", "lab/tables.py", "lab/views.py", "lessons/*/figures.py")
OF_A_LESSON = re.compile(r"^from autograde\.lessons\.(\w+)(?:\.| import )(\w+)", re.M)


def real_sources() -> dict[str, str]:
    """By module. They are read before confinement, and students have them anyway."""
    package = Path(__file__).parents[2]
    paths = [path for pattern in REAL for path in package.glob(pattern)]
    for path in (importers := [*paths, *package.glob("lessons/*/lesson.md")]):
        for folder, module in OF_A_LESSON.findall(path.read_text("utf-8")):
            if (imported := package / "lessons" / folder / f"{module}.py") not in paths:
                paths.append(imported)
                importers.append(imported)
    return {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path.read_text("utf-8")
        for path in paths
    }


def _refuse(what: str) -> NoReturn:
    raise RuntimeError(f"{what} is not available during grading: take it out of your answer")


class _Card:
    def __getattr__(self, name: str) -> NoReturn:
        _refuse("the result of `check`")

    def __repr__(self) -> NoReturn:
        _refuse("the result of `check`")


class _Handle:
    def display(self, obj: Any, **options: Any) -> None: ...

    def update(self, obj: Any, **options: Any) -> None: ...


def progress(items: Iterable[Any], label: str) -> Iterator[Any]:
    yield from list(items)


def ready(*exercises: str) -> bool:
    """As under nbgrader, experiments are passed over. An answer must not depend on that."""
    if _getframe(1).f_code.co_name != "<module>":
        _refuse("`ready`")
    return False


def check(exercise: Any) -> _Card:
    return _Card()


def display(*objects: Any, display_id: Any = None, **options: Any) -> _Handle | None:
    return _Handle() if display_id else None


def begin(lesson: str, namespace: dict[str, Any]) -> None: ...


def explore(draw: Any, discussed: Any = (), **controls: Any) -> None: ...


def hint(exercise: Any) -> None: ...


def solution(which: Any, insist: bool = False) -> None: ...


def stub(exercise: Any) -> None: ...


def summary() -> None: ...


def use_hidden_probes() -> None: ...


STAND_INS = {
    function.__name__: function
    for function in (
        *(begin, check, explore, hint, progress),
        *(ready, solution, stub, summary, use_hidden_probes),
    )
}
NOTEBOOK = {"check": check, "hint": hint, "solution": solution, "ready": ready, "display": display}
