"""The student's own modules, handed in beside a notebook that imports them."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

MOST_BYTES = 1_000_000  # of one module
MOST_MODULES = 50
RENUMBERED = re.compile(r"(-\d+| ?\(\d+\))$")  # as platforms and browsers rename a second copy
IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t].*", re.M)


def alongside(notebook: str, imports: Collection[str], files: Mapping[str, Path]) -> dict[str, str]:
    """For each module's path from the notebook, which of the hand-in's `files` it is.

    Of two files for one module, the later counts.
    """
    home = PurePosixPath(notebook).parent
    scripts = [PurePosixPath(name) for name in files if name.endswith(".py") and name != notebook]
    scripts = [script for script in scripts if str(script) in files]
    offered: dict[PurePosixPath, str] = {}
    # One that lies elsewhere was reached through `sys.path`, or was moved in packing.
    for script in sorted(scripts, key=lambda script: script.parent == home):
        file = RENUMBERED.sub("", script.stem) + ".py"
        folders = script.parent.relative_to(home).parts if script.is_relative_to(home) else ()
        if re.fullmatch(r"\w+\.py", file) and files[str(script)].stat().st_size <= MOST_BYTES:
            offered[PurePosixPath(file)] = str(script)
            if all(map(str.isidentifier, folders)):
                offered[PurePosixPath(*folders, file)] = str(script)
    found: dict[str, str] = {}
    wanted = list(imports)
    for word in wanted:
        for place, name in offered.items():
            is_new = str(place) not in found and len(found) < MOST_MODULES
            if is_new and place.parts[0].removesuffix(".py") == word:
                found[str(place)] = name
                lines = b" ".join(IMPORT.findall(files[name].read_bytes()))
                wanted += {word.decode() for word in re.findall(rb"\w+", lines)} - set(wanted)
    return found


def beside(notebook: Path, imports: Collection[str]) -> dict[str, bytes]:
    """The same for a notebook where it was written, with each module's content."""
    home = notebook.parent
    paths = [*home.glob("*.py"), *(p for name in imports for p in (home / name).glob("**/*.py"))]
    files = {path.relative_to(home).as_posix(): path for path in paths if path.is_file()}
    found = alongside(notebook.name, imports, files)
    return {path: files[name].read_bytes() for path, name in found.items()}
