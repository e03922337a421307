"""Numbers out of a table's cells, and text into them."""

import csv
import io
import re
from collections.abc import Iterable

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
FORMULA = re.compile(r"'*(\s*[-=+@＝＋－＠]|[\t\r\n])")


def parse_number(cell: str) -> float | None:
    """Read a number with either decimal mark. A blank is None, and other text a ValueError."""
    text = cell.strip().translate(str.maketrans("\N{MINUS SIGN}－．，", "--.,"))
    if not text:
        return None
    if THOUSANDS.fullmatch(text):
        raise ValueError(f"the comma in {text!r} could mark decimals or thousands")
    if not NUMBER.fullmatch(text):
        raise ValueError(f"{text!r} is not a number")
    return float(text.replace(",", "."))


def format_number(number: float, decimal_mark: str = ".") -> str:
    """Write at most two decimals, which is what gradebooks keep."""
    return f"{round(number, 2) + 0.0:.2f}".rstrip("0").rstrip(".").replace(".", decimal_mark)


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if FORMULA.match(text) else text


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def as_csv(rows: Iterable[Iterable[str | float | None]], bom: bool = True) -> bytes:
    """Rows whose strings all stay text. Excel needs the BOM to read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8", "replace")


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else str(value + 0.0).removesuffix(".0")
