"""Numbers as real tables, which can be read aloud, searched and copied."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograde.lab.views import View, show

# Text keeps the page's colour and the tints are translucent, which suits light and dark themes.
_CELL = "padding:.25em .7em;border:1px solid rgba(136,136,136,.4);max-width:none"
_TABLE = "border-collapse:collapse;table-layout:auto;margin:0;color:inherit;font-size:100%"
_CAPTION = "caption-side:top;text-align:left;color:inherit;font-weight:bold;padding:.2em 0"
_POSITIVE, _NEGATIVE = "86,150,220", "213,94,0"


def matrices(
    named: Mapping[str, ArrayLike], width: float = 0, height: float = 0, digits: int = 2
) -> None:
    """Show these side by side, under their names, with `digits` decimals at most.

    A table takes the room that it needs. Older editions' figures pass a `width` and a `height`.
    """
    views = [_matrix(name, values, digits) for name, values in named.items()]
    show(_side_by_side(views))


def table(
    caption: str,
    columns: Sequence[str],
    rows: Mapping[Any, Sequence[Any]],
    corner: str = "",
    digits: int = 3,
) -> None:
    """Show results: `rows` has, under each row's header, an entry for each of the `columns`.

    `corner` says what the rows are. Floats keep `digits` significant digits, and text is as given.
    """
    lines = [[corner, *map(str, columns)]]
    for name, entries in rows.items():
        if len(entries) != len(columns):
            raise ValueError(
                f"The table has {len(columns)} columns, but its row {name!r} has {len(entries)}."
            )
        lines.append([str(name), *(_entry(entry, digits) for entry in entries)])
    head = _header(corner, "col", "left") if corner else _cell("")
    head += "".join(_header(name, "col", "right") for name in lines[0][1:])
    body = [_header(name, "row", "left") + "".join(map(_cell, rest)) for name, *rest in lines[1:]]
    show(_side_by_side([View(_table(caption, body, head), _text(caption, lines))]))


def _entry(value: Any, digits: int) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    is_long = 10**digits <= abs(float(value)) < 1e6  # 1234 reads better than 1.23e+03
    return (f"{value:.0f}" if is_long else f"{value + 0:.{digits}g}").replace("-", "−")


def _matrix(name: str, values: ArrayLike, digits: int) -> View:
    array = np.atleast_2d(np.asarray(values, float))
    if array.ndim > 2:
        raise ValueError(f"A table has two axes, but {name!r} has the shape {array.shape}.")
    largest = np.abs(array[np.isfinite(array)]).max(initial=0) or 1
    lines = [[f"{round(v, digits) + 0:g}".replace("-", "−") for v in row] for row in array.tolist()]

    def tinted(entry: str, value: float) -> str:
        depth = 0.45 * abs(value) / largest if np.isfinite(value) else 0
        colour = _NEGATIVE if value < 0 else _POSITIVE
        return _cell(entry, f";white-space:nowrap;background-color:rgba({colour},{depth:.2f})")

    body = ["".join(map(tinted, line, row)) for line, row in zip(lines, array, strict=True)]
    return View(_table(name, body), _text(name, lines))


def _cell(entry: str, style: str = "") -> str:
    return f'<td style="{_CELL};text-align:right{style}">{escape(entry)}</td>'


def _header(name: str, scope: str, side: str) -> str:
    return f'<th scope="{scope}" style="{_CELL};text-align:{side}">{escape(name)}</th>'


def _table(caption: str, rows: Sequence[str], head: str = "") -> str:
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    above = _CAPTION + ";white-space:nowrap" * (len(caption) < 32)  # keeps neighbours' rows level
    return (
        f'<table style="{_TABLE}"><caption style="{above}">{escape(caption)}</caption>'
        f"{head and f'<thead><tr>{head}</tr></thead>'}<tbody>{body}</tbody></table>"
    )


def _text(caption: str, lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join([f"{caption}:", *("  ".join(map(str.rjust, line, widths)) for line in lines)])


def _side_by_side(views: Sequence[View]) -> View:
    style = "display:inline-block;vertical-align:top;margin:.3em 1.5em .3em 0;line-height:1.4"
    html = "".join(f'<div style="{style}">{view.html}</div>' for view in views)
    return View(
        '<div class="autograde-tables tex2jax_ignore mathjax_ignore" '
        f'style="overflow-x:auto">{html}</div>',
        "\n\n".join(view.text for view in views),
    )
