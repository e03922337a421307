"""Locks for `multiprocessing` where the system's are out of reach.

Its pool of threads wants them, and so do progress bars. No second process can share one here, so
a lock between threads serves.
"""

import _multiprocessing  # type: ignore[import-not-found]
import threading
from typing import Any

_SYSTEMS = _multiprocessing.SemLock
_RECURSIVE = 0


class _BetweenThreads:
    name = None

    def __init__(self, kind: int, value: int) -> None:
        self._lock: Any = threading.RLock() if kind == _RECURSIVE else threading.Semaphore(value)
        self.acquire, self.release = self._lock.acquire, self._lock.release
        self.handle = id(self)

    def __enter__(self) -> bool:
        return bool(self.acquire())

    def __exit__(self, *error: object) -> None:
        self.release()


class _SemLock(_SYSTEMS):  # type: ignore[misc, valid-type]
    def __new__(cls, kind: int, value: int, *rest: Any, **named: Any) -> Any:
        try:
            return _SYSTEMS(kind, value, *rest, **named)
        except OSError:
            return _BetweenThreads(kind, value)


def install() -> None:
    _multiprocessing.SemLock = _SemLock
