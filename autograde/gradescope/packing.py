"""An assignment's autograder zip: the grader, references and hidden answers, but no seed."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import solutions
from autograde import atomic
from autograde.build import bundle, materials
from autograde.course.assignments import Assignment
from autograde.course.course import Course
from autograde.judge import catalog
from autograde.judge.authoring.exercise import module_of

HERE = Path(__file__).parent
ENGINE = """
    __init__.py atomic.py lessons/__init__.py judge/**/*.py lab/**/*.py runner/**/*.py
    submission/**/*.py lms/archive/litter.py build/__init__.py build/code.py build/materials.py
    gradescope/__init__.py gradescope/running.py
    course/__init__.py course/files.py course/marker.py course/results.py
"""
REQUIREMENTS = """numpy>=1.26
matplotlib>=3.8
scikit-learn>=1.4
mnist1d==0.0.2.post1
jupytext>=1.16
psutil>=5.9
pyseccomp>=0.1.2
"""
# Gradescope's defaults are 768 MB, and 10 minutes on half a processor. The memory has to hold
# the grader and two of a student's processes.
MOST_MEMORY_MB = 240
MOST_SECONDS = 200
BY_THE_CLOCK = 510  # seconds, after which it stops and writes what it has


def write_zips(course: Course) -> list[Path]:
    paths = []
    for name, assignment in course.assignments.items():
        paths.append(course.folder.gradescope / f"STAFF-ONLY-autograder-{name}.zip")
        atomic.write(paths[-1], bundle.zipped(_contents(course, assignment)))
    return paths


def _contents(course: Course, assignment: Assignment) -> bundle.Files:
    folder, limits = course.folder, course.limits
    limits = replace(
        limits,
        memory_mb=min(limits.memory_mb, MOST_MEMORY_MB),
        submission_seconds=min(limits.submission_seconds, MOST_SECONDS / len(assignment.lessons)),
    )
    facts: dict[str, object] = {
        "lessons": assignment.lessons,
        "all": course.lessons,
        "limits": asdict(limits),
    }
    facts |= {"name": assignment.name, "edition": course.edition(assignment.name)}
    facts["seconds"] = BY_THE_CLOCK
    # Every lesson's blank notebook goes in, so that a hand-in of the wrong one is known for that.
    hidden = [*map(folder.master, course.lessons), *map(folder.hidden_keys, assignment.lessons)]
    # A checkout on Windows may have changed the line ends, which bash would not accept.
    scripts = {n: (HERE / n).read_text(encoding="utf-8") for n in ("setup.sh", "run_autograder")}
    texts = scripts | {"requirements.txt": REQUIREMENTS, "assignment.json": json.dumps(facts)}
    return (
        {name: text.encode() for name, text in texts.items()}
        | _under(folder.root, hidden)
        | _code(assignment.lessons[-1])
    )


def _code(last: str) -> bundle.Files:
    package, library = bundle.PACKAGE, Path(solutions.__file__).parent
    paths = [path for pattern in ENGINE.split() for path in package.glob(pattern)]
    so_far = [*materials.lessons_before(last), last]
    for lesson in so_far:
        paths += [*materials.public_modules(lesson), catalog.folder(lesson) / catalog.STORED]
    later = [module_of(lesson) for lesson in catalog.lesson_names() if lesson not in so_far]
    references = [path for path in library.glob("*.py") if path.stem not in later]
    return _under(package.parent, paths) | _under(library.parent, references)


def _under(root: Path, paths: list[Path]) -> bundle.Files:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
