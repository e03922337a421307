"""Keeping a course folder from the machine's other users, and out of git.

The folder's own mode is the gate. It is its owner's alone, unless the owner has opened it to its
group and to nobody else: then all that is in it is that group's too.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograde import atomic
from autograde.course.files import CourseError

IGNORE_ALL = b"# Grades, submissions and answers: none of this belongs in a repository.\n*\n"
SHARING = "chgrp GROUP {0} && chmod 2770 {0} && autograde report --course {0}"


def no_access(root: Path, error: PermissionError) -> CourseError:
    return CourseError(
        f"{error.filename} is closed to you. To share the course with a group that you are in, its "
        f"owner runs: {SHARING.format(root)}"
    )


@contextmanager
def kept_private(root: Path, notes: list[str]) -> Iterator[None]:
    """What is written meanwhile is for those who may enter `root`."""
    mode = root.stat().st_mode
    shared = os.name == "posix" and mode & 0o077 == 0o070
    if not shared and mode & 0o077:
        with suppress(OSError):  # it is another's, or on a drive without modes
            root.chmod(0o700)
        if mode & stat.S_ISGID and mode != root.stat().st_mode:
            notes.append(f"{root} is now yours alone. To share it: {SHARING.format(root)}")
    before = os.umask(0o007 if shared else 0o077)
    try:
        yield
    finally:
        os.umask(before)
        if shared:
            _open_to_group(root)


def keep_out_of_git(root: Path) -> None:
    path = root / ".gitignore"
    rules = path.read_bytes() if path.exists() else b""
    if b"*" not in rules.splitlines():
        atomic.write(path, b"\n".join(filter(None, [rules, IGNORE_ALL])))


def _open_to_group(root: Path) -> None:
    """SQLite, nbgrader and editors write files that only their owner can change or share."""
    group, user = root.stat().st_gid, os.geteuid()
    for path in root.rglob("*"):
        with suppress(FileNotFoundError):
            facts = path.lstat()
            wanted = 0o2070 if stat.S_ISDIR(facts.st_mode) else 0o060
            if user in (facts.st_uid, 0) and not stat.S_ISLNK(facts.st_mode):
                if facts.st_gid != group:
                    os.chown(path, -1, group)
                if facts.st_mode & wanted != wanted:
                    path.chmod(stat.S_IMODE(facts.st_mode) | wanted)
