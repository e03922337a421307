"""Tarballs, which are repacked as zips: those can be listed, and read in any order."""

import lzma
import shutil
import stat
import tarfile
import time
import zipfile
import zlib
from pathlib import Path
from typing import Any

from autograde.lms.archive.entries import TooManyEntries
from autograde.lms.records import MB, PlatformError

HEADERS = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)
ZIP_TIMES = (400_000_000, 4_000_000_000)  # a zip cannot date a file before 1980


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: Any) -> Any:
        if self.type in HEADERS and self.size > MB:  # tarfile would read all of it into memory
            raise tarfile.ReadError("a header is too long")
        return super()._proc_member(archive)  # type: ignore[misc]


def repack(path: Path, target: Path, most_entries: int, most_bytes: int) -> None:
    size = 0
    try:
        with tarfile.open(path, tarinfo=_Member) as tar, zipfile.ZipFile(target, "w") as archive:
            for count, member in enumerate(tar, 1):
                if count > most_entries:
                    raise TooManyEntries(most_entries)
                if (size := size + member.size) > most_bytes:
                    raise PlatformError(f"it unpacks to over the limit of {most_bytes // MB:,} MB")
                if not member.isdir():
                    _copy(tar, member, archive)
    except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # a full disk is no student's fault
            raise
        raise PlatformError("it is damaged, cut short or not a tarball") from error


def _copy(tar: tarfile.TarFile, member: tarfile.TarInfo, archive: zipfile.ZipFile) -> None:
    modified = time.localtime(sorted([member.mtime, *ZIP_TIMES])[1])
    entry = zipfile.ZipInfo(member.name[:2000].encode(errors="replace").decode(), modified[:6])
    if not member.isfile() or not (source := tar.extractfile(member)):
        entry.external_attr = stat.S_IFLNK << 16
        archive.writestr(entry, b"")
        return
    with archive.open(entry, "w", force_zip64=True) as copy:
        shutil.copyfileobj(source, copy, MB)
