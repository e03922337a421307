"""What Moodle's worksheet says of times, drafts and extensions, when it is an export's template."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autograde.course import extensions
from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.course.refreshing import refresh
from autograde.course.results import Record, records
from autograde.lms import Student
from autograde.lms.claims import Sorting
from autograde.lms.platforms import moodle
from autograde.lms.platforms.moodle_worksheet import Worksheet


def take_times(course: Course, assignment: Assignment, path: Path) -> tuple[set[str], list[str]]:
    """Gives the students who have handed in again since they were graded, and notes for staff."""
    worksheet, sorting = Worksheet(path), Sorting(course.settings.time_zone, path)
    granted, newer = moodle.extensions(worksheet, sorting), set()
    listed = dict(granted)
    for record in records(course.folder):
        if record.assignment != assignment.name or record.origin.get("platform") != "moodle":
            continue
        rows = moodle.rows_of(worksheet, Student(record.student, record.name), record.origin)
        if not rows:
            continue
        # A group that was graded without the worksheet stands under the group's own number.
        own = (granted[worksheet.student(row).id] for row in rows)
        listed[record.student] = max(filter(None, own), default=None)
        notes: list[str] = []
        time = moodle.submitted(worksheet, rows, sorting, notes)
        sorting.notes += [f"{record.student}: {note}" for note in notes]
        if time and _is_newer(course, assignment, record, time):
            newer.add(record.student)
            continue
        origin = record.origin | {"draft": all(map(worksheet.is_draft, rows))}
        time = record.submitted or (time and time.astimezone(UTC))
        replace(record, submitted=time, origin=origin).write(course.folder)
    extensions.store(course.folder, assignment, listed)
    refresh(course)  # an extension keeps its answers out of the handouts
    return newer, sorting.notes


def _is_newer(course: Course, assignment: Assignment, record: Record, time: datetime) -> bool:
    if record.submitted:
        return time > record.submitted + timedelta(minutes=1)
    paths = (course.folder.result(record.folder, lesson) for lesson in assignment.lessons)
    graded = max((path.stat().st_mtime for path in paths if path.exists()), default=0)
    return graded < time.timestamp() <= course.now.timestamp()
