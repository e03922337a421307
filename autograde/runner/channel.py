"""Messages between the grader and a student's process: a length, then that much JSON."""

import json
from collections.abc import Callable
from typing import Any, Literal

Message = list[Any]  # its kind, then its parts

# Why it may not be the student's doing: anyone can kill a process, or keep it from a processor.
Doubt = Literal["died", "starved"]

MOST_ITEMS = 1_000_000  # parsed, an item takes far more memory than its few bytes


class Ended(BaseException):
    """The process is of no more use. The text completes a sentence about the student's code.

    Not an `Exception`, so that it passes through a stand-in that is under way.
    """

    def __init__(
        self, cause: Literal["timeout", "crash"], text: str, doubt: Doubt | None = None
    ) -> None:
        super().__init__(text)
        self.cause, self.text, self.doubt = cause, text, doubt


def garbled() -> Ended:
    return Ended("crash", "sent the grader a reply that it could not read")


class Channel:
    """`read` gives the next bytes, at least one. Both functions raise when they cannot."""

    def __init__(
        self, read: Callable[[], bytes], write: Callable[[memoryview], int], most: float
    ) -> None:
        self._read, self._write, self.most = read, write, most
        self._arrived = bytearray()

    def send(self, message: Message, bounded: bool = True) -> None:
        data = json.dumps(message, separators=(",", ":")).encode("ascii")
        if bounded and not self._fits(data):
            raise MemoryError("this is more data than the grader accepts at once")
        rest = memoryview(len(data).to_bytes(4, "big") + data)
        while rest:
            rest = rest[self._write(rest) :]

    def receive(self, bounded: bool = True) -> Message:
        size = int.from_bytes(self._take(4), "big")
        if bounded and size > self.most:
            raise garbled()
        data = self._take(size)
        if bounded and not self._fits(data):
            raise garbled()
        try:
            message = json.loads(data)
        except (ValueError, RecursionError):
            raise garbled() from None
        if type(message) is not list or not message:
            raise garbled()
        return message

    def _fits(self, data: bytes) -> bool:
        if len(data) <= min(self.most, MOST_ITEMS):
            return True
        return len(data) <= self.most and sum(map(data.count, b"[{,")) <= MOST_ITEMS

    def _take(self, size: int) -> bytes:
        while len(self._arrived) < size:
            self._arrived += self._read()
        data = bytes(self._arrived[:size])
        del self._arrived[:size]
        return data
