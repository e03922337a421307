"""Running a saved notebook's statements in this process, apart from the learner's work in it."""

import __future__

import importlib
import linecache
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from autograde.judge.calling.local import explain, quietly
from autograde.judge.calling.subject import Raised, Survey
from autograde.judge.calling.tripwire import replaced
from autograde.lab.display import show, unseen
from autograde.lab.running import Endless, Watched
from autograde.submission.alongside import beside
from autograde.submission.cells import Statement, SyntaxProblem
from autograde.submission.slicer import PROVIDED, Program

PREFIX = "autograde-saved-"
UNEVALUATED = __future__.annotations.compiler_flag
AS_EVER = ("data", "progress")  # the rest of `lab` acts on the notebook that is open


@dataclass
class Shared:
    """What the reruns of one saved notebook have in common."""

    files: Mapping[str, bytes]  # the learner's own modules
    endless: Endless = field(default_factory=set)
    overrun: dict[Statement, Raised] = field(default_factory=dict)


class Reruns:
    def __init__(self, program: Program, path: Path) -> None:
        self._shared = Shared(beside(path, program.imports))
        self._problems = {n: found for n in program.exercises if (found := program.problem(n))}
        self._replays: list[Rerun] = []

    def fresh(self) -> "Rerun":
        return Rerun(self._shared, self._problems)

    def towards(self, statements: list[Statement]) -> "Rerun":
        """The replay that is furthest along these, so that exercises share their replays."""
        if fit := [each for each in self._replays if each.can_reach(statements)]:
            return max(fit, key=lambda each: len(each.done))
        self._replays.append(Rerun(self._shared, {}))
        return self._replays[-1]


class Rerun(Watched):
    """As in grading, it has a namespace and a folder of its own, with copies of modules."""

    def __init__(self, shared: Shared, problems: dict[str, SyntaxProblem]) -> None:
        self._room = os.path.realpath(tempfile.mkdtemp(prefix=PREFIX))
        weakref.finalize(self, shutil.rmtree, self._room, ignore_errors=True)
        for name, content in shared.files.items():
            Path(self._room, name).parent.mkdir(parents=True, exist_ok=True)
            Path(self._room, name).write_bytes(content)
        self._modules = {"__main__": ModuleType("__main__")}
        super().__init__(vars(self._modules["__main__"]), self._room, shared.endless)
        self.given: dict[str, Any] = {}
        self.done: list[Statement] = []
        self._overrun, self._problems = shared.overrun, problems
        self._failures: dict[Statement, Raised] = {}
        self._is_handed_on = False
        lab = sys.modules["autograde.lab"]
        self._tools: dict[str, Any] = {n: _nothing for n in lab.__all__ if n not in AS_EVER}
        self._tools |= {"ready": lambda *exercises: False, "earlier": self.given.__getitem__}
        self.namespace |= {name: self._tools.get(name) for name in PROVIDED}
        self.namespace |= {"np": np, "lab": lab, "display": show, "get_ipython": _no_kernel}

    def give(self, name: str, function: Any) -> None:
        self.given[name] = function
        self.namespace.setdefault(name, function)

    def can_reach(self, statements: list[Statement]) -> bool:
        return self.done == (statements if self._is_handed_on else statements[: len(self.done)])

    def hand_on(self) -> None:
        """The open notebook now uses its functions, which may import its modules when called."""
        self._is_handed_on = True
        for name, module in self._modules.items():
            if name not in sys.modules and not PathFinder.find_spec(name.partition(".")[0]):
                sys.modules[name] = module

    def advance(self, statements: list[Statement]) -> None:
        """Run those that have not been run. One that fails is passed over."""
        for statement in statements[len(self.done) :]:
            self.done.append(statement)
            self._stopped.clear()
            if raised := self._overrun.get(statement) or self._run(statement):
                self._failures[statement] = raised
                if raised.cause == "timeout":
                    self._overrun[statement] = raised

    def survey(self, name: str) -> Survey:
        if problem := self._problems.get(name):
            return Survey("broken", problem.raised)
        survey = super().survey(name)
        failed = [raised for statement, raised in self._failures.items() if name in statement.binds]
        is_lost = failed and survey.state in ("missing", "stub")
        return Survey("broken", failed[-1]) if is_lost else survey

    def _run(self, statement: Statement) -> Raised | None:
        file = f"<cell {statement.cell}> {statement.line} {os.path.basename(self._room)}"
        source = "\n" * (statement.line - 1) + statement.source + "\n"
        linecache.cache[file] = (0, None, [f"{line}\n" for line in source.split("\n")], file)
        try:
            with quietly():
                code = compile(source, file, "exec", UNEVALUATED, dont_inherit=True)
        except Exception as error:
            return explain(error, self.namespace)
        sys.path_importer_cache.pop(self._room, None)  # a module may just have been written
        return self.run(code, statement.source.startswith(("import ", "from ")))

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Meanwhile the process is this notebook's. Afterwards it is the open one's again."""
        with suppress(ImportError):
            importlib.import_module("solutions")  # which a handout has in the folder that is left
        here = os.getcwd()
        with ExitStack() as stack:
            stack.callback(os.chdir, here)
            os.chdir(self._room)
            system = {"path": [self._room, *sys.path], "dont_write_bytecode": True}
            for each in (
                replaced(vars(sys), system),
                replaced(vars(tempfile), {"tempdir": self._room}),
                replaced(vars(sys.modules["autograde.lab"]), self._tools),
                self._own_modules(here),
                np.printoptions(),
                _own_figures(),
                unseen(),
            ):
                stack.enter_context(each)
            yield

    @contextmanager
    def _own_modules(self, here: str) -> Iterator[None]:
        theirs = _take_modules(here)
        sys.modules.update(self._modules)
        try:
            yield
        finally:
            self._modules = _take_modules(here)
            sys.modules.update(theirs)


def _take_modules(here: str) -> dict[str, ModuleType]:
    """Out of `sys.modules`: the notebook itself, and what it imported from beside it."""

    def is_beside(name: str, module: Any) -> bool:
        if type(module) is not ModuleType or name.partition(".")[0] in ("autograde", "solutions"):
            return False
        facts = vars(module)
        file = str(facts.get("__file__") or "")
        own = f"{here}{os.sep}{name.replace('.', os.sep)}"
        if not file and facts.get("__package__") == name:  # a folder with no `__init__.py`
            folders = str(facts.get("__path__"))
            return PREFIX in folders or repr(own) in folders
        is_own = file in (f"{own}.py", f"{own}{os.sep}__init__.py")
        return name == "__main__" or PREFIX in file or is_own

    found = [name for name, module in list(sys.modules.items()) if is_beside(name, module)]
    return {name: sys.modules.pop(name) for name in found}


@contextmanager
def _own_figures() -> Iterator[None]:
    """A figure that is left open would be drawn under the running cell."""

    def numbers() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums() if pyplot else ())

    before, pyplot = numbers(), sys.modules.get("matplotlib.pyplot")
    with ExitStack() as stack:
        if pyplot:
            pyplot.draw_if_interactive()  # loads the backend, whose own settings must stay
            stack.enter_context(pyplot.rc_context())
        try:
            yield
        finally:
            for number in numbers() - before:
                sys.modules["matplotlib.pyplot"].close(number)


def _nothing(*args: Any, **options: Any) -> None: ...


def _no_kernel() -> NoReturn:
    raise NameError("name 'get_ipython' is not defined")
