"""A progress bar that needs no widgets and writes nothing to stderr."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from typing import TypeVar

from autograde.lab import activity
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

    draw: Callable[[Shown], None] | None
    if check := activity.current():  # which calls an answer many times, and is mostly quick
        draw = partial(check.bar, label)
        draw(bar(0))
    else:
        handle = show(bar(0), display_id=True)
        draw = handle and handle.update
    drawn = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if draw and (done == len(items) or time.monotonic() - drawn > REDRAW_SECONDS):
            draw(bar(done))
            drawn = time.monotonic()
