"""Writing a file whole or not at all, so that an interrupted command leaves it as it was."""

import os
from pathlib import Path

PARTIAL = ".partial"


def as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def write(path: Path, content: str | bytes) -> None:
    data = as_bytes(content)
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}{PARTIAL}")
    try:
        partial.write_bytes(data)
        _replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _replace(partial: Path, path: Path) -> None:
    try:
        os.replace(partial, path)
    except PermissionError:  # Windows keeps a file that any program has open
        raise OSError(
            f"{path} cannot be replaced. If it is open in Excel or another program, close it "
            "there, and run this again."
        ) from None
