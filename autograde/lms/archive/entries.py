"""A folder or a zip as one flat list of entries, without reading any file's contents."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from charset_normalizer import from_bytes

from autograde.lms.archive.litter import LITTER, Parts
from autograde.lms.records import MB, PlatformError

UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1
WINDOWS_ZIP_CODE_PAGES = ["cp850", "cp866", "cp932", "cp949", "cp950", "gbk"]
INDEX_BYTES_PER_ENTRY = 300
LONGEST_PATH = 1000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
ARCHIVE = re.compile(r"\.(zip|tgz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)
MARKDOWN = (".md", ".rmd", ".qmd", ".myst")
LINK = "it is a link or a special file, and those are not followed"


def is_archive(name: str) -> bool:
    return bool(ARCHIVE.search(name))


class TooManyEntries(PlatformError):
    def __init__(self, most: int) -> None:
        super().__init__(f"it is over the limit of {most:,} entries")


@dataclass(frozen=True, slots=True)
class Entry:
    """A file or, with no `source`, a folder. `fault` says why a file must not be read."""

    parts: Parts
    source: Path | Callable[[], IO[bytes]] | None = None
    size: int = 0
    modified: tuple[int, ...] = ()
    fault: str = ""
    guessed_name: bool = False
    upload: int = 0

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower() if self.source else ""

    @property
    def is_work(self) -> bool:
        name = self.parts[-1].lower() if self.source else ""
        if self.suffix in MARKDOWN:  # a notebook that jupytext wrote, and not someone's notes
            with suppress(PlatformError, OSError, *DAMAGE), self.open() as file:
                return b"jupytext" in file.read(2000)
        return self.suffix in (".ipynb", ".py") or ".ipynb." in name or is_archive(name)

    @property
    def timestamp(self) -> float:
        with suppress(ValueError, TypeError, OverflowError, OSError):
            return datetime(*self.modified).timestamp()  # type: ignore[arg-type]
        return 0

    def open(self) -> IO[bytes]:
        if self.fault or self.source is None:
            raise PlatformError(self.fault or "it is a folder")
        return self.source.open("rb") if isinstance(self.source, Path) else self.source()


def read_text(entry: Entry, largest: int) -> str:
    """Read a receipt or another of the platform's own files."""
    if entry.size > largest:
        raise PlatformError(f"it is over the limit of {largest // MB} MB")
    try:
        with entry.open() as file:
            pieces = iter(partial(file.read, MB), b"")
            return b"".join(pieces).decode("utf-8-sig", "replace")
    except (*DAMAGE, OSError) as error:
        raise PlatformError(f"it cannot be read: {error}") from error


def list_folder(root: Path, most: int) -> list[Entry]:
    entries: list[Entry] = []
    pending: list[tuple[Path, Parts]] = [(root, ())]
    while pending:
        folder, above = pending.pop()
        try:
            children = list(folder.iterdir())
        except OSError as error:
            if not above:
                raise
            entries.append(Entry(above, folder, fault=f"it cannot be opened ({error.strerror})"))
            continue
        for child in children:
            entry = entry_on_disk(child, above)
            entries.append(entry)
            if entry.source is None and child.name not in LITTER:
                pending.append((child, entry.parts))
        _check_count(len(entries), most)
    return entries


def entry_on_disk(path: Path, above: Parts = ()) -> Entry:
    name = os.fsencode(path.name).decode(errors="backslashreplace")
    parts, facts = (*above, unicodedata.normalize("NFC", name)), path.lstat()
    if stat.S_ISDIR(facts.st_mode):
        return Entry(parts)
    time = datetime.fromtimestamp(facts.st_mtime)
    modified = (*time.timetuple()[:6], time.microsecond)
    return Entry(parts, path, facts.st_size, modified, "" if stat.S_ISREG(facts.st_mode) else LINK)


@contextmanager
def list_zip(path: Path, most: int) -> Iterator[list[Entry]]:
    """Yield a zip's entries, which can be opened until the block ends."""
    with _BoundedFile(path, most) as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
            raise PlatformError(f"it is damaged, cut short or not a zip ({error})") from error
        with archive:
            members = archive.infolist()
            _check_count(len(members), most)
            code_page = _code_page(members)
            entries = (_entry_in_zip(archive, member, code_page) for member in members)
            yield [entry for entry in entries if entry.parts]


class _BoundedFile(io.BufferedReader):
    """zipfile loads a zip's whole index with one read, before anyone can count its entries."""

    def __init__(self, path: Path, most: int) -> None:
        super().__init__(io.FileIO(path))
        self.most = most

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > 4 * MB + self.most * INDEX_BYTES_PER_ENTRY:
            raise TooManyEntries(self.most)
        return super().read(size)


def _check_count(count: int, most: int) -> None:
    if count > most:
        raise TooManyEntries(most)


def _entry_in_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, code_page: str) -> Entry:
    legacy = _legacy_name(member)
    name = legacy.decode(code_page, "replace") if legacy else _raw_name(member).decode()
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    source, fault = partial(archive.open, member), ""
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        return Entry((name,), source, fault="its path leads out of the zip")
    if len(name) > LONGEST_PATH:
        return Entry((name[:100],), source, fault=f"its path is over {LONGEST_PATH:,} characters")
    if name.endswith("/"):
        return Entry(parts)
    if stat.S_ISLNK(member.external_attr >> 16):
        fault = LINK
    elif member.flag_bits & ENCRYPTED_FLAG:
        fault = "it needs a password"
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound the memory that the other methods take.
        fault = "it is packed with an unusual method; unzip it and zip it again"
    return Entry(parts, source, member.file_size, member.date_time, fault, bool(legacy))


def _raw_name(member: zipfile.ZipInfo) -> bytes:
    # Newer Pythons take the name from a Unicode extra field, and then it is right already.
    renamed = member.filename != member.orig_filename.replace(os.sep, "/")
    return member.filename.encode("utf-8" if renamed or member.flag_bits & UTF8_FLAG else "cp437")


def _legacy_name(member: zipfile.ZipInfo) -> bytes:
    """Return the name's bytes unless they are UTF-8, which many tools write without the flag."""
    raw = _raw_name(member)
    return b"" if raw.decode(errors="ignore").encode() == raw else raw


def _code_page(members: list[zipfile.ZipInfo]) -> str:
    names = b"\n".join(filter(None, map(_legacy_name, members)))
    best = from_bytes(names, cp_isolation=WINDOWS_ZIP_CODE_PAGES, threshold=1).best()
    return best.encoding if best else "cp437"
