"""The `autograde` command. Each command imports what it needs, so that all start quickly."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from autograde import terminal
from autograde.terminal import say

if TYPE_CHECKING:
    from autograde.course.course import Course

app = typer.Typer(
    help="Multilayer perceptrons in NumPy: the notebooks, their checks and the grader.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

CourseDir = Annotated[Path, Option("--course", metavar="DIR", help="The course folder.")]
Only = Annotated[str | None, Option("--assignment", metavar="NAME", help="This assignment alone.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes to use; by default one a core.")]


@contextmanager
def _opened(root: Path, create: bool = False, policy: str | None = None) -> Iterator["Course"]:
    from autograde.course.opening import opened

    with opened(root, create, policy) as course:
        try:
            yield course
        except KeyboardInterrupt:
            say("Stopped. Nothing is lost: run the command again to go on.", sys.stderr)
            raise
        finally:
            terminal.upkeep(root, course)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path | None, Argument(metavar="[DIR]")] = None,
    start: Annotated[bool, Option("--open/--no-open", help="Start JupyterLab.")] = True,
) -> None:
    """Open the notebooks in JupyterLab, first copying to DIR those that are not there.

    Nothing is overwritten. DIR is by default this folder if it holds notebooks of the course,
    my-course/ in a clone, and otherwise notebooks/. Options after DIR go to JupyterLab.
    """
    from autograde.course import learner_folder

    if str(folder).startswith("-"):  # no DIR was given, and this is JupyterLab's option
        folder, context.args = None, [str(folder), *context.args]
    folder = learner_folder.to_work_in(folder)
    for line in learner_folder.set_up(folder):
        say(line)
    if start:
        terminal.hand_over(
            [sys.executable, "-m", "jupyterlab", str(folder.resolve()), *context.args]
        )


@app.command()
def check(
    notebooks: Annotated[list[Path] | None, Argument(metavar="[NOTEBOOK]...")] = None,
    as_json: Annotated[bool, Option("--json", help="Print a list of results.")] = False,
) -> None:
    """Run the public checks. With no file, or a folder, show progress through the course."""
    from autograde.course.checking import check_files
    from autograde.course.learner_folder import course_notebooks

    folder = (
        notebooks.pop() if notebooks and len(notebooks) == 1 and notebooks[0].is_dir() else None
    )
    paths = notebooks or course_notebooks(folder)
    results = check_files(paths)
    if as_json:
        print(json.dumps([result.to_json() for result in results], indent=1))
    elif notebooks:
        terminal.verdicts(paths, results)
    else:
        terminal.course_progress(paths, results)
    passed = all(v.status == "passed" for result in results for v in result.exercises)
    raise typer.Exit(0 if passed else 1)


@app.command()
def build(
    solved: Annotated[
        Path | None, Option(metavar="DIR", help="Write the answered notebooks here instead.")
    ] = None,
    html: Annotated[
        bool, Option("--html", help="With --solved: also run them into pages.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace notebooks that hold work.")] = False,
) -> None:
    """Rebuild notebooks/ and the stored answers from the lessons and the references."""
    from autograde.build import rebuild
    from autograde.judge.catalog import lesson_names

    if html and not solved:
        raise rebuild.BuildError("--html needs --solved DIR.")
    for line in rebuild.rebuild(solved, force):
        say(line)
    if html and solved:
        from autograde.build.pages import write_page

        for lesson in lesson_names():
            say(f"Wrote {write_page(solved / f'{lesson}.ipynb')}")


@app.command()
def release(
    course: CourseDir,
    gradescope: Annotated[
        bool, Option("--gradescope", help="Also write Gradescope's autograders, for staff only.")
    ] = False,
) -> None:
    """Make or update the course folder, with each assignment's zips."""
    from autograde.course import handouts
    from autograde.gradescope import packing

    with _opened(course, create=True) as it:
        handouts.release(it)
        terminal.released(course, it, packing.write_zips(it) if gradescope else [])


@app.command()
def grade(
    path: Annotated[Path, Argument(help="A notebook, a folder or a platform's zip.")],
    course: CourseDir,
    jobs: Jobs = None,
    student: Annotated[str | None, Option(metavar="ID", help="This student alone.")] = None,
    assignment: Only = None,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Moodle's worksheet, or Canvas's gradebook.")
    ] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Grade although student code cannot be confined here.")
    ] = False,
) -> None:
    """Grade submissions, and write the results, the feedback pages and the class page."""
    from autograde.course import grading

    grading.require_usable(path)
    with _opened(course) as it, terminal.progress_bar() as progress:
        options = grading.GradeOptions(jobs, student, assignment, roster, unconfined)
        graded = grading.grade(it, path, options, progress)
    terminal.graded(course, graded)


@app.command()
def sheets(course: CourseDir) -> None:
    """Write a marking sheet for each written question, with its rubric."""
    from autograde.course.marking_sheets import write_sheets

    with _opened(course) as it:
        written, problems = write_sheets(it)
    for line in [f"Wrote {path}" for path in written] + problems or ["There is nothing to mark."]:
        say(line)


@app.command()
def marks(
    filled: Annotated[list[Path], Argument(metavar="SHEET...")],
    course: CourseDir,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Let the sheets win over the gradebook.")
    ] = False,
) -> None:
    """Bring filled-in marking sheets into the gradebook. Exit 1 if a mark was left out."""
    from autograde.course.marking_sheets import read_sheets
    from autograde.course.views import publish

    with _opened(course) as it:
        count, problems = read_sheets(it, filled, overwrite)
        publish(it)
    for line in [f"Marks entered: {count}. Left out: {len(problems)}.", *problems]:
        say(line)
    raise typer.Exit(1 if problems else 0)


@app.command()
def report(course: CourseDir) -> None:
    """Write grades.csv and the pages again, with the latest marks and deadlines."""
    from autograde.course.views import publish

    with _opened(course) as it:
        terminal.published(course, publish(it))


@app.command()
def export(
    course: CourseDir,
    to: Annotated[
        str,
        Option(
            metavar="PLATFORM", help="canvas, moodle, blackboard, brightspace, gradescope, csv."
        ),
    ],
    template: Annotated[
        Path | None, Option(metavar="FILE", help="The grade file that you downloaded from it.")
    ] = None,
    column: Annotated[str | None, Option(metavar="TITLE", help="The column to fill in.")] = None,
    assignment: Only = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Also replace what people entered on the platform.")
    ] = False,
    scale: Annotated[
        bool, Option("--scale", help="Convert the marks to the maximum of the template's column.")
    ] = False,
) -> None:
    """Write grades and feedback in a platform's upload format."""
    from autograde.course import exporting

    with _opened(course) as it:
        options = exporting.ExportOptions(
            to.lower(), assignment, template, column, overwrite, scale
        )
        terminal.exported(exporting.export(it, options))


@app.command()
def demo(course: CourseDir = Path("demo-course"), jobs: Jobs = None) -> None:
    """Make up a class from the known mistakes, then grade, mark and export it."""
    from autograde.course import demo as made_up

    made_up.claim(course)
    with _opened(course, create=True, policy=made_up.SETTINGS) as it:
        download, template = made_up.write_class(it)
    say(f"Made up a class of {made_up.SIZE}, as Canvas would hand it over: {download}")
    grade(download, course, jobs, unconfined=True)  # all of its code is ours
    say("\nNext, made-up marks for the written answers go out and come back in marking sheets.")
    sheets(course)
    with suppress(typer.Exit):
        marks(made_up.fill_in(course), course)
    say("\nLast, the files for Canvas.")
    export(course, "canvas", template)
    say("")
    terminal.pages(course)


def main() -> None:
    """A call that cannot be carried out ends with one line and exit status 2."""
    terminal.prepare()
    # jsonschema does without this checker of IRIs, which no notebook needs and takes 2 s to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        app()
    except Exception as error:
        from autograde.build.materials import BuildError
        from autograde.course.files import CourseError
        from autograde.course.marker import MachineFault
        from autograde.lms import PlatformError
        from autograde.runner.launch import RunnerError

        expected = BuildError, CourseError, MachineFault, PlatformError, RunnerError, OSError
        if not isinstance(error, expected):
            raise
        say(f"autograde: {' '.join(str(error).split())}", sys.stderr)
        sys.exit(2)
