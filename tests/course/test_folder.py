"""Which folders become a course, and who can get at one."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from autograde.course.opening import TEMPLATE
from tests.course.staff import (
    LESSON,
    MOST,
    autograde,
    contents,
    grades,
    hand_in,
    new_course,
    refusal,
    solved,
)
from tests.environments import run
from tests.lms.downloads import write_folder


@pytest.mark.parametrize("own", [{}, {"course.toml": b"hints = 1"}])
def test_a_folder_of_other_files_is_left_alone(tmp_path, own):
    folder = write_folder(tmp_path / "mine", {"grades.csv": b"a", "report.html": b"b"} | own)
    work, before = hand_in(tmp_path / "work", ann=solved()), contents(folder)
    mode = folder.stat().st_mode
    for command in (["release"], ["demo"], ["grade", work], ["report"], ["sheets"]):
        assert "not a course folder" in refusal(*command, "--course", folder)
    assert (contents(folder), folder.stat().st_mode) == (before, mode)
    assert len(list(folder.iterdir())) == len(before)


def test_only_release_and_demo_make_a_course(tmp_path):
    work = hand_in(tmp_path / "work", ann=solved())
    assert "mpl is not there" in refusal("grade", work, "--course", tmp_path / "mpl")
    assert not (tmp_path / "mpl").exists()
    own = {"course.toml": b"hints = 1", "lessons/mine/notes.md": b"", ".DS_Store": b""}
    folder = write_folder(tmp_path / "mlp", own)
    assert "autograde release" in refusal("grade", work, "--course", folder)
    (folder / "course.toml").write_bytes(b"hint = 1")
    assert "did you mean hints" in refusal("release", "--course", folder)
    assert len(contents(folder)) == len(own)
    (folder / "course.toml").write_bytes(b"hints = 1")
    autograde("release", "--course", folder)
    assert (folder / "course.toml").read_bytes() == b"hints = 1"


def test_settings_that_are_gone_are_not_replaced_by_the_defaults(tmp_path):
    course, work = new_course(tmp_path, "late_penalty = 10"), hand_in(tmp_path / "w", ann=solved())
    autograde("grade", work, "--course", course)
    (course / "course.toml").rename(course / "policy.toml")
    before = contents(course)
    for command in (["release"], ["grade", work], ["report"]):
        assert "has lost its course.toml" in refusal(*command, "--course", course)
    assert contents(course) == before
    assert (course / "hidden" / "course.toml").read_text("utf-8") == "late_penalty = 10"


def test_a_column_added_to_the_grades_is_kept(tmp_path):
    course = new_course(tmp_path)
    autograde("grade", hand_in(tmp_path / "work", ann=solved()), "--course", course)
    (course / "grades.csv").write_bytes(b"student,attendance\nann,9")
    assert "hidden/edited" in autograde("report", "--course", course)
    assert [*contents(course / "hidden" / "edited").values()] == [b"student,attendance\nann,9"]
    assert grades(course, "score") == {"ann": 10}


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_takes_nothing_of_a_course(tmp_path):
    run("git", "init", cwd=tmp_path)
    course = new_course(tmp_path)
    (course / ".gitignore").write_bytes(b"*.tmp")
    autograde("release", "--course", course)
    run("git", "add", ".", cwd=tmp_path)
    assert run("git", "ls-files", cwd=tmp_path) == ""
    assert (course / ".gitignore").read_bytes().startswith(b"*.tmp\n")


ANN, BOB, EVE, STAFF = 61001, 61002, 61003, 61000


def can(user, action, path):
    groups = [STAFF] * (user != EVE)
    done = subprocess.run(["test", action, path], user=user, group=user, extra_groups=groups)
    return done.returncode == 0


def command_as(user, *args):
    """Python may lie in a closed folder, so they may read anything: `can` says what modes allow."""
    rights = "+dac_read_search"
    setpriv = ["setpriv", f"--reuid={user}", f"--regid={user}", f"--groups={STAFF}"]
    setpriv += [f"--inh-caps={rights}", f"--ambient-caps={rights}"]
    return run(*setpriv, sys.executable, "-B", "-m", "autograde", *args, cwd="/")


@pytest.mark.skipif(not shutil.which("setpriv") or os.geteuid() != 0, reason="needs root")
def test_a_course_is_its_owners_until_they_share_it_with_a_group():
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        course, work = Path(name, "mlp"), hand_in(Path(name, "work"), ann=solved())
        command_as(ANN, "release", "--course", course)
        command_as(ANN, "grade", work, "--course", course)
        secrets = [course / "grades.csv", course / "hidden" / "seed", *course.glob("s*/**/*.ipynb")]
        assert all(can(ANN, "-r", path) for path in secrets)
        assert not any(can(user, "-r", path) for user in (BOB, EVE) for path in secrets)

        os.chown(course, -1, STAFF)
        course.chmod(0o2770)
        command_as(ANN, "report", "--course", course)
        assert all(can(BOB, action, path) for path in secrets for action in ("-r", "-w"))
        (course / "course.toml").write_bytes(TEMPLATE.read_bytes().replace(b"ts = 3", b"ts = 1"))
        for user, student in [(BOB, "bob"), (ANN, "cy")]:
            hand_in(work, **{student: solved()})
            command_as(user, "grade", work, "--course", course)
            command_as(user, "sheets", "--course", course)
            command_as(user, "export", "--course", course, "--to", "csv")
        assert grades(course, "score") == dict.fromkeys(["ann", "bob", "cy"], MOST)
        theirs = course / "results" / "bob" / f"{LESSON}.json"
        assert theirs.stat().st_uid == BOB
        assert can(ANN, "-r", theirs)
        assert not any(can(EVE, "-r", path) for path in [*secrets, theirs])
