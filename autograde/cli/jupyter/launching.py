"""The command that starts JupyterLab, and which words of ours are meant for it."""

import os
import sys
from pathlib import Path

from autograde.course.files import CourseError

CONFIG = Path(__file__).with_name("config")
NAMES_THE_FOLDER = ("notebook-dir", "ServerApp.root_dir", "ServerApp.notebook_dir")


def folder_and_options(words: list[str]) -> tuple[Path | None, list[str]]:
    """The folder may stand anywhere among JupyterLab's options."""
    folders, options, left = [], [], list(words)
    while left:
        word = left.pop(0)
        if not word.startswith("-"):
            folders.append(word)
            continue
        name, equals, value = word.lstrip("-").partition("=")
        if not equals and left and not left[0].startswith("-") and _takes_a_value(word):
            value = left.pop(0)
            word = f"{word}={value}"
        if name in NAMES_THE_FOLDER and value:
            folders.append(os.path.expanduser(value))
        else:
            options.append(word)
    if len(folders) > 1:
        raise CourseError(f"Name one folder, not {' and '.join(folders)}.")
    return Path(folders[0]) if folders else None, options


def _takes_a_value(option: str) -> bool:
    from jupyter_server import serverapp as server  # slow, and seldom needed
    from jupyterlab.labapp import LabApp

    def names(table: dict) -> set[str]:
        return {name for key in table for name in ([key] if isinstance(key, str) else key)}

    name = option.lstrip("-")
    if name in names(LabApp.flags | server.flags):
        return False
    if "." in name or name in names(LabApp.aliases | server.aliases):
        return True
    raise CourseError(f"Neither autograde lab nor JupyterLab has the option {option}.")


def command(folder: Path, options: list[str]) -> list[str]:
    # With -P, no file in the present folder is taken for a module of the server.
    return [sys.executable, "-P", "-m", "jupyterlab", str(folder.resolve()), *options]


def environment() -> dict[str, str]:
    theirs = os.environ.get("JUPYTER_CONFIG_PATH")
    path = os.pathsep.join(filter(None, [theirs, str(CONFIG)]))
    return os.environ | {"JUPYTER_CONFIG_PATH": path}
