"""Files that come along with students' work and are no part of it."""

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
    """Is this file of a hand-in the course's own? A notebook never is, wherever it was saved."""
    *folders, file = name.split("/")
    return not file.lower().endswith(".ipynb") and any(f in SUPPORT_FOLDERS for f in folders)
