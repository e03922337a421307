"""Putting on whichever restraints this system has. `protection` finds out what they achieve."""

import ctypes
import os
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

import psutil

from autograde.runner.child import lifetime, readable, syscalls
from autograde.runner.limits import MB, Limits, Means

MOST_OPEN_FILES = 64


class Guards:
    """Constructing this does the slow part, once. `close_in` does the rest, for each student."""

    def __init__(self, settings: dict[str, Any], limits: Limits, means: Means) -> None:
        self._limits = limits
        linux = sys.platform == "linux"
        self._denied = readable.denied(settings["deny"], settings["project"])
        self._libraries = readable.libraries()
        self._filter = syscalls.build() if linux and means.seccomp else None
        self._landlock = linux and means.landlock and self._shut_out(settings["folder"])
        self._root = sys.platform != "win32" and os.geteuid() == 0
        self._other_user = self._root and means.other_user and not self._landlock
        if self._other_user:
            os.chmod(settings["folder"], 0o711)
        self._size = psutil.Process().memory_info().vms

    def _shut_out(self, folder: str) -> bool:
        """The first layer of Landlock: the libraries without what is denied, and no network."""
        # Its audit log needs pydantic and cryptography, whose memory would slow every fork.
        sys.modules["nono_py.audit"] = ModuleType("nono_py.audit")
        try:
            import nono_py

            nono_py.detect_abi()
        except (ImportError, RuntimeError):
            return False
        allowed = readable.carved(self._libraries, self._denied)
        readable.remember_listings(allowed)
        rules = _rules([*allowed, "/proc"], folder)
        rules.block_network()
        try:
            nono_py.apply_seccomp(rules)
        except RuntimeError:
            return False
        return True

    def close_in(self, scratch: str, parent: int) -> None:
        if sys.platform != "win32":
            self._limit_resources()
        if self._landlock:
            import nono_py

            # Access needs both layers, so this one can be short. It takes away /proc and the
            # other scratch folders, and parts this process from its parent.
            nono_py.apply_landlock(_rules(self._libraries, scratch))
            if self._root:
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


def _rules(read: list[str], write: str) -> Any:
    from nono_py import AccessMode, CapabilitySet

    rules = CapabilitySet()
    for path in read:
        (rules.allow_path if os.path.isdir(path) else rules.allow_file)(path, AccessMode.READ)
    rules.allow_file(os.devnull, AccessMode.READ_WRITE)
    rules.allow_path(write, AccessMode.READ_WRITE)
    return rules


def _give_up_powers() -> None:
    """Root keeps only its way past file modes, which Landlock bounds: Python may be another's."""
    version_3, dac_override = 0x20080522, 1 << 1
    header, sets = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    libc = ctypes.CDLL(None)
    libc.capget(header, sets)
    kept = sets[1] & dac_override
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError("cannot give up root's capabilities")
