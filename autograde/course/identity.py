"""Whose each hand-in is, given what earlier runs have recorded."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC

from autograde import atomic
from autograde.course.course import Course
from autograde.course.gradebook import gradebook, hand_on
from autograde.course.placing import Placed
from autograde.course.results import Record
from autograde.lms import Origin, Student, folder_names
from autograde.lms.platforms.moodle import is_as_downloaded

STEPS = ("submitted", "autograded")
NO_WORKSHEET = "Graded without the worksheet this time, so the earlier time and group stand."


@dataclass(frozen=True)
class Owned:
    """A hand-in, with a record for each of its students. The gradebook knows the first."""

    placed: Placed
    members: list[Record]

    @property
    def lead(self) -> Record:
        return self.members[0]


def _upload(origin: Origin, assignment: str) -> tuple[str, ...] | None:
    """What Moodle calls a piece of work, be it a student's or a group's."""
    moodle = origin.get("platform") == "moodle"
    return (origin["number"], origin["name"], assignment) if moodle else None


class Register:
    """The records that the course folder holds."""

    def __init__(self, known: list[Record]) -> None:
        self.known = known
        self._groups: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for record in known:
            self._groups[record.marked_as, record.assignment].append(record)
        self._students = {(r.student, r.assignment): r for r in known}
        self._uploads = {key: r for r in known if (key := _upload(r.origin, r.assignment))}

    def identify(self, placed: list[Placed], own: bool) -> list[Owned]:
        """`own`: they come from the course's own `submitted/`."""
        ids = [student.id for each in placed for student in each.hand_in.students]
        folders = folder_names(ids, {record.student: record.folder for record in self.known})
        found = []
        for each in placed:
            members = self._as_before(each, own) or self._afresh(each, folders)
            found.append(Owned(each, sorted(members, key=lambda r: r.folder != r.marked_as)))
        return found

    def _as_before(self, each: Placed, own: bool) -> list[Record]:
        """Where this copy of the work says less of its owners and its time than the records do."""
        hand_in, id = each.hand_in, each.hand_in.students[0].id
        if own:
            time = hand_in.submitted and hand_in.submitted.astimezone(UTC)
            return [replace(r, submitted=time) for r in self._groups.get((id, each.assignment), [])]
        earlier, notes = None, each.notes
        if hand_in.origin["platform"] == "folder":
            earlier = self._students.get((id, each.assignment))
        elif (key := _upload(hand_in.origin, each.assignment)) and not hand_in.submitted:
            earlier, notes = self._uploads.get(key), [*notes, NO_WORKSHEET]
            earlier = earlier if earlier and earlier.submitted else None
        if not earlier or earlier.origin["platform"] == "folder":
            return []
        group = self._groups[earlier.marked_as, each.assignment]
        return [replace(record, notes=notes) for record in group]

    def _afresh(self, each: Placed, folders: dict[str, str]) -> list[Record]:
        hand_in = each.hand_in
        own = [folders[student.id] for student in hand_in.students]
        lead = next((folder for folder in own if (folder, each.assignment) in self._groups), own[0])
        time = hand_in.submitted and hand_in.submitted.astimezone(UTC)
        facts = (time, hand_in.late_flag, hand_in.origin, each.notes)
        return [
            Record(s.id, folders[s.id], each.assignment, lead, s.name, s.email, *facts)
            for s in hand_in.students
        ]

    def enter(self, course: Course, hand_ins: list[Owned]) -> list[str]:
        """Write the new records and take out those that they replace. Gives notes for the TA."""
        current = {(r.student, r.assignment) for each in hand_ins for r in each.members}
        heirs: dict[str, dict[str, str]] = defaultdict(dict)
        gone, notes = [], []
        for lead in (each.lead for each in hand_ins):
            # Without its worksheet, a Moodle group was graded under the group's own number.
            old = self._uploads.get(_upload(lead.origin, lead.assignment) or ())
            unknown = old and is_as_downloaded(Student(old.student, old.name), old.origin)
            if old and unknown and old.folder != lead.folder:
                heirs[lead.assignment][old.folder] = lead.folder
                gone.append(old)
            for record in self._groups.get((lead.folder, lead.assignment), []):
                if (record.student, record.assignment) not in current:
                    gone.append(record)
                    notes.append(f"{record.student} has left the group of {lead.student}.")
        with gradebook(course.folder) as db:
            for assignment, moves in heirs.items():
                hand_on(db, assignment, moves)
        for each in hand_ins:
            _write(course, each)
        for record in gone:
            if (record.student, record.assignment) not in current:
                _remove(course, record)
        return notes


def _write(course: Course, each: Owned) -> None:
    lead = each.lead
    for step in STEPS:
        path = course.folder.step(step, lead.folder, lead.assignment) / "timestamp.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        if lead.submitted:  # nbgrader misreads an offset
            atomic.write(path, f"{lead.submitted:%Y-%m-%d %H:%M:%S.%f} UTC")
        else:
            path.unlink(missing_ok=True)
    for record in each.members:
        record.write(course.folder)


def _remove(course: Course, record: Record) -> None:
    """The work itself lives on, under those who now own it."""
    folder, at = course.folder, (record.folder, record.assignment)
    lessons = course.assignments[record.assignment].lessons
    paths = [folder.hand_in(*at), folder.feedback(*at)]
    paths += [folder.result(record.folder, lesson) for lesson in lessons]
    paths += [folder.step(step, *at) for step in STEPS]
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        if path.parent.is_dir() and not any(path.parent.iterdir()):
            path.parent.rmdir()
