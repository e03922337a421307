"""Which protections hold on this system, found by trying each from a student's process."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from autograde.judge.subject import Request
from autograde.lab.source import Cell, Program
from autograde.runner.launch import RunnerError
from autograde.runner.remote import Runner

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
        elif action == "socket":
            socket.socket(getattr(socket, target[0]), getattr(socket, target[1])).close()
        elif action == "signal":
            os.name == "nt" or os.kill(target, 0)  # on Windows this would send Ctrl-C
        elif action == "start":
            if sys.platform == "linux":
                os.waitpid(os.fork() or os._exit(0), 0)
        elif action == "allocate":
            if sys.platform == "linux":
                mmap.mmap(-1, target, mmap.MAP_PRIVATE, mmap.PROT_READ).close()
        elif action == "import":
            __import__(target)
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
_REFERENCES = ("solutions", "solutions/notation.py", "autograde/lessons")
_NO_IMPORTS = (
    "Student code runs as a user who cannot read Python's own folder, so an answer that imports "
    "more than NumPy and the commonest modules will fail. Install Python outside closed folders."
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


def protection(runner: Runner | None = None) -> Protection:
    """With a runner, its own denied folders are tried, and no other interpreter is started."""
    if runner is None:
        with Runner() as own:
            return protection(own)
    with tempfile.TemporaryDirectory() as folder:
        attempts = _attempts(runner, Path(folder))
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


def _attempts(runner: Runner, folder: Path) -> dict[str, list[tuple[str, object]]]:
    """Nothing is sent, read or changed by these, except in `folder`."""
    folder.chmod(0o777)  # like the system's temporary folder, which any user can write to
    sample = folder / "sample"
    sample.touch()
    project = Path(__file__).parents[2]
    course = [path for path in runner.deny if os.path.exists(path)] or [str(sample)]
    return {
        "course": [("read", path) for path in course],
        "references": [("read", str(project / part)) for part in _REFERENCES],
        "home": [("read", os.path.expanduser("~")), ("read", f"/proc/{os.getpid()}/environ")],
        "writing": [("write", str(folder / "new")), ("chmod", str(sample))],
        "network": [("socket", ("AF_INET", kind)) for kind in ("SOCK_STREAM", "SOCK_DGRAM")],
        "sockets": [("socket", ("AF_UNIX", "SOCK_STREAM")), ("socket", ("AF_INET", "SOCK_STREAM"))],
        "signals": [("signal", os.getpid())],
        "processes": [("start", None)],
        "memory": [("allocate", int(runner.limits.memory_mb + 64) * 2**20)],
        "imports": [("import", "colorsys")],
    }
