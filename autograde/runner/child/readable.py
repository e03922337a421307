"""What student code may read: Python and its libraries, less the course's own packages."""

import glob
import os
import pkgutil
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path

PACKAGES = ("solutions", "autograde")
_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /dev/urandom
    /System/Library /System/Volumes/Preboot/Cryptexes /opt/homebrew/Cellar /usr/local/Cellar
"""


def libraries() -> list[str]:
    own = [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    paths = {Path(path).resolve() for path in (*sys.path, *own, *_SYSTEM.split())}
    return sorted(str(p) for p in paths if p.exists() and paths.isdisjoint(p.parents))


def denied(deny: list[str], project: str) -> list[str]:
    """`deny`, and every copy of the course's packages, whichever Python it is installed for."""
    patterns = (os.path.join(glob.escape(root), "python*", "*-packages") for root in libraries())
    homes = [project, *sys.path, *(home for pattern in patterns for home in glob.glob(pattern))]
    copies = (os.path.join(home, package) for home in homes for package in PACKAGES)
    return [*deny, *(os.path.realpath(copy) for copy in copies if os.path.exists(copy))]


def holds(folder: str, path: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def carved(roots: list[str], deny: list[str]) -> list[str]:
    """Paths that cover `roots` but nothing in `deny`, since Landlock can only allow.

    A root inside a denied folder, such as a `.venv` in the course folder, stays whole.
    """
    allowed = []
    for root in roots:
        if not any(holds(root, path) for path in deny):
            allowed.append(root)
        elif root not in deny and os.access(root, os.R_OK):
            with os.scandir(root) as entries:
                # Allowing a link would allow its target, wherever that is.
                allowed += carved([e.path for e in entries if not e.is_symlink()], deny)
    return allowed


class _Listing:
    """Finds modules in a folder whose entries can be read, but which cannot itself be listed."""

    def __init__(self, folder: str) -> None:
        finder = pkgutil.get_importer(folder)
        names = {entry.partition(".")[0] for entry in os.listdir(folder)}
        self._specs = {name: finder.find_spec(name) for name in names if name and finder}

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)


def remember_listings(allowed: list[str]) -> None:
    for folder in filter(os.path.isdir, sys.path):
        real = os.path.realpath(folder)
        if not any(holds(path, real) for path in allowed):
            sys.path_importer_cache[folder] = _Listing(folder)
