"""Numbers out of a table's cells, and text into them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

# Between them, these have each way of marking decimals and thousands.
LOCALES = ("en", "de", "fr", "de_CH", "en_IN")
FORMULA = re.compile(r"'*(\s*[-=+@＝＋－＠]|[\t\r\n])")


def readings(cell: str) -> list[float]:
    """Every number that the cell could mean. Where a dot can mark decimals, that comes first."""
    from babel.numbers import NumberFormatError, get_group_symbol, parse_decimal  # slow to import

    text = unicodedata.normalize("NFKC", cell).strip().replace("\N{MINUS SIGN}", "-")
    for locale, marks in (("fr", " "), ("de_CH", "['’]")):  # each is typed in several ways
        text = re.sub(marks, get_group_symbol(locale), text)
    found = []
    for locale in LOCALES:
        with suppress(NumberFormatError):
            found.append(float(parse_decimal(text, locale, strict=True)))
    return [number for number in dict.fromkeys(found) if abs(number) < 1e100]


def parse_number(cell: str) -> float | None:
    """Read a number as any country writes it. A blank is None, and other text a ValueError."""
    if not (text := cell.strip()):
        return None
    if not (found := readings(text)):
        raise ValueError(f"{text!r} is not a number")
    if len(found) > 1 and "." not in text:
        raise ValueError(f"the comma in {text!r} could mark decimals or thousands")
    return found[0]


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
