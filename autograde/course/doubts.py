"""Signs that an answer fails in the grader for a reason that is not the student's."""

import ast
import re
import sys
import sysconfig
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autograde.course.files import digest
from autograde.judge.scoring.verdict import listed

PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
NOT_IMPORTED = re.compile(r"ModuleNotFoundError|ImportError|NameError")
NO_SUCH_NAME = re.compile(
    r"AttributeError: module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"
    r"|ImportError: cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)
REMOVED = re.compile(r"`(np\.\w+)` was removed in the NumPy")
# What has been added to the grammar since 3.10 begins like this. The parser takes long to load.
MAY_BE_NEW = re.compile(r"""\b[rR]?[fFtT][rR]?["']|\bexcept\b|\btype \w|(def|class) \w+\[|\[.*\*""")


@dataclass(frozen=True)
class Doubt:
    kind: str  # of the hold
    cause: str  # the same words for all students who have it


def lacking(errors: Collection[str], missed: Collection[str], ran_on: str) -> Doubt | None:
    """From the errors that an answer gave, the packages not found, and the student's Python."""
    if missed and any(map(NOT_IMPORTED.search, errors)):
        return Doubt("lacking", f"The grader lacks {listed(sorted(missed))}.")
    for error in errors:
        if removed := REMOVED.search(error):
            return Doubt("lacking", f"The grader's NumPy no longer has `{removed[1]}`.")
        if (found := NO_SUCH_NAME.search(error)) and f"Python {ran_on}" != PYTHON:
            module, name = found["module"] or found["source"], found["name"] or found["imported"]
            if module.partition(".")[0] in sys.stdlib_module_names:
                return Doubt("lacking", f"The grader's {PYTHON} has no `{module}.{name}`.")
    return None


def newer_syntax(sources: Collection[str]) -> Doubt | None:
    """Of statements that this Python cannot compile."""
    if any(_is_newer(source) for source in sources if MAY_BE_NEW.search(source)):
        return Doubt("lacking", f"The code needs a newer Python than the grader's {PYTHON}.")
    return None


def _is_newer(source: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)
    except SyntaxError:
        return _parses_as_newest(source)
    return False


def _parses_as_newest(source: str) -> bool:
    import libcst

    try:
        libcst.parse_module(source + "\n")
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError):
        return False
    return True


def passed_at_home(name: str) -> Doubt:
    return Doubt("disputed", f"`{name}` did better in the notebook's saved check than here.")


@cache
def environment() -> str:
    """It changes when Python does, or when a package is installed or upgraded."""
    packages = Path(sysconfig.get_path("purelib")).glob("*.dist-info")
    return digest(sys.version, *sorted(path.name for path in packages))[:12]
