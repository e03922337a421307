"""From marks to the files that a platform takes back."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from autograde.lms.export_job import ExportJob
from autograde.lms.platforms import blackboard, brightspace, canvas, gradescope, moodle
from autograde.lms.records import Exported, Mark, PlatformError
from autograde.lms.sent import Sent

WRITERS: dict[str, Callable[[ExportJob], None]] = {
    "canvas": canvas.write,
    "moodle": moodle.write,
    "blackboard": blackboard.write,
    "brightspace": brightspace.write,
    "gradescope": gradescope.write,
    "csv": ExportJob.write_totals,
}
PLATFORMS = tuple(WRITERS)


def export(
    platform: str,
    marks: Iterable[Mark],
    *,
    assignment: str,
    maximum: float,
    template: Path | None = None,
    column: str | None = None,
    sent: Sent | None = None,
    overwrite: bool = False,
    scale: bool = False,
) -> Exported:
    """One assignment's grades and feedback, as files.

    `template` is the grade file downloaded from the platform, and `column` the title or heading
    of the column to fill where that is not the assignment's name. `sent` is brought up to date.
    """
    platform = platform.lower()
    if platform not in WRITERS:
        raise PlatformError(f"Cannot export to {platform!r}: choose from {', '.join(PLATFORMS)}.")
    vetted = [_vetted(mark, maximum) for mark in marks]
    job = ExportJob(vetted, assignment, maximum, template, column, sent or Sent(), overwrite, scale)
    for mark in job.marks:
        if mark.withheld:
            job.report_mark(mark, mark.withheld.removesuffix("."))
    if scale and (not template or platform in ("gradescope", "csv")):
        raise PlatformError("--scale needs a platform's grade file as --template, for its maximum.")
    if template and platform in ("gradescope", "csv"):
        job.report("", "The template was not used: this export is a plain table of totals.")
    WRITERS[platform](job)
    return Exported(job.files, tuple(job.problems), tuple(job.steps))


def _vetted(mark: Mark, maximum: float) -> Mark:
    """Only extra credit can take a total above the maximum. Anything else is a slip."""
    if mark.withheld or mark.total is None:
        return replace(mark, total=None, withheld=mark.withheld or "ungraded")
    if not 0 <= round(mark.total, 2) <= round(maximum + mark.extra, 2):
        return replace(mark, total=None, withheld=f"{mark.total:g} is outside 0 to {maximum:g}")
    return mark
