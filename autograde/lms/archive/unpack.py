"""Put each hand-in's files on disk, zips within zips included, inside the limits."""

import errno
import itertools
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograde.lms.archive.entries import DAMAGE, Entry, TooManyEntries, is_archive, list_zip
from autograde.lms.archive.litter import is_support
from autograde.lms.archive.tarballs import repack
from autograde.lms.claims import Claim, Named, by_age, without_litter
from autograde.lms.names import folder_name
from autograde.lms.records import GB, MB, DownloadLimits, File, HandIn, PlatformError

MOST_NOTES = 20


def in_units(size: int) -> str:
    unit, name = (GB, "GB") if size >= GB else (MB, "MB") if size >= MB else (1, "bytes")
    return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"


class OverTotal(Exception):
    """The whole download is too large, which unlike a `PlatformError` no note can cover."""


@dataclass
class _Tally:
    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    size: int = 0
    count: int = 0
    entries: int = 0


class Unpacker:
    """Entries are written to numbered folders under escaped names, so none can get out."""

    def __init__(self, scratch: Path, limits: DownloadLimits) -> None:
        self.scratch, self.limits = scratch, limits
        self.numbers = itertools.count()
        self.written = 0

    def check_total(self, claims: Iterable[Claim]) -> None:
        """Refuse, before anything is written, a download that is known to be too large."""
        limits, total = self.limits, 0
        for claim in claims:
            sizes = (entry.size for _, entry in claim.files if not isinstance(entry.source, Path))
            total += min(sum(s for s in sizes if s <= limits.file_bytes), limits.hand_in_bytes)
        if total > limits.unpacked_bytes:
            raise OverTotal

    def hand_in(self, claim: Claim) -> HandIn:
        tally, uploads = _Tally(), {}
        for name, entry in self._work_first(claim.files):
            before = len(tally.files)
            self._add([(name, entry)], tally, (), entry.upload)
            uploads.update({file.name: entry.parts[0] for file in tally.files[before:]})
        notes = claim.notes + tally.notes[:MOST_NOTES]
        if len(tally.notes) > MOST_NOTES:
            notes.append(f"{len(tally.notes) - MOST_NOTES:,} more files were left out.")
        if not tally.files and not notes:
            notes.append("No file of the student's was found in it.")
        origin = claim.origin | ({"uploads": uploads} if "uploads" in claim.origin else {})
        files = tuple(tally.files)
        facts = claim.submitted, claim.late_flag, tuple(notes), origin, claim.serial
        return HandIn(claim.students, files, *facts)

    def on_disk(self, name: str, entry: Entry) -> Path:
        if isinstance(entry.source, Path):
            try:
                entry.open().close()
            except OSError as error:
                raise PlatformError(f"it cannot be opened ({error.strerror})") from error
            return entry.source
        # zipfile stops at the size that an entry declares, so that size can be trusted.
        self.written += entry.size
        if self.written > self.limits.unpacked_bytes:
            raise OverTotal
        known = PurePosixPath(name)
        folder = self.scratch / str(next(self.numbers))
        folder.mkdir()
        safe = folder_name(known.stem) + folder_name("_" + known.suffix[:10])[1:]
        path = folder / os.fsdecode(safe.encode())  # UTF-8, whatever the locale.
        with path.open("wb") as target:
            try:
                with entry.open() as source:
                    shutil.copyfileobj(source, target, MB)
            except DAMAGE as error:
                raise PlatformError(f"it is damaged in the zip ({error})") from error
            except OSError as error:
                if error.errno != errno.EINVAL:  # A bad offset. A full disk is no student's fault.
                    raise
                raise PlatformError("it is damaged in the zip") from error
        return path

    def as_zip(self, path: Path, name: str, most_entries: int, most_bytes: int) -> Path:
        if name.lower().endswith(".zip"):
            return path
        target = self.scratch / f"{next(self.numbers)}.zip"
        try:
            repack(path, target, most_entries, most_bytes)
        finally:
            self.written += target.stat().st_size if target.exists() else 0
        if self.written > self.limits.unpacked_bytes:
            raise OverTotal
        return target

    def _add(self, files: list[Named], tally: _Tally, inside: tuple[str, ...], upload: int) -> None:
        for name, entry in files:
            if is_support(name):
                continue
            try:
                self._admit(entry, tally, len(inside))
                path = self.on_disk(name, entry)
                if is_archive(name):
                    self._add_zip(path, tally, (*inside, name), upload)
                else:
                    tally.files.append(File(name, path, upload, entry.timestamp))
            except PlatformError as error:
                tally.notes.append(f"{'/'.join((*inside, name))} was left out: {error}.")

    def _add_zip(self, path: Path, tally: _Tally, inside: tuple[str, ...], upload: int) -> None:
        most = self.limits.hand_in_entries
        if tally.entries >= most:
            raise TooManyEntries(most)
        try:
            path = self.as_zip(path, inside[-1], most, self.limits.hand_in_bytes)
            with list_zip(path, most) as entries:
                tally.entries += len(entries)
                files = by_age((e.name, e) for e in without_litter(entries) if e.source)
                self._add(self._work_first(files), tally, inside, upload)
        except TooManyEntries:
            tally.entries = most
            raise

    def _work_first(self, files: list[Named]) -> list[Named]:
        """If a limit will be reached, put notebooks first, so that data cannot crowd them out."""
        size, limits = sum(entry.size for _, entry in files), self.limits
        if size <= limits.hand_in_bytes and len(files) <= limits.hand_in_files:
            return files
        return sorted(files, key=lambda file: file[1].suffix not in (".ipynb", ".py"))

    def _admit(self, entry: Entry, tally: _Tally, depth: int) -> None:
        limits = self.limits
        if entry.fault:
            raise PlatformError(entry.fault)
        if entry.size > limits.file_bytes:
            size, limit = in_units(entry.size), in_units(limits.file_bytes)
            raise PlatformError(f"at {size} it is over the limit of {limit} for one file")
        if tally.size + entry.size > limits.hand_in_bytes:
            limit = in_units(limits.hand_in_bytes)
            raise PlatformError(f"the hand-in is over the limit of {limit}")
        if tally.count >= limits.hand_in_files:
            raise PlatformError(f"the hand-in is over the limit of {limits.hand_in_files:,} files")
        if is_archive(entry.name) and depth >= limits.nesting:
            raise PlatformError(f"zips are nested deeper than the limit of {limits.nesting}")
        tally.size += entry.size
        tally.count += 1
