"""A sign of life while a learner's code runs for long: what runs, for how long, and its output."""

import contextvars
import re
import sys
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from typing import Any

from autograde.judge import card
from autograde.lab.display import Shown
from autograde.lab.session import under_nbgrader

PATIENCE = 1.0  # seconds before anything is shown
REDRAW = 0.5
MOST_LINES, MOST_COLUMNS, MOST_BARS = 15, 200, 3
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")

_open: list["Activity"] = []


def current() -> "Activity | None":
    return _open[-1] if _open else None


class Activity:
    """One output, drawn again in place. Afterwards it is emptied, unless it is to `keep` prints."""

    def __init__(self, what: str, keep: bool = False) -> None:
        self.what, self._keep = what, keep
        self._lines: deque[str] = deque(maxlen=MOST_LINES)
        self._line, self._count = "", 0
        self._bars: dict[str, Callable[[], Shown]] = {}
        self._id, self._drawn = uuid.uuid4().hex, ""
        # Taken now, as a saved answer's own displays are diverted while it runs. What an answer
        # prints under nbgrader may tell of hidden inputs.
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._publisher = None if under_nbgrader() else getattr(shell, "display_pub", None)

    def __enter__(self) -> "Activity":
        self._began = time.monotonic()
        # The context tells the kernel under which cell this thread's output belongs.
        self._thread = threading.Thread(target=contextvars.copy_context().run, args=[self._run])
        self._done, self._thread.daemon = threading.Event(), True
        self._thread.start()
        _open.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _open.remove(self)
        self._done.set()
        self._thread.join()
        if self._drawn and self._keep and self._printed():
            self._draw(f"{self.what} ran for {self._seconds():.0f} s", [])
        elif self._drawn:
            self._publish({"text/plain": "", "text/html": ""})

    def write(self, text: str) -> None:
        """As on a terminal, what follows a carriage return takes the place of its line."""
        *ended, last = (self._line + text).split("\n")
        self._lines.extend(map(_latest, ended[-MOST_LINES:]))
        self._count += len(ended)
        self._line = _latest(last) + "\r" * last.endswith("\r")

    def bar(self, label: str, bar: Callable[[], Shown]) -> None:
        self._bars = dict(list((self._bars | {label: bar}).items())[-MOST_BARS:])

    def _run(self) -> None:
        while not self._done.wait(REDRAW if self._drawn else PATIENCE):
            title = f"{self.what} has been running for {self._seconds():.0f} s"
            self._draw(title, [bar() for bar in self._bars.values()])

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _printed(self) -> str:
        left_out = self._count - MOST_LINES
        head = [f"(earlier lines left out: {left_out:,})"] if left_out > 0 else []
        text = "\n".join([*head, *self._lines.copy(), self._line.rstrip("\r")])
        return _TERMINAL_CODES.sub("", text).strip("\n").encode(errors="replace").decode()

    def _draw(self, title: str, bars: list[Shown]) -> None:
        printed = self._printed() if self._keep else ""
        body = "".join(f"<div>{bar.html}</div>" for bar in bars)
        html = card.box(card.BLUE, title, body + (card.block(printed) if printed else ""))
        if html != self._drawn:
            text = "\n".join(filter(None, [title, *(bar.text for bar in bars), printed]))
            self._publish({"text/plain": text, "text/html": html})
            self._drawn = html

    def _publish(self, data: dict[str, Any]) -> None:
        if self._publisher:
            place = {"display_id": self._id}
            self._publisher.publish(data, {}, transient=place, update=bool(self._drawn))


def _latest(line: str) -> str:
    return line.rstrip("\r").rpartition("\r")[2][-MOST_COLUMNS:]
