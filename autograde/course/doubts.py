"""Signs that an answer fails in the grader for a reason that is not the student's."""

import re
import sys
import sysconfig
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autograde.course.files import digest
from autograde.judge.calling.subject import Request
from autograde.judge.scoring.verdict import listed
from autograde.runner.runner import Runner
from autograde.submission.cells import Cell
from autograde.submission.slicer import Program

PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
NOT_IMPORTED = re.compile(r"ModuleNotFoundError|ImportError|NameError")
NO_SUCH_NAME = re.compile(
    r"AttributeError: module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"
    r"|ImportError: cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)
REMOVED = re.compile(r"`(np\.\w+)` was removed in the NumPy")
# What has been added to the grammar since 3.10 begins like this. The parser takes long to load.
MAY_BE_NEW = re.compile(r"""\b[rR]?[fFtT][rR]?["']|\bexcept\b|\btype \w|(def|class) \w+\[""")
# It runs confined, as native code on a student's text could crash or take for ever.
PARSER = """import ast, libcst
def is_newer(source):
    try:
        ast.parse(source)
    except SyntaxError:
        return bool(libcst.parse_module(source + "\\n"))
"""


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


def newer_syntax(runner: Runner, sources: Collection[str]) -> Doubt | None:
    """Of statements that this Python cannot compile."""
    if not (calls := [(source,) for source in sources if MAY_BE_NEW.search(source)]):
        return None
    with runner.subject(Program([Cell("code", PARSER)], ["is_newer"])) as parser:
        if not any(outcome.value for outcome in parser.call(Request("is_newer", [*calls]))):
            return None
    return Doubt("lacking", f"The code needs a newer Python than the grader's {PYTHON}.")


def passed_at_home(name: str) -> Doubt:
    return Doubt("disputed", f"`{name}` did better in the notebook's saved check than here.")


@cache
def environment() -> str:
    """It changes when Python does, or when a package is installed or upgraded."""
    packages = Path(sysconfig.get_path("purelib")).glob("*.dist-info")
    return digest(sys.version, *sorted(path.name for path in packages))[:12]
