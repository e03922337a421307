"""Putting on whichever restraints this system has. `protection` finds out what they achieve."""

import ctypes
import os
import sys
from contextlib import suppress
from typing import Any

import psutil

from autograde.runner.child import lifetime, readable, syscalls
from autograde.runner.child.sandbox import Sandbox
from autograde.runner.limits import MB, Limits, Means

MOST_OPEN_FILES = 64


class Guards:
    """Constructing this does the slow part, once. `close_in` does the rest, for each student."""

    def __init__(self, settings: dict[str, Any], limits: Limits, means: Means) -> None:
        self._limits = limits
        linux = sys.platform == "linux"
        self._denied = readable.denied(settings["deny"], settings["project"])
        self._filter = syscalls.build() if linux and means.seccomp else None
        self._sandbox = Sandbox(settings["folder"], self._denied) if means.sandbox else None
        self._root = sys.platform != "win32" and os.geteuid() == 0
        self._other_user = self._root and means.other_user and not self._sandbox
        if self._other_user:
            os.chmod(settings["folder"], 0o711)
        self._size = psutil.Process().memory_info().vms

    def close_in(self, scratch: str, parent: int) -> None:
        if sys.platform != "win32":
            self._limit_resources()
        if self._sandbox:
            self._sandbox.close_in(scratch)
            if self._root and sys.platform == "linux":
                _give_up_powers()
        if self._other_user:
            from autograde.runner.child.user import become_nobody

            become_nobody(scratch, self._denied)
        lifetime.die_with(parent)  # a change of user would undo this
        if self._filter:
            self._filter()

    def _limit_resources(self) -> None:
        import resource

        for kind, most in (
            (resource.RLIMIT_AS, self._size + self._limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, self._limits.scratch_mb * MB),
            (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # lower already, or not a limit of this system
                resource.setrlimit(kind, (int(most), int(most)))


def _give_up_powers() -> None:
    """Root keeps only its way past file modes, which Landlock bounds: Python may be another's."""
    version_3, dac_override = 0x20080522, 1 << 1
    header, sets = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    libc = ctypes.CDLL(None)
    libc.capget(header, sets)
    kept = sets[1] & dac_override
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError("cannot give up root's capabilities")
