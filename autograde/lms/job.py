"""One export: what was asked for, and the files and problems so far."""

import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .cells import format_number, write_csv
from .names import folder_name
from .records import Mark, PlatformError, Problem


@dataclass
class Job:
    """Here a mark has a total only if that total may be exported."""

    marks: list[Mark]
    assignment: str
    maximum: float
    out: Path
    template: Path | None
    column: str | None
    files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def report(self, student: str, message: str) -> None:
        self.problems.append(Problem(student, message))

    def report_mark(self, mark: Mark, cause: str) -> None:
        """Say why a mark was not written, with what the TA needs to enter it by hand."""
        total = "" if mark.total is None else f"of {format_number(mark.total)} "
        owner = f"{mark.student.name}'s" if mark.student.name else "The"
        self.report(mark.student.id, f"{owner} mark {total}was not exported: {cause}.")

    def graded(self, platform: str) -> list[Mark]:
        """Return the marks with a total whose work came from this platform."""
        theirs = (mark for mark in self.marks if mark.origin.get("platform") == platform)
        return [mark for mark in theirs if mark.total is not None]

    def new_file(self, kind: str, suffix: str) -> Path:
        path = self._path(kind, suffix)
        if self.template and path.exists() and path.samefile(self.template):
            raise PlatformError(f"Export would overwrite its template, {path}: move that first.")
        self.out.mkdir(parents=True, exist_ok=True)
        self.files.append(path)
        return path

    def write_totals(self) -> None:
        rows: list[list[str | float | None]] = [["id", "name", "email", "total", "maximum", "note"]]
        for mark in self.marks:
            who, total = mark.student, None if mark.total is None else format_number(mark.total)
            rows.append([who.id, who.name, who.email, total, self.maximum, mark.withheld])
        write_csv(self.new_file("totals", ".csv"), rows)

    def write_pages(self, folders: Iterable[tuple[Mark, str]]) -> None:
        """Zip each graded student's page into the folder that the platform knows them by."""
        self.write_feedback(
            {
                folder.replace("/", " ").replace("\\", " ") + "/feedback.html": mark.page
                for mark, folder in folders
                if mark.page and mark.total is not None
            }
        )

    def write_feedback(self, contents: Mapping[str, Path | bytes]) -> None:
        if not contents:
            # An earlier export's zip would be uploaded beside marks that it no longer explains.
            self._path("feedback", ".zip").unlink(missing_ok=True)
            return
        with zipfile.ZipFile(self.new_file("feedback", ".zip"), "w", zipfile.ZIP_DEFLATED) as zip:
            for name, content in contents.items():
                zip.writestr(name, content.read_bytes() if isinstance(content, Path) else content)

    def _path(self, kind: str, suffix: str) -> Path:
        return self.out / f"{folder_name(self.assignment)}-{kind}{suffix}"
