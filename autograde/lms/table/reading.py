"""A table as someone saved it, which can be written back with only the changed cells changed."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from autograde.lms.names import squashed
from autograde.lms.records import MB, PlatformError
from autograde.lms.table.cells import as_text
from autograde.lms.table.workbook import sheets_as_csv

LARGEST = 100 * MB
MOST_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BOMS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
# What Windows-1252 makes of a word in another alphabet, such as Cyrillic or Greek.
GARBLED = re.compile(r"(?<![^\W\d_])[À-ÖØ-öø-ÿ]{2,}(?![^\W\d_])|[À-ÿ]{4}")
DECIMAL = re.compile(r"\d+(?:[.,\s]\d{3})*([.,])(?:\d\d?|\d{4,})")
QUOTED = re.compile(r' *"((?:[^"]|"")*)"(.*)', re.DOTALL)

Header = str | Sequence[str]
"""A column's heading, or several that it may go by."""


@dataclass
class Row:
    """`raw` holds the cells as they stand in the file. `row[i]` is one's text, or ""."""

    raw: list[str]
    end: str
    line: int

    def __getitem__(self, column: int | None) -> str:
        if column is None or column >= len(self.raw):
            return ""
        quoted = QUOTED.fullmatch(self.raw[column])
        return (quoted[1].replace('""', '"') + quoted[2] if quoted else self.raw[column]).strip()

    def __iter__(self) -> Iterator[str]:
        return (self[column] for column in range(len(self.raw)))

    def find(self, *names: str) -> list[int]:
        wanted = set(map(squashed, names))
        return [column for column, cell in enumerate(self) if squashed(cell) in wanted]


class Table:
    """`above` are the rows before the header, and `rows` those after it that are not empty."""

    def __init__(self, name: str, lines: list[Row], header: int, separator: str) -> None:
        self.name, self.separator, self._lines = name, separator, lines
        self.above, self.header = lines[:header], lines[header]
        self.rows = [row for row in lines[header + 1 :] if any(row)]
        self.encoding, self.bom, self.suffix = "utf_8", False, ".csv"
        self._quote_all = all(cell.startswith('"') for cell in self.header.raw)

    def column(self, *names: str) -> int | None:
        """Find the column with one of these headings, whatever its case and punctuation."""
        found = self.header.find(*names)
        if len(found) > 1:
            raise PlatformError(f"{self.name} has {len(found)} columns {self.header[found[0]]!r}.")
        return found[0] if found else None

    def decimal_mark(self, *columns: int | None) -> str:
        """Tell from the given columns or, if they hold no decimals, from all of them."""
        for some in (columns, range(len(self.header.raw))):
            found = (re.fullmatch(DECIMAL, row[c]) for row in self.rows for c in some)
            if marks := Counter(match[1] for match in found if match):
                return marks.most_common(1)[0][0]
        return "."

    def put(self, row: Row, column: int, text: str) -> None:
        """Set a cell, quoted as it was before."""
        row.raw += [""] * (column + 1 - len(row.raw))
        text, old = as_text(text), row.raw[column]
        quoted = old.startswith('"') or (self._quote_all and not old)
        if quoted or set(text) & set(self.separator + '"\r\n'):
            text = '"' + text.replace('"', '""') + '"'
        row.raw[column] = text

    def saved(self) -> bytes:
        text = "".join(self.separator.join(row.raw) + row.end for row in self._lines)
        # Only a comment can hold what the encoding cannot, and platforms show those as HTML.
        return ("\ufeff" * self.bom + text).encode(self.encoding, "xmlcharrefreplace")


def read_table(path: Path, wanted_headers: Sequence[Header]) -> Table:
    """Read a table whose header is the first row that has all the wanted headings."""
    data = _read(path)
    wanted = [[names] if isinstance(names, str) else names for names in wanted_headers]
    if data.startswith(b"PK\x03\x04"):
        return _in_workbook(path, data, wanted)
    # The header is plain text whatever students wrote below it, so only the start is weighed.
    best = from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=32, threshold=1).best()
    if (
        best is None
        or "\0" in str(best)
        or (best.encoding == "cp1252" and GARBLED.search(str(best)))
    ):
        raise PlatformError(
            f"{path.name} is in an encoding that cannot be told, or is an old workbook: save it "
            "as CSV UTF-8, or as .xlsx."
        )
    table = _in_text(path.name, str(best), wanted)
    table.encoding, table.bom = BOMS.get(data[:2], best.encoding), best.bom
    table.suffix = path.suffix
    return table


class MissingHeader(PlatformError):
    """The file is readable, but it is not the table that was asked for."""


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise PlatformError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > LARGEST:
        raise PlatformError(f"{path.name} is over the limit of {LARGEST // MB} MB for a table.")
    return data


def _in_workbook(path: Path, data: bytes, wanted: list[Sequence[str]]) -> Table:
    tables, missing = {}, MissingHeader(f"{path.name} has no sheet.")
    for title, text in sheets_as_csv(path.name, data).items():
        try:
            tables[title] = _in_text(path.name, text, wanted)
        except MissingHeader as error:
            missing = error
    if len(tables) > 1:
        raise PlatformError(f"{path.name} has such a table in {' and '.join(tables)}: keep one.")
    if not tables:
        raise missing
    return tables.popitem()[1]


def _in_text(name: str, text: str, wanted: list[Sequence[str]]) -> Table:
    missing = wanted
    for separator in SEPARATORS:
        for index, row in enumerate(islice(_split(text, separator), MOST_TITLE_ROWS)):
            absent = [names for names in wanted if not row.find(*names)]
            missing = min(missing, absent, key=len)
            if not absent:
                table = Table(name, list(_split(text, separator)), index, separator)
                _check_rows(table)
                return table
    headings = ", ".join(repr(names[0]) for names in missing)
    raise MissingHeader(f"{name} has no header row with {headings}.")


def _split(text: str, separator: str) -> Iterator[Row]:
    """The csv module cannot say how a cell was quoted, so it could not write one back."""
    mark = re.escape(separator)
    cell = re.compile(rf'((?: *"[^"]*(?:""[^"]*)*")?[^{mark}\r\n]*)({mark}|\r*\n|\r|\Z)')
    raw, line = [], 1
    for found in cell.finditer(text):
        raw.append(found[1])
        if found[2] != separator:
            yield Row(raw, found[2], line)
            raw, line = [], line + 1 + sum(cell.count("\n") for cell in raw)


def _check_rows(table: Table) -> None:
    width = len(table.header.raw)
    for row in table.rows:
        where = f"{table.name}, line {row.line}"
        if any(c.startswith('"') and not re.fullmatch(r'"([^"]|"")*"\s*', c) for c in row.raw):
            raise PlatformError(f"{where}: a quotation mark is not closed.")
        if any(row[column] for column in range(width, len(row.raw))):
            raise PlatformError(
                f"{where} has more cells than the header: is a {table.separator!r} not quoted?"
            )
