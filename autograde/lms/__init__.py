"""Learning platforms: submissions in, grades and feedback out."""

from .download import read_download
from .entries import is_archive
from .names import folder_name, folder_names
from .records import (
    Download,
    Exported,
    File,
    HandIn,
    Limits,
    Mark,
    Origin,
    PlatformError,
    Problem,
    Student,
    Unplaced,
)
from .sent import Sent
from .upload import PLATFORMS, export

__all__ = [
    "PLATFORMS",
    "Download",
    "Exported",
    "File",
    "HandIn",
    "Limits",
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
