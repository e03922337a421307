"""Which edition of each lesson a course sets. It changes only when staff say so."""

from collections.abc import Iterator
from dataclasses import replace

from autograde.build import notebook
from autograde.build.alts import require_alts
from autograde.build.edition import Edition, Item, Text
from autograde.build.materials import Materials
from autograde.build.self_check import check_own_lessons
from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.course.rows import Attempt, HandedOut, Released
from autograde.submission.handed_out import Master


def installed(materials: Materials) -> dict[str, Edition]:
    check_own_lessons(materials)
    return {name: notebook.edition(materials, name) for name in materials.catalog.lesson_names()}


def add(course: Course, edition: Edition) -> None:
    """Only a new edition is held to this, so that one which is out can always be graded."""
    if course.materials.catalog.is_own(edition.lesson):
        require_alts(course.materials, edition.lesson, own_only=True)
    course.record.add(Released(edition))


def take_own_lessons(course: Course) -> None:
    """An author's edits count at once, until a lesson has been handed in."""
    catalog = course.materials.catalog
    check_own_lessons(course.materials)
    begun = {lesson for row in course.record.all(Attempt) for lesson in row.lessons}
    for lesson in filter(catalog.is_own, catalog.lesson_names()):
        edition = notebook.edition(course.materials, lesson)
        if not any(changes(course.editions.get(lesson), edition)):
            continue
        if lesson in begun:
            course.notes.append(
                f"{lesson} has been handed in, so your edits wait for autograde upgrade."
            )
        else:
            add(course, edition)
    course.changed()


def without_checks(course: Course, assignment: Assignment) -> str | None:
    """Why no handout can be made: it would hold an exercise that can no longer be checked."""
    catalog = course.materials.catalog
    for part in (part for part in assignment.parts if part.name in catalog.lesson_names()):
        declared = catalog.lesson(part.name).exercises
        if gone := [i.id for i in part.edition.exercises if i.id not in declared]:
            return (
                f"{part.name} was released with {', '.join(gone)}, which checks.py no longer "
                "declares, so its handout is left as it was. Put that back with retired=True, or "
                "drop it with autograde upgrade."
            )
    return None


def note_handouts(course: Course) -> None:
    for part in (part for it in course.assignments.values() for part in it.parts):
        course.record.add_new(
            HandedOut(part.name, course.released[part.name].seq, dict(part.points))
        )


def masters(course: Course) -> list[Master]:
    """The key of each is the `seq` of its row."""
    return [edition.master(row.points, str(row.seq)) for edition, row in handed_out(course)]


def handed_out(course: Course) -> list[tuple[Edition, HandedOut]]:
    """Every notebook that students may have, oldest first."""
    editions = {row.seq: row.edition for row in course.record.all(Released)}
    current = {
        (p.name, str(dict(p.points))) for it in course.assignments.values() for p in it.parts
    }
    rows = [row for row in course.record.all(HandedOut) if row.lesson in course.lessons]
    rows.sort(key=lambda row: (row.edition, (row.lesson, str(row.points)) in current))
    return [(editions[row.edition], row) for row in rows]


def changes(old: Edition | None, new: Edition) -> Iterator[str]:
    """In words. Checks are no part of this: grading follows those by itself."""
    if old is None:
        yield "is new"
        return
    yield from (f"adds {id}" for id in new.items if id not in old.items)
    yield from (f"drops {id}" for id in old.items if id not in new.items)
    for id in (id for id in new.items if id in old.items):
        before, after = old.items[id], new.items[id]
        if before.points != after.points:
            yield f"gives {id} {after.points:g} points in place of {before.points:g}"
        if _wording(before) != _wording(after):
            yield f"changes {id}"
    texts = [
        [p.source if isinstance(p, Text) else p.id for p in e.parts if _in_both(p, old, new)]
        for e in (old, new)
    ]
    if texts[0] != texts[1] or old.figures != new.figures:
        yield "changes the text or the figures"


def _wording(item: Item) -> Item:
    return replace(item, points=0, revision="")


def _in_both(part: Text | Item, old: Edition, new: Edition) -> bool:
    return isinstance(part, Text) or (part.id in old.items and part.id in new.items)
