"""Commands for whoever works through the notebooks."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from autograde.cli import terminal
from autograde.cli.app import app
from autograde.cli.terminal import say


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
