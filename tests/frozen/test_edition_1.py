"""Answers in notebooks of the first edition keep their marks."""

import json
import tarfile
from pathlib import Path

from tests.course.staff import autograde

ARCHIVE = Path(__file__).with_name("edition-1-solved.tar.xz")


def scores(folder, expect):
    results = json.loads(autograde("check", "--json", folder, expect=expect))
    return {each["id"]: each for result in results for each in result["exercises"]}


def test_each_answer_earns_the_points_that_its_notebook_promised(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="tar")
    folder = tmp_path / "solved"
    cells = [cell for path in folder.iterdir() for cell in json.loads(path.read_bytes())["cells"]]
    checks = (cell for cell in cells if cell["id"].startswith("check-"))
    promised = {cell["id"][6:]: cell["metadata"]["nbgrader"]["points"] for cell in checks}
    assert len(promised) == 61
    assert {name: each["score"] for name, each in scores(folder, 0).items()} == promised

    autograde("upgrade", folder, "--yes")
    passing = {name for name, each in scores(folder, 1).items() if each["status"] == "passed"}
    assert passing == promised.keys()
