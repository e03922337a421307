"""Files that come along with students' work and are no part of it."""

import re
from collections.abc import Container

Parts = tuple[str, ...]

DESKTOP_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
LITTER = frozenset(
    {
        *(".ipynb_checkpoints", ".virtual_documents", "__pycache__", ".pytest_cache"),
        *("__MACOSX", *DESKTOP_LITTER, ".git", ".idea", ".vscode"),
        *(".venv", "site-packages", "conda-meta", "node_modules", "pyvenv.cfg"),
    }
)
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
ENVIRONMENT_FOLDERS = ("bin", "etc", "include", "lib", "lib64", "library", "scripts", "share")
SUPPORT_FOLDERS = ("autograde", "solutions")
# What comes with a handout, a repository or nbgrader's exchange.
BOILERPLATE = re.compile(
    r"requirements.*\.txt|submission_secret\.txt|timestamp\.txt|(readme|licen[cs]e)(\.md|\.txt)?"
    r"|(pyproject|jupytext)\.toml|environment\.ya?ml|makefile|conftest\.py|.*\.(pyc|lock)|\..*"
)


def before_litter(parts: Parts, environments: Container[Parts]) -> Parts:
    """Return a path up to its first piece of litter: all of it, if it has none."""
    for depth, part in enumerate(parts):
        if part in LITTER or part.startswith("._"):
            return parts[:depth]
        # Not the whole of an environment: beginners keep their notebooks inside one.
        if part.lower() in ENVIRONMENT_FOLDERS and parts[:depth] in environments:
            return parts[:depth]
    return parts


def is_support(name: str) -> bool:
    """Is this file of a hand-in no work of the student's? A notebook is, wherever it was saved."""
    *folders, file = name.lower().split("/")
    ours = any(folder in (*SUPPORT_FOLDERS, ".github") for folder in folders)
    return not file.endswith(".ipynb") and (ours or bool(BOILERPLATE.fullmatch(file)))
