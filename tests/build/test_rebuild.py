import pytest

from autograde.build import rebuild
from autograde.build.edition import cell
from tests.course.staff import FILE, QUESTION, autograde, blank, contents, saved, solved
from tests.lms.downloads import write_folder


@pytest.mark.parametrize(
    "work",
    [
        saved(solved(changes={"linear": "def linear(x, W, b):\n    return 0"})),
        saved(solved(changes={QUESTION: "No."})),
        saved(solved() | {"cells": [*solved()["cells"], cell("code", "own", "1 + 1")]}),
        saved(blank()),
        saved(solved())[:500],
    ],
    ids=["an answer", "a written answer", "a new cell", "a student's notebook", "a broken file"],
)
def test_a_build_keeps_a_file_that_it_did_not_write_unless_forced(tmp_path, monkeypatch, work):
    monkeypatch.setattr(rebuild, "CHECKOUT", tmp_path)
    list(rebuild.rebuild(tmp_path, force=False))
    (tmp_path / FILE).write_bytes(work)
    wrote, kept = rebuild.rebuild(tmp_path, force=False)
    assert wrote.startswith("Wrote 10 solved") and FILE in kept
    assert (tmp_path / FILE).read_bytes() == work
    list(rebuild.rebuild(tmp_path, force=True))
    assert (tmp_path / FILE).read_bytes() == saved(solved())


def test_a_solved_build_touches_only_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(rebuild, "CHECKOUT", tmp_path)
    monkeypatch.setattr(rebuild, "store_answers", None)
    write_folder(tmp_path, {"pyproject.toml": b"", f"notebooks/{FILE}": b"my work"})
    before = contents(tmp_path)
    autograde("build", "--solved", tmp_path / "solved", "--force")
    assert {p: c for p, c in contents(tmp_path).items() if p.parent.name != "solved"} == before
