"""`autograde release`: what goes out to students, and to Gradescope."""

from dataclasses import dataclass
from pathlib import Path

from autograde.build import bundle
from autograde.course import files
from autograde.course.assignments import Assignment
from autograde.course.opening import Course


@dataclass(frozen=True)
class Released:
    assignment: Assignment
    zip: Path
    reveals: dict[str, list[str]]  # the references that it holds, by their own assignment


def release(course: Course) -> list[Released]:
    handout, found = course.folder.root / "handout", []
    made: dict[Path, bytes | str] = {}
    for name, assignment in course.assignments.items():
        sheets = assignment.sheets
        made[handout / f"{name}.zip"] = bundle.zipped(bundle.handout(sheets, "student"), f"{name}/")
        for sheet in sheets:
            made[handout / "colab" / f"{sheet.lesson}.ipynb"] = bundle.single_file(sheet, sheets)
        found.append(Released(assignment, handout / f"{name}.zip", _reveals(course, assignment)))
    for path, content in made.items():
        files.write(path, content)
    # A zip from before the lessons were grouped could hold answers that are now set.
    grouped = {lesson for a in course.assignments.values() for lesson in a.lessons}
    for lesson in grouped - course.assignments.keys():
        (handout / f"{lesson}.zip").unlink(missing_ok=True)
    return found


def _reveals(course: Course, assignment: Assignment) -> dict[str, list[str]]:
    names = {function.__name__ for function in bundle.revealed(assignment.sheets)}
    owned = {
        other.name: [id for sheet in other.sheets for id in sheet.points if id in names]
        for other in course.assignments.values()
    }
    return {name: ids for name, ids in owned.items() if ids}
