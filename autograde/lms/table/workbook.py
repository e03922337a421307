"""The sheets of an Excel workbook as CSV text, which is also what platforms take back."""

import csv
import io
import warnings
import zipfile
from typing import Any

from autograde.lms.records import MB, PlatformError
from autograde.lms.table.cells import as_text

LARGEST = 200 * MB  # unpacked


def sheets_as_csv(name: str, data: bytes) -> dict[str, str]:
    import openpyxl  # slow to import

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST:
            raise PlatformError(f"{name} unpacks to more than the limit of {LARGEST // MB} MB.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return {sheet.title: _as_csv(sheet) for sheet in shown}
    except PlatformError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise PlatformError(
            f"{name} is a zip or a workbook, but no sound .xlsx: save it as that, or as CSV UTF-8."
        ) from error


def _as_csv(sheet: Any) -> str:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = [list(map(_text, row)) for row in sheet.iter_rows(values_only=True)]
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    text = io.StringIO()
    csv.writer(text).writerows((row + [""] * width)[:width] if any(row) else [] for row in rows)
    return text.getvalue()


def _text(value: Any) -> str:
    if isinstance(value, str):
        value = value.replace("_x000D_", "")
        return value if value == "-" else as_text(value)  # Moodle writes "-" for no time
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)
