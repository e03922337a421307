"""The authoring page, followed word for word in a copy of the project."""

import json
import re
import shutil
import sys

from autograde.build.rebuild import CHECKOUT
from tests.course.staff import FILE, LESSON, MOST, result
from tests.environments import checkout, run

PAGE = (CHECKOUT / "docs" / "authoring.md").read_text(encoding="utf-8")
ANSWERS = {"right": "x @ W.T + x + b", "wrong": "x @ W.T + b"}


def test_a_new_exercise_is_built_released_and_graded(tmp_path):
    project = checkout(tmp_path / "project")
    section = PAGE.partition("## Add an exercise")[2].partition("\n## ")[0]
    steps = re.findall(r"`([\w/]+/\w+\.\w+)`.*?```\w+\n(.*?)```", section, re.DOTALL)
    assert len(steps) == 4
    for name, addition in steps:
        assert name.startswith(("solutions/", "autograde/lessons/"))
        with (project / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{addition}")

    def autograde(*args):
        return run(sys.executable, "-m", "autograde", *args, cwd=project)

    autograde("build")
    course, work = tmp_path / "course", tmp_path / "work"
    said = autograde("release", "--course", course)
    assert f"{LESSON}, {MOST + 5:g} points ({MOST + 1:g} automatic)" in said
    shutil.unpack_archive(course / "handout" / f"{LESSON}.zip", tmp_path)
    book = json.loads((tmp_path / LESSON / FILE).read_bytes())
    assert book == json.loads((project / "notebooks" / FILE).read_bytes())

    (stub,) = [cell for cell in book["cells"] if cell["id"] == "residual"]
    assert "Add the layer's output to its input" in "".join(stub["source"])
    work.mkdir()
    for student, answer in ANSWERS.items():
        stub["source"] = f"def residual(x, W, b):\n    return {answer}"
        (work / f"{student}.ipynb").write_text(json.dumps(book), encoding="utf-8")
    autograde("grade", work, "--course", course)
    right, wrong = (result(course, student)["exercises"][-1] for student in ANSWERS)
    assert (right["id"], right["status"], right["score"]) == ("residual", "passed", 1)
    assert (wrong["mistake"], wrong["score"]) == ("input-not-added", 0)
    assert "Where does the input go?" in wrong["message"]
