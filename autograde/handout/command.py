"""`python -m autograde check`, with the installed command's results and exit statuses."""

import argparse
import json
import sys
from pathlib import Path

from autograde.cli import terminal
from autograde.cli.terminal import say
from autograde.course.files import CourseError
from autograde.course.results import Result
from autograde.handout.checking import check_files, check_folder

ONLY_CHECK = (
    "This is a student's copy of autograde, whose one command is `python -m autograde check`. "
    "The others need the installed package, run as `autograde`."
)


def main() -> None:
    terminal.prepare()
    if sys.argv[1:2] != ["check"]:
        is_asking = sys.argv[1:] in (["-h"], ["--help"])
        say(
            ONLY_CHECK if is_asking else f"autograde: {ONLY_CHECK}",
            None if is_asking else sys.stderr,
        )
        sys.exit(0 if is_asking else 2)
    parser = argparse.ArgumentParser(
        "python -m autograde check",
        description="Run the public checks on saved notebooks, or on those in a folder.",
    )
    parser.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--json", action="store_true", help="print a list of results")
    options = parser.parse_intermixed_args(sys.argv[2:])
    try:
        sys.exit(_check(options.notebooks or [Path()], options.json))
    except KeyboardInterrupt as error:
        say(f"autograde: {' '.join(error.args) or 'Interrupted.'}", sys.stderr)
        sys.exit(130)


def _check(paths: list[Path], as_json: bool) -> int:
    found: list[tuple[Path, Result]] = []
    refused = False
    for path in paths:
        try:
            is_folder = len(paths) == 1 and path.is_dir()
            found += (
                check_folder(path) if is_folder else zip([path], check_files([path]), strict=True)
            )
        except (CourseError, OSError) as error:
            say(f"autograde: {error}", sys.stderr)
            refused = True
    passes = [v.status == "passed" for _, result in found for v in result.exercises]
    if found and as_json:
        print(json.dumps([result.to_json() for _, result in found], indent=1))
    elif found:
        for path, result in found:
            if result.unreadable:
                say(f"{path} cannot be read, and is not counted. {result.unreadable}")
            else:
                terminal.verdicts([path], [result])
        if passes:
            say(f"\n{sum(passes)} of {len(passes)} exercises pass.")
    if refused:
        return 2
    return 0 if all(passes) and not any(result.unreadable for _, result in found) else 1
