"""One export: what was asked for, and the files and problems so far."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograde.lms.names import folder_name, shared_slug
from autograde.lms.records import Mark, Problem
from autograde.lms.sent import Sent
from autograde.lms.table.cells import as_csv, format_number


@dataclass
class ExportJob:
    """Here a mark has a total only if that total may be exported."""

    marks: list[Mark]
    assignment: str
    maximum: float
    template: Path | None
    column: str | None
    sent: Sent
    overwrite: bool  # also what people entered on the platform
    scale: bool  # to the maximum of the platform's column
    factor: float = 1
    steps: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def slug(self) -> str:
        """The assignment's name in front of each login, where the ids are repositories' names."""
        slug = shared_slug(m.student.id for m in self.marks if m.origin.get("platform") == "folder")
        return slug if re.search(r"[^\W\d]", slug) else ""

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

    def add_file(self, kind: str, suffix: str, content: bytes) -> None:
        self.files[f"{folder_name(self.assignment)}-{kind}{suffix}"] = content

    def write_totals(self) -> None:
        rows: list[list[str | float | None]] = [["id", "name", "email", "total", "maximum", "note"]]
        for mark in self.marks:
            who, total = mark.student, None if mark.total is None else format_number(mark.total)
            rows.append([who.id, who.name, who.email, total, self.maximum, mark.withheld])
            if mark.total is not None:  # someone may type it in
                self.sent.add(who.id, mark.total)
        self.add_file("totals", ".csv", as_csv(rows))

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
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zip:
            for name, content in contents.items():
                zip.writestr(name, content.read_bytes() if isinstance(content, Path) else content)
        if contents:
            self.add_file("feedback", ".zip", buffer.getvalue())
