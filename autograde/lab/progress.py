"""A progress bar that needs no widgets and writes nothing to stderr."""

import time
from collections.abc import Iterable, Iterator
from html import escape
from typing import TypeVar

from autograde.lab import activity
from autograde.lab.display import Shown, show

Item = TypeVar("Item")
REDRAW_SECONDS = 0.2


def progress(items: Iterable[Item], label: str) -> Iterator[Item]:
    """Yield the items, and show how many are done."""
    items, done = list(items), 0

    def bar() -> Shown:
        text = f"{label}: {done} of {len(items)}"
        amount = f'value="{done}" max="{len(items)}" aria-label="{escape(str(label))}"'
        return Shown(text, f"<progress {amount}></progress> {escape(text)}")

    if check := activity.current():  # which calls an answer many times, and is mostly quick
        check.bar(str(label), bar)
    handle, drawn = None if check else show(bar(), display_id=True), time.monotonic()
    for item in items:
        yield item
        done += 1
        if handle and (done == len(items) or time.monotonic() - drawn > REDRAW_SECONDS):
            handle.update(bar())
            drawn = time.monotonic()
