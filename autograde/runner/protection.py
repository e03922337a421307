"""Which protections hold on this system, found by trying each from a student's process."""

import os
import socket
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograde.judge.calling.subject import Request
from autograde.runner.launch import RunnerError
from autograde.runner.runner import Runner
from autograde.submission.cells import Cell
from autograde.submission.slicer import Program

_ATTEMPTS = """
import mmap, os, socket, sys

def allowed(action, target):
    try:
        if action == "read":
            os.listdir(target) if os.path.isdir(target) else open(target, "rb").close()
        elif action == "write":
            open(target, "w").close()
        elif action == "chmod":
            os.chmod(target, 0o644)
        elif action == "connect":
            with socket.socket(*target[:2]) as link:
                try:
                    link.connect(target[2])
                except OSError as error:  # nobody listens, so a refusal means that it got there
                    return not isinstance(error, PermissionError)
        elif action == "signal":
            os.name == "nt" or os.kill(target, 0)  # on Windows this would send Ctrl-C
        elif action == "start":
            if sys.platform != "win32":
                os.waitpid(os.fork() or os._exit(0), 0)
        elif action == "allocate":
            if sys.platform == "linux":
                mmap.mmap(-1, target, mmap.MAP_PRIVATE, mmap.PROT_READ).close()
        elif action == "import":
            list(map(__import__, target.split()))
    except (OSError, AttributeError, ImportError):
        return False
    return True
"""

_ABILITIES = {
    "course": "read the course folder or other submissions",
    "references": "read the reference answers or the lesson files",
    "home": "read your home folder or the grader's environment",
    "writing": "change files outside its scratch folder",
    "network": "use the network",
    "sockets": "connect to other programs on this computer",
    "signals": "signal or stop the grader",
    "processes": "start other processes",
    "memory": "exceed its memory limit, even for a moment",
}
# Without one of these, student code can get at the course, the user's files or the network.
_VITAL = ("course", "references", "home", "writing", "network", "sockets")
_REMEDIES = {
    "win32": "Grade in WSL2: run wsl --install, and install the course in Linux's home folder.",
    "darwin": "On macOS this takes nono-py, outside any other sandbox; or grade on Linux.",
    "linux": "This takes Linux 5.13 or later with Landlock on, nono-py, and libseccomp2. In WSL2, "
    "install the course in Linux's home folder, and not under /mnt/c.",
}
_REFERENCES = ("solutions", "solutions/notation.py", "autograde/lessons")
_NO_IMPORTS = (
    "Student code cannot read Python's own libraries, so right answers would fail. Install Python "
    "and the course outside closed folders."
)


@dataclass(frozen=True)
class Protection:
    """A sentence for each protection, under a short name that does not change."""

    held: dict[str, str]
    missing: dict[str, str]

    def summary(self) -> str:
        if not self.missing:
            return "Student code is fully confined."
        return " ".join(["Student code is not fully confined here.", *self.missing.values()])

    def require(self, confined: bool) -> None:
        """Stop, unless other people's code can be run fairly and, if `confined`, without risk."""
        if "imports" in self.missing:
            raise RunnerError(f"Nothing was graded. {_NO_IMPORTS}")
        risks = [_ABILITIES[name] for name in _VITAL if name in self.missing]
        if risks and confined:
            raise RunnerError(
                f"Nothing was graded, because student code cannot be confined here. It could "
                f"{'; '.join(risks)}. {_REMEDIES.get(sys.platform, _REMEDIES['linux'])} To take "
                "that risk, add --unconfined."
            )


def protection(runner: Runner | None = None) -> Protection:
    """With a runner, its own denied folders are tried, and no other interpreter is started."""
    if runner is None:
        with Runner() as own:
            return protection(own)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as sockets:
        attempts = _attempts(runner, Path(folder), sockets)
        calls = [attempt for listed in attempts.values() for attempt in listed]
        with runner.subject(Program([Cell("code", _ATTEMPTS)], ["allowed"])) as subject:
            outcomes = subject.call(Request("allowed", calls, seconds=30))
    if raised := next((outcome.raised for outcome in outcomes if outcome.raised), None):
        raise RunnerError(f"Cannot run code in a student's process: {raised.text}")
    allowed = {call for call, outcome in zip(calls, outcomes, strict=True) if outcome.value}
    possible = {name for name, listed in attempts.items() if allowed.intersection(listed)}
    held = {n: f"Student code cannot {a}." for n, a in _ABILITIES.items() if n not in possible}
    missing = {n: f"Student code can {a}." for n, a in _ABILITIES.items() if n in possible}
    return Protection(
        held, missing if "imports" in possible else missing | {"imports": _NO_IMPORTS}
    )


def _own_socket(sockets: ExitStack, family: int, kind: int, address: Any) -> tuple[str, object]:
    """Seatbelt lets a socket be made, so the attempt is to connect: to one of ours."""
    with suppress(OSError):
        own = sockets.enter_context(socket.socket(family, kind))
        own.bind(address)
        address = own.getsockname()
    return "connect", (int(family), int(kind), address)


def _attempts(
    runner: Runner, folder: Path, sockets: ExitStack
) -> dict[str, list[tuple[str, object]]]:
    """Nothing is sent, read or changed by these, except in `folder`."""
    folder.chmod(0o777)  # like the system's temporary folder, which any user can write to
    sample = folder / "sample"
    sample.touch()
    project = Path(__file__).parents[2]
    course = [path for path in runner.deny if os.path.exists(path)] or [str(sample)]
    tcp, udp = (
        _own_socket(sockets, socket.AF_INET, kind, ("127.0.0.1", 0))
        for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)
    )
    local = [tcp]
    if hasattr(socket, "AF_UNIX"):
        local.append(_own_socket(sockets, socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "s")))
        with suppress(OSError):
            (folder / "s").chmod(0o777)
    return {
        "course": [("read", path) for path in course],
        "references": [("read", str(project / part)) for part in _REFERENCES],
        "home": [("read", os.path.expanduser("~")), ("read", f"/proc/{os.getpid()}/environ")],
        "writing": [("write", str(folder / "new")), ("chmod", str(sample))],
        "network": [tcp, udp],
        "sockets": local,
        "signals": [("signal", os.getpid())],
        "processes": [("start", None)],
        "memory": [("allocate", int(runner.limits.memory_mb + 64) * 2**20)],
        "imports": [("import", "colorsys numpy.polynomial")],
    }
