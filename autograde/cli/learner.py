"""Commands for whoever works through the notebooks."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from autograde.cli import terminal
from autograde.cli.app import app
from autograde.cli.terminal import say


@app.command(context_settings={"ignore_unknown_options": True})
def lab(
    words: Annotated[list[str] | None, Argument(metavar="[DIR]")] = None,
    start: Annotated[bool, Option("--open/--no-open", help="Start JupyterLab.")] = True,
) -> None:
    """Open the course in JupyterLab, first copying to DIR the notebooks that are not there.

    Nothing is overwritten. DIR is by default this folder if it holds notebooks of the course,
    my-course/ in a clone, and otherwise notebooks/. Other options go to JupyterLab.
    """
    from autograde.cli.jupyter import launching
    from autograde.course import learner_folder

    folder, options = launching.folder_and_options(words or [])
    folder = learner_folder.to_work_in(folder)
    for line in learner_folder.set_up(folder):
        say(line)
    if start:
        terminal.hand_over(launching.command(folder, options), launching.environment())


@app.command()
def colab(folder: Annotated[Path | None, Argument(metavar="[DIR]")] = None) -> None:
    """Write each lesson as one file that needs nothing of ours installed, as for Colab.

    Nothing is overwritten. DIR is by default colab/ in the folder that `autograde lab` uses.
    """
    from autograde.build.self_study import write_single_files
    from autograde.course.learner_folder import to_work_in

    for line in write_single_files(folder or to_work_in(None) / "colab"):
        say(line)


@app.command()
def check(
    notebooks: Annotated[list[Path] | None, Argument(metavar="[NOTEBOOK]...")] = None,
    as_json: Annotated[bool, Option("--json", help="Print a list of results.")] = False,
) -> None:
    """Run the public checks. With no file, or a folder, show progress through the course."""
    from autograde.course.checking import check_files, check_folder
    from autograde.course.learner_folder import course_notebooks

    folder = (
        notebooks.pop() if notebooks and len(notebooks) == 1 and notebooks[0].is_dir() else None
    )
    if notebooks:
        paths, results = notebooks, check_files(notebooks)
    else:
        found = check_folder(course_notebooks(folder))
        paths, results = [path for path, _ in found], [result for _, result in found]
    if as_json:
        print(json.dumps([result.to_json() for result in results], indent=1))
    elif notebooks:
        terminal.verdicts(paths, results)
    else:
        terminal.course_progress(paths, results)
    passed = all(v.status == "passed" for result in results for v in result.exercises)
    raise typer.Exit(0 if passed and not any(result.unreadable for result in results) else 1)
