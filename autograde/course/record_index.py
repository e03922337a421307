"""The record's rows, arranged for looking up one assignment's."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, TypeVar

from autograde.course import rows
from autograde.course.assignments import Assignment
from autograde.course.attempts import Version, versions
from autograde.course.course import Course
from autograde.course.people import Person

R = TypeVar("R", bound=rows.Row)


def grouped(found: Iterable[R], key: Callable[[R], Hashable]) -> dict[Any, list[R]]:
    groups: dict[Any, list[R]] = {}
    for row in found:
        groups.setdefault(key(row), []).append(row)
    return groups


class Facts:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment, record = course, assignment, course.record
        self.readings = {row.file: row for row in record.all(rows.Reading)}
        self.handed_out = {row.seq: row for row in record.all(rows.HandedOut)}
        self.judged = grouped(record.all(rows.Judged), lambda row: (row.file, row.item))
        self.failed = {row.file: row for row in record.all(rows.Failed)}
        self.marks = grouped(
            record.all(rows.Marked), lambda row: (row.subject, row.lesson, row.item)
        )
        self._by_subject: dict[type[rows.Row], dict[str, list[Any]]] = {}
        self.attempts = self._attempts()
        self._extensions = defaultdict(list)
        for id, time in assignment.extensions.items():
            for person in course.people.find(id, assignment.lessons):
                self._extensions[person].append(time)

    def about(self, person: Person, kind: type[R]) -> list[R]:
        """Their rows of a kind, oldest first: for this assignment, where a row names a lesson."""
        return self._about(person.subjects, kind)

    def times(self, person: Person) -> list[rows.Timed]:
        """Those that staff entered, also for a group's work."""
        entries = {row.entry for row in self.attempts[person]}
        return self._about(person.subjects | entries, rows.Timed)

    def _about(self, subjects: set[str], kind: type[R]) -> list[R]:
        if kind not in self._by_subject:
            scopes = (None, *self.assignment.lessons)
            own = (row for row in self.course.record.all(kind) if vars(row).get("lesson") in scopes)
            self._by_subject[kind] = grouped(own, lambda row: vars(row)["subject"])
        found = (row for each in subjects for row in self._by_subject[kind].get(each, ()))
        return sorted(found, key=lambda row: row.seq)

    def is_removed(self, person: Person) -> bool:
        return any(row.removed for row in self.about(person, rows.Removed)[-1:])

    def versions(self, person: Person) -> list[Version]:
        statuses, timed = self.about(person, rows.Status), self.times(person)
        return versions(self.attempts[person], self.assignment.lessons, statuses, timed)

    def extensions(self, person: Person) -> list[datetime]:
        granted = (row.extension for row in self.about(person, rows.Status))
        return [*self._extensions.get(person, ()), *filter(None, granted)]

    def was_set(self, reading: rows.Reading, item: str) -> bool:
        """Whether the notebook that this file was made from asked for this item."""
        return item in self.handed_out[reading.handed_out].points

    def _attempts(self) -> dict[Person, list[rows.Attempt]]:
        people, lessons = self.course.people, self.assignment.lessons
        mates: dict[Person, list[Person]] = {}
        for ids in self.assignment.groups:
            members = [people.one(id, lessons) for id in ids]
            mates |= dict.fromkeys(members, members)
        found = defaultdict(list)
        for row in self.course.record.all(rows.Attempt):
            if not set(lessons).isdisjoint(row.lessons):
                for person in {
                    m for owner in people.owners(row) for m in mates.get(owner, [owner])
                }:
                    found[person].append(row)
        return dict(sorted(found.items(), key=lambda pair: pair[0].label))
