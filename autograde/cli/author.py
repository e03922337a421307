"""Commands for whoever writes lessons."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autograde.cli.app import CourseDir, app, reading
from autograde.cli.terminal import say


@app.command()
def new(
    lesson: Annotated[str, Argument(help="A new name, such as 11_attention, or one of ours.")],
    course: CourseDir,
) -> None:
    """Start a lesson of the course's own, or its changes to a built-in one."""
    from autograde.build import new_lesson

    with reading(course, create=True) as it:
        for path in new_lesson.start(lesson, it.folder.lessons):
            say(f"Wrote {path}")
    say(f"Edit these, then run: autograde release --course {course}")


@app.command()
def build(
    solved: Annotated[
        Path | None, Option(metavar="DIR", help="Write the answered notebooks here instead.")
    ] = None,
    html: Annotated[
        bool, Option("--html", help="With --solved: also run them into pages.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace files that hold work.")] = False,
) -> None:
    """Rebuild notebooks/ and the stored answers from the lessons and the references."""
    from autograde.build import rebuild
    from autograde.judge.catalog import INSTALLED

    if html and not solved:
        raise rebuild.BuildError("--html needs --solved DIR.")
    for line in rebuild.rebuild(solved, force):
        say(line)
    if html and solved:
        from autograde.build.pages import write_pages
        from autograde.course.start_page import opening

        openings = {lesson: opening(lesson) for lesson in INSTALLED.lesson_names()}
        for path in write_pages(solved, openings, force):
            say(f"Wrote {path}")
