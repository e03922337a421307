import pytest

from autograde.build import notebook, rebuild
from tests.course.staff import FILE, QUESTION, blank, saved, solved


@pytest.mark.parametrize(
    "work",
    [
        saved(solved(changes={"linear": "def linear(x, W, b):\n    return 0"})),
        saved(solved(changes={QUESTION: "No."})),
        saved(solved() | {"cells": [*solved()["cells"], notebook.cell("code", "own", "1 + 1")]}),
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
    assert wrote.startswith("Wrote 8 solved") and FILE in kept
    assert (tmp_path / FILE).read_bytes() == work
    list(rebuild.rebuild(tmp_path, force=True))
    assert (tmp_path / FILE).read_bytes() == saved(solved())
