"""Following the cells that IPython runs: before each, after each, and when one raises."""

import linecache
import sys
import traceback
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any

from autograde.lab import lending, outline, stopped
from autograde.lab.display import Shown, notice, show
from autograde.lab.executed import EXECUTED, Run
from autograde.lab.lending import LOANS, Loan
from autograde.lab.session import SET_UP_FIRST, begun, under_nbgrader


@dataclass
class Running:
    source: str
    is_ours: bool
    before: dict[str, Any]  # the namespace


class Watcher:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.running: list[Running] = []  # one cell can run another, as under `%%capture`
        self.explained: BaseException | None = None

    def before(self, info: Any) -> None:
        session, source, lent, is_ours = begun(), info.raw_cell, {}, False
        if session and session.namespace is self.shell.user_ns:
            is_ours = outline.is_ours(session.sheet, source, getattr(info, "cell_id", None))
            # An edited cell of ours, or nbgrader's form of a check, still begins as ours do.
            borrows = is_ours or source.startswith(outline.OPENING)
            lent = lending.displaced(session) if borrows else lending.wanted(session, source)
        LOANS.append(Loan(self.shell.user_ns, lent))
        self.running.append(Running(source, is_ours, dict(self.shell.user_ns)))

    def after(self, result: Any) -> None:
        if result is None:
            return
        source, namespace = result.info.raw_cell, self.shell.user_ns
        changed: set[str] = set()
        # There was no `before` for a blank cell, nor for the one that imported this module.
        if self.running and self.running[-1].source == source:
            before = self.running.pop().before
            changed = {n for n, v in namespace.items() if before.get(n, lending.ABSENT) is not v}
            LOANS.pop().end()
        error = result.error_before_exec or result.error_in_exec
        kept: set[str] = set()
        if session := begun():
            lending.remember(session, source)
            kept = lending.displaced(session).keys() - set(lending.TOOLS)  # `accuracy = 0.9`
        run = Run(source, getattr(result.info, "cell_id", None), changed, kept)
        if error is not None:
            line = _cell_and_line(error.__traceback__, namespace)[1]
            run = replace(run, error=type(error).__name__, line=line)
        EXECUTED.note(run, namespace)
        if error is not None and error is self.explained:
            result.error_in_exec = None  # or else the kernel would drop the cells that are waiting
        self.explained = None

    def raised(self, kind: type, error: BaseException, trace: TracebackType | None) -> None:
        if shown := self._explanation(error, trace):
            show(shown)
            self.explained = error
        else:
            self.shell.showtraceback((kind, error, trace), running_compiled_code=True)

    def _explanation(self, error: BaseException, trace: TracebackType | None) -> Shown | None:
        namespace, session = self.shell.user_ns, begun()
        source, line = _cell_and_line(trace, namespace)
        if not line or under_nbgrader():  # it gives full marks to a check that shows no error
            return None
        if session is None:
            is_ours = (
                source.startswith(outline.OPENING) or getattr(error, "name", 0) in lending.TOOLS
            )
            is_due = is_ours and isinstance(error, NameError)
            return notice("This cell cannot run yet.", SET_UP_FIRST) if is_due else None
        if not (self.running and self.running[-1].is_ours):
            return None
        if shown := stopped.for_a_missing_name(session, error, self.running[-1].source):
            return shown
        return stopped.for_any_error(error, namespace) if self._is_attended() else None

    def _is_attended(self) -> bool:
        """nbconvert and its like offer no input, and whoever runs them relies on an error."""
        return bool(getattr(self.shell, "parent_header", {}).get("content", {}).get("allow_stdin"))


def _cell_and_line(trace: TracebackType | None, namespace: dict[str, Any]) -> tuple[str, int]:
    """The cell in which an error arose, and its line there, which is 0 if none of it was run."""
    for frame, number in traceback.walk_tb(trace):
        if frame.f_globals is namespace:
            return "".join(linecache.getlines(frame.f_code.co_filename)), number
    return "", 0


def watch() -> None:
    """Does nothing outside IPython."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return
    watcher = Watcher(shell)
    for source in getattr(shell.history_manager, "input_hist_raw", [])[:-1]:
        EXECUTED.note(Run(source), shell.user_ns)  # answers may be run before the set-up cell
    shell.events.register("pre_run_cell", watcher.before)
    shell.events.register("post_run_cell", watcher.after)
    shell.set_custom_exc((Exception,), lambda _, *raised, **options: watcher.raised(*raised))
