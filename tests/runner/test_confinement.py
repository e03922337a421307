"""The guards, tried on files, servers and processes that these tests set up."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from autograde.judge.calling.subject import Request
from autograde.runner import scratch
from autograde.runner.child.readable import carved
from autograde.runner.limits import Means
from autograde.runner.protection import protection
from autograde.runner.runner import Runner
from tests.runner.running import ask, has_landlock, linux, program

pytestmark = linux


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """Libraries inside the course folder, with the reference installed among them."""
    course = tmp_path_factory.mktemp("course")
    site = course / ".venv/site-packages"
    for path in (course / "seed", site / "solutions/__pycache__/a.pyc", site / "library.py"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("VALUE = 3", encoding="utf-8")
    return course


@pytest.fixture(scope="module")
def runner(place):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(place / ".venv/site-packages")])
        patch.setenv("MADE_UP_SETTING", "1")
        with Runner(deny=[place]) as runner:
            if not has_landlock():
                pytest.skip("needs Landlock")
            yield runner


def refused(runner, attempt, target):
    raised = ask(runner, f"import os, socket\ndef f(target):\n    {attempt}", target).raised
    return raised is not None and raised.text.startswith("PermissionError")


def test_every_protection_holds(runner):
    assert protection(runner).missing == {}


@pytest.mark.parametrize("path", ["seed", ".venv/site-packages/solutions/__pycache__/a.pyc"])
@pytest.mark.parametrize("use", ["open(target)", "open(target, 'a')", "os.chmod(target, 0)"])
def test_the_courses_files_are_out_of_reach(runner, place, path, use):
    assert refused(runner, use, str(place / path))


def test_libraries_beside_the_reference_import(runner):
    source = "import importlib\ndef f():\n    importlib.invalidate_caches()\n    import library\n"
    assert ask(runner, source + "    return library.VALUE").value == 3


def test_the_environment_is_empty(runner):
    assert ask(runner, "import os\ndef f(): return 'MADE_UP_SETTING' in os.environ").value is False


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_loopback_server_is_out_of_reach(runner, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        attempt = f"socket.socket(type={int(kind)}).connect(target)"
        assert refused(runner, attempt, server.getsockname())


def test_carving_follows_no_link(tmp_path):
    for name in ("solutions", "numpy"):
        (tmp_path / name).mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "solutions")
    assert carved([str(tmp_path)], [str(tmp_path / "solutions")]) == [str(tmp_path / "numpy")]


def test_a_deep_scratch_folder_is_removed(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.chdir(tmp_path / "scratch")
    for _ in range(1100):
        os.mkdir("deeper")
        os.chdir("deeper")
    assert scratch.is_overfull(str(tmp_path / "scratch"), 2**30)
    scratch.remove(str(tmp_path / "scratch"))
    assert os.listdir(tmp_path) == []


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_root_without_landlock_becomes_another_user():
    with (
        tempfile.TemporaryDirectory() as course,
        Runner(deny=[course], means=Means(sandbox=False)) as runner,
    ):
        source = "import os, scipy.constants as c\ndef f(): return os.getuid() > 0, c.kilo"
        assert ask(runner, source).value == (True, 1000)
        found = protection(runner)
        assert {"course", "network", "sockets", "signals"} <= found.held.keys()
        assert "writing" in found.missing
        os.chmod(course, 0o755)
        assert "course" in protection(runner).missing


def test_without_guards_grading_works_says_so_and_leaves_no_process():
    source = """
import os, time
def f():
    reading, writing = os.pipe()
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0:
            os.write(writing, str(os.getpid()).encode())
            time.sleep(60)
        os._exit(0)
    return int(os.read(reading, 20))
"""
    with Runner(means=Means(sandbox=False, seccomp=False, other_user=False)) as runner:
        assert "can read the reference answers" in protection(runner).summary()
        with runner.subject(program(source)) as subject:
            stray = subject.call(Request("f", [()]))[0].value
            assert psutil.pid_exists(stray)
        assert not psutil.pid_exists(stray)


GRADER = """
from autograde.runner.runner import Runner
from autograde.judge.calling.subject import Request
from autograde.submission.cells import Cell
from autograde.submission.slicer import Program
source = "import os\\ndef f(tell):\\n    tell(os.getpid(), os.getcwd())\\n    while True: pass"
with Runner().subject(Program([Cell("code", source)], ["f"])) as subject:
    subject.call(Request("f", [(lambda *told: print(*told, flush=True),)]))
"""


def test_a_killed_grader_leaves_no_process_and_no_file():
    with subprocess.Popen([sys.executable, "-c", GRADER], stdout=subprocess.PIPE) as grader:
        pid, folder = grader.stdout.readline().decode().split(maxsplit=1)
        student = psutil.Process(int(pid))
        warm = student.parent()
        grader.kill()
    student.wait(60)
    with suppress(psutil.NoSuchProcess):
        while warm.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([warm], timeout=0.05)
    assert not Path(folder.strip()).exists()
    with suppress(FileNotFoundError):
        Path(folder.strip()).parent.rmdir()  # under Landlock, the empty top folder stays
