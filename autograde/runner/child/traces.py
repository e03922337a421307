"""Noticing that an exercise has left something behind for the next one to trip on.

A new process for every exercise would cost several times as much as the exercises do. Code that
hides its traces harms only its own submission.
"""

import _thread
import gc
import operator
import os
import re
import signal
import sys
from types import ModuleType
from typing import Any

import numpy as np

_WORD = re.compile(r"\w+")


class Traces:
    def __init__(self) -> None:
        self._settings = self._read_settings()
        self._contents: dict[ModuleType, list[Any]] = {}
        self._words: set[str] = set()

    def expect(self, source: str) -> None:
        """Keep an eye on the modules that code about to run names. All would take too long."""
        for word in {"numpy", "builtins", *_WORD.findall(source)} - self._words - {"__main__"}:
            self._words.add(word)
            for prefix in ("", "numpy.", "solutions.", "os.", "autograde."):
                if isinstance(module := sys.modules.get(prefix + word), ModuleType):
                    self._contents.setdefault(module, list(vars(module).values()))

    def found(self) -> bool:
        try:
            return self._read_settings() != self._settings or not all(
                len(now := vars(module)) == len(before)
                and all(map(operator.is_, now.values(), before))
                for module, before in self._contents.items()
            )
        except Exception:
            return True

    def _read_settings(self) -> list[Any]:
        lowest_free = os.dup(2)  # moves when a descriptor is closed or left open
        os.close(lowest_free)
        return [
            lowest_free,
            os.getcwd(),
            os.listdir("."),
            len(os.environ),
            _thread._count(),
            signal.getitimer(signal.ITIMER_REAL) if sys.platform != "win32" else None,
            gc.isenabled(),
            len(sys.modules),
            [*sys.path, *sys.meta_path],
            sys.getrecursionlimit(),
            sys.gettrace(),
            sys.getprofile(),
            np.get_printoptions(),
        ]
