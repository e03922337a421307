"""Bringing all that is made from the lessons and the settings up to date with them."""

import json
import zipfile
from pathlib import Path

from autograde import atomic
from autograde.course import files
from autograde.course.course import COURSE_ID, Course
from autograde.judge import answer_key

NBGRADER_CONFIG = f'''"""For stock nbgrader, whose feedback and export overwrite none of ours."""

from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{COURSE_ID}"
c.CourseDirectory.feedback_directory = "nbgrader_feedback"
c.ExportPlugin.to = str(Path(__file__).resolve().parent / "nbgrader_grades.csv")
c.ExecutePreprocessor.timeout = 300  # seconds for a cell: the capstone trains a network
'''


def refresh(course: Course) -> None:
    folder, record = course.folder, course.folder.made
    made = files.read_json(record) if record.exists() else {}
    editions, handed_out = made.get("editions", {}), made.get("handouts", {})
    if not (folder.root / "nbgrader_config.py").exists():
        atomic.write(folder.root / "nbgrader_config.py", NBGRADER_CONFIG)
    dropped = sorted(editions.keys() - course.editions.keys())
    outdated = [
        name
        for name, edition in course.editions.items()
        if edition != editions.get(name) or not _is_complete(course, name)
    ]
    stamps = {name: _handout_stamp(course, name) for name in course.assignments}
    stale = [name for name in stamps if name in outdated or stamps[name] != handed_out.get(name)]
    if dropped or outdated:
        _write_keys(course, dropped, outdated)  # first, since it may refuse
    if dropped or stale:
        from autograde.course import handouts  # slow to import, and seldom needed

        handouts.update(course, dropped + stale)
        files.write_json(record, {"editions": course.editions, "handouts": stamps})
    for path in sorted(folder.gradescope.glob("*.zip")):
        if _is_outdated_autograder(course, path):
            path.unlink()
            course.notes.append(
                f"Removed gradescope/{path.name}, which no longer matches the course. To use "
                "Gradescope, run autograde release --gradescope and upload the new zip."
            )


def _handout_stamp(course: Course, name: str) -> str:
    last = course.assignments[name].lessons[-1]
    return files.digest(course.editions[name], *sorted(n for n in course.given_away if n < last))


def _is_complete(course: Course, assignment: str) -> bool:
    folder, lessons = course.folder, course.assignments[assignment].lessons
    needed = [folder.gradebook, folder.references, folder.root / "source" / assignment]
    needed += [*map(folder.master, lessons), *map(folder.hidden_keys, lessons)]
    return all(path.exists() for path in needed)


def _write_keys(course: Course, dropped: list[str], outdated: list[str]) -> None:
    """The gradebook's cells, the hidden answers, and the references for stock nbgrader."""
    from autograde.build import code, keys, materials, notebook
    from autograde.course.cells import set_cells

    folder = course.folder
    set_cells(course, dropped + outdated)
    for sheet in (sheet for name in outdated for sheet in course.assignments[name].sheets):
        hidden = keys.hidden_keys(sheet.lesson, course.seed)
        atomic.write(folder.hidden_keys(sheet.lesson), answer_key.dumps(hidden))
        atomic.write(folder.master(sheet.lesson), notebook.dumps(notebook.notebook(sheet)))
    references = materials.references_up_to(course.lessons[-1])
    files.write_json(folder.references, {"modules": code.library(references.values())})


def _is_outdated_autograder(course: Course, path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.getinfo("run_autograder")
            facts = json.loads(archive.read("assignment.json"))
    except (KeyError, ValueError, zipfile.BadZipFile):
        return False  # not one of ours
    name = facts.get("name")
    return name not in course.assignments or facts["edition"] != course.edition(name)
