"""Root without Landlock: running as a user who owns nothing, so that file modes protect."""

import os
import pwd
import resource
import stat
import sys
from pathlib import Path

from autograde.runner.child.readable import holds

# Containers often map only 65,536 ids, and Debian hands out none of these by itself.
FIRST_ID, IDS = 60_000, 5_000
MOST_TASKS = 64


def become_nobody(scratch: str, deny: list[str]) -> None:
    """Each process takes an id of its own, which parts it from other students' processes."""
    taken = {user.pw_uid for user in pwd.getpwall()}
    ids = (FIRST_ID + (os.getpid() + step) % IDS for step in range(IDS))
    user = next(number for number in ids if number not in taken)
    if sys.platform == "linux":
        _keep_libraries_in_reach(deny)
    os.chown(scratch, user, user)
    resource.setrlimit(resource.RLIMIT_NPROC, (MOST_TASKS, MOST_TASKS))
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _keep_libraries_in_reach(deny: list[str]) -> None:
    """Python may lie in a closed folder, such as /root. An open descriptor leads past that."""
    doors = {}
    for entry in filter(os.path.isdir, sys.path):
        inside = _top_open_folder(Path(entry).resolve())
        # From a descriptor one can climb as far as the closed folder, so nothing there is secret.
        if inside and not any(holds(inside, path) for path in deny):
            doors[entry] = f"/proc/self/fd/{os.open(entry, os.O_RDONLY)}"

    def through_door(path: str) -> str:
        entry = max((entry for entry in doors if holds(entry, path)), key=len, default=None)
        return doors[entry] + path[len(entry) :] if entry else path

    sys.path[:] = map(through_door, sys.path)
    for module in list(sys.modules.values()):
        if type(paths := getattr(module, "__dict__", {}).get("__path__")) is list:
            paths[:] = map(through_door, paths)


def _top_open_folder(path: Path) -> str | None:
    """The folder just inside the nearest closed one above `path`, if any is closed."""
    for folder in (path, *path.parents):
        if not folder.parent.stat().st_mode & stat.S_IXOTH:
            return str(folder)
    return None
