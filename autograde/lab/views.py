"""Figures and tables as HTML and as text, since JupyterLab gives a plain image no `alt`.

The grader's process has this module too, so it imports nothing of ours.
"""

import base64
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from typing import Any, NamedTuple

LEGIBLE = 9  # pixels: a page shrinks no figure's smallest text below this


class View(NamedTuple):
    html: str
    text: str

    def bundle(self) -> dict[str, str]:
        return {"text/html": self.html, "text/plain": self.text}


_gathered: ContextVar[list[View] | None] = ContextVar("gathered", default=None)


def show(view: View) -> None:
    """Outside IPython, as in the grader, nobody is looking."""
    if (gathered := _gathered.get()) is not None:
        gathered.append(view)
    elif "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        from IPython.display import display

        display(view.bundle(), raw=True)


@contextmanager
def gathering() -> Iterator[list[View]]:
    """Meanwhile, what would be shown is put in this list."""
    views: list[View] = []
    token = _gathered.set(views)
    try:
        yield views
    finally:
        _gathered.reset(token)


def picture(figure: Any, **options: Any) -> View:
    """A matplotlib figure, whose label is its text alternative. `options` go to `savefig`."""
    from matplotlib.text import Text  # slow to import

    buffer, alt = io.BytesIO(), " ".join(str(figure.get_label()).split())
    figure.savefig(buffer, format="png", dpi=figure.dpi, **options)
    png = buffer.getvalue()
    sizes = [t.get_fontsize() for t in figure.findobj(Text) if t.get_visible() and t.get_text()]
    scale = min(1, LEGIBLE / (min(sizes, default=10) * figure.dpi / 72))
    least = int(int.from_bytes(png[16:20], "big") * scale) + 1
    described = f' alt="{escape(alt)}"' if alt else ""  # an empty one would say "ignore me"
    html = (
        f'<div class="autograde-figure" data-least-width="{least}">'
        f'<img{described} style="max-width:100%" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode("ascii")}"></div>'
    )
    return View(html, alt or "<Figure>")
