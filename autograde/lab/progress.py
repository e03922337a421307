"""A progress bar that needs no widgets and writes nothing to stderr."""

import time
from collections.abc import Iterable, Iterator
from html import escape
from typing import TypeVar

from autograde.lab.display import Shown, show

Item = TypeVar("Item")
REDRAW_SECONDS = 0.2


def progress(items: Iterable[Item], label: str) -> Iterator[Item]:
    """Yield the items, and show how many are done."""
    items = list(items)

    def bar(done: int) -> Shown:
        text = f"{label}: {done} of {len(items)}"
        return Shown(
            text, f'<progress value="{done}" max="{len(items)}"></progress> {escape(text)}'
        )

    handle, drawn = show(bar(0), display_id=True), time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if handle and (done == len(items) or time.monotonic() - drawn > REDRAW_SECONDS):
            handle.update(bar(done))
            drawn = time.monotonic()
