"""The system's own sandbox, through nono-py: Landlock on Linux and Seatbelt on macOS."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograde.runner.child import readable

# nono-py's profile for Seatbelt allows these. Without a socket, no name can be looked up either.
SEATBELT_DENIES = (
    "(deny process-fork)",
    "(deny process-exec*)",
    "(deny mach-lookup)",
    "(deny mach-per-user-lookup)",
    "(deny system-socket)",
    "(deny system-socket (socket-domain AF_UNIX) (socket-type SOCK_STREAM))",
)


class Sandbox:
    """Constructing this does the slow part, once. It is true if there is a sandbox to close."""

    def __init__(self, folder: str, denied: list[str]) -> None:
        self._libraries, self._nono = readable.libraries(), _nono()
        if self._nono is None:
            return
        self._allowed = readable.carved(self._libraries, denied)
        readable.remember_listings(self._allowed)
        if sys.platform == "linux":  # Landlock's first layer
            rules = self._rules([*self._allowed, "/proc"], folder)
            rules.block_network()
            if self._leaves_python_usable(rules):
                self._nono.apply_seccomp(rules)
            else:
                self._nono = None

    def _leaves_python_usable(self, rules: Any) -> bool:
        """On some file systems, such as WSL's /mnt/c, Landlock denies even what it has granted.

        It cannot be taken off again, so a process of its own tries it.
        """
        if (pid := os.fork()) == 0:
            try:
                self._nono.apply_seccomp(rules)
                for module in (os, np):
                    Path(str(module.__file__)).read_bytes()
                os._exit(0)
            finally:
                os._exit(1)
        return os.waitpid(pid, 0)[1] == 0

    def __bool__(self) -> bool:
        return self._nono is not None

    def close_in(self, scratch: str) -> None:
        if sys.platform == "linux":
            # Access needs both layers, so this one can be short. It takes away /proc and the
            # other scratch folders, and parts this process from its parent.
            self._nono.apply_landlock(self._rules(self._libraries, scratch))
            return
        rules = self._rules(self._allowed, scratch)  # Seatbelt can be put on only once
        rules.block_network()
        with suppress(RuntimeError, ValueError):  # the probe then finds that nothing holds
            for rule in SEATBELT_DENIES:
                rules.platform_rule(rule)
            self._nono.apply(rules)

    def _rules(self, read: list[str], write: str) -> Any:
        rules, modes = self._nono.CapabilitySet(), self._nono.AccessMode
        for path in read:
            (rules.allow_path if os.path.isdir(path) else rules.allow_file)(path, modes.READ)
        rules.allow_file(os.devnull, modes.READ_WRITE)
        rules.allow_path(write, modes.READ_WRITE)
        return rules


def _nono() -> Any:
    """The library, if it is installed and this system has a sandbox."""
    # Its audit log needs pydantic and cryptography, whose memory would slow every fork.
    sys.modules["nono_py.audit"] = ModuleType("nono_py.audit")
    try:
        import nono_py
    except ImportError:
        return None
    return nono_py if nono_py.is_supported() else None
