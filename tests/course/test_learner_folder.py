"""In a clone, a learner's work is kept out of the files that git tracks."""

import shutil

import pytest

from autograde.build.rebuild import CHECKOUT
from tests.course.staff import COUNT, FILE, PARTLY, autograde, contents, saved, solved
from tests.environments import run
from tests.lms.downloads import write_folder

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture
def clone(tmp_path, monkeypatch):
    write_folder(tmp_path, {"pyproject.toml": b"", "autograde/lessons/__init__.py": b""})
    shutil.copytree(CHECKOUT / "notebooks", tmp_path / "notebooks")
    shutil.copy(CHECKOUT / ".gitignore", tmp_path)
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *command, cwd=tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("folder", [[], ["notebooks"], ["my-course"]])
def test_work_is_brought_along_and_git_sees_no_change(clone, folder):
    work = {FILE: saved(solved()), "data/mine.txt": b"1", "01_perceptron.ipynb": b"<<<<<<< Updated"}
    write_folder(clone / "notebooks", work)
    assert f"Moved your notebooks/{FILE}" in autograde("lab", *folder, "--no-open")
    assert {name: (clone / "my-course" / name).read_bytes() for name in work} == work
    assert len(list(clone.glob("my-course/*.ipynb"))) == 11
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    before = contents(clone / "my-course")
    assert "Moved" not in autograde("lab", *folder, "--no-open")
    assert contents(clone / "my-course") == before


def test_work_in_both_folders_is_kept_twice(clone):
    autograde("lab", "--no-open")
    (clone / "my-course" / FILE).write_bytes(saved(solved()))
    (clone / "notebooks" / FILE).write_bytes(other := saved(solved(changes=PARTLY)))
    autograde("lab", "--no-open")
    assert {path.read_bytes() for path in clone.glob("my-course/02*")} == {saved(solved()), other}
    assert f"\n{COUNT} of " in autograde("check", expect=1)
