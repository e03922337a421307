"""A made-up class as Canvas would hand it over, for the demo."""

import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from autograde.lms.names import squashed
from autograde.lms.records import Student
from autograde.lms.table.cells import as_csv


def canvas_class(
    folder: Path,
    work: Mapping[Student, Mapping[str, bytes]],
    *,
    assignment: str,
    maximum: float,
    late: Collection[str] = (),
) -> tuple[Path, Path]:
    """Write submissions.zip and gradebook.csv, and return them. Ids must be digits."""
    folder.mkdir(parents=True, exist_ok=True)
    download, template = folder / "submissions.zip", folder / "gradebook.csv"
    uploads = [(student, name) for student, files in work.items() for name in files]
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for attachment, (student, name) in enumerate(uploads, 9_930_001):
            owner = squashed(student.name) + "_LATE" * (student.id in late)
            archive.writestr(f"{owner}_{student.id}_{attachment}_{name}", work[student][name])
    header = ["Student", "ID", "SIS Login ID", "Section", f"{assignment} (55021)"]
    points = ["    Points Possible", "", "", "", f"{maximum:.2f}"]
    rows = [[student.name, student.id, student.email, "Section A", ""] for student in work]
    template.write_bytes(as_csv([header, points, *rows], bom=False))
    return download, template
