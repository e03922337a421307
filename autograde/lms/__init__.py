"""Learning platforms: submissions in, grades and feedback out."""

from autograde.lms.archive.entries import is_archive
from autograde.lms.download import read_download
from autograde.lms.names import folder_name, folder_names
from autograde.lms.records import (
    Download,
    DownloadLimits,
    Exported,
    File,
    HandIn,
    Mark,
    Origin,
    PlatformError,
    Problem,
    Student,
    Unplaced,
)
from autograde.lms.sent import Sent
from autograde.lms.upload import PLATFORMS, export

__all__ = [
    "PLATFORMS",
    "Download",
    "Exported",
    "File",
    "HandIn",
    "DownloadLimits",
    "Mark",
    "Origin",
    "PlatformError",
    "Problem",
    "Sent",
    "Student",
    "Unplaced",
    "export",
    "folder_name",
    "folder_names",
    "is_archive",
    "read_download",
]
