"""Seeing that no process outlives its submission, or the grader."""

import ctypes
import os
import sys
import threading
import time
from contextlib import suppress

import psutil

_SET_PDEATHSIG, _SET_CHILD_SUBREAPER, _KILL = 1, 36, 9
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def adopt_orphans() -> None:
    """Become the parent of any descendant that loses its own, so that `end` can find it."""
    if _prctl:
        _prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with(parent: int) -> None:
    if _prctl:
        _prctl(_SET_PDEATHSIG, _KILL, 0, 0, 0)
        if os.getppid() != parent:
            os._exit(1)
        return

    def follow() -> None:
        if sys.platform == "win32":
            with suppress(psutil.Error):
                psutil.Process(parent).wait()
        else:  # Seatbelt hides other processes, but an orphan's parent changes
            while os.getppid() == parent:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


def end(pid: int, running: set[int]) -> int:
    """Kill one of the `running` children, and give its exit code. Strays go with the last."""
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(pid, _KILL)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    running.remove(pid)
    with suppress(ChildProcessError):  # which says that no child is left
        while not running:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for stray in psutil.Process().children(recursive=True):
                    with suppress(psutil.Error):
                        stray.kill()
    return code
