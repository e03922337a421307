"""`autograde colab`: single files for a reader without staff, run where the package is absent."""

import json
from pathlib import Path

import pytest

from autograde.build.edition import cell
from autograde.judge.catalog import INSTALLED
from tests.course.staff import FILE, autograde, contents, saved, solved
from tests.environments import environment, run

LESSON = "04_mlp_forward"  # which calls functions of lessons 02 and 03


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    (folder / "mine.ipynb").write_bytes(saved(solved()))
    (folder / "08_dropout.ipynb").write_bytes(b"{")
    assert "Wrote 9 single-file notebooks" in autograde("colab", folder)
    return folder


def test_nothing_is_overwritten(folder):
    before = contents(folder)
    assert before[folder / "mine.ipynb"] == saved(solved()) and folder / FILE not in before
    assert before[folder / "08_dropout.ipynb"] == b"{"
    assert "Wrote 0" in autograde("colab", folder)
    assert contents(folder) == before


def test_one_runs_alone_with_the_references_at_hand(folder, tmp_path):
    python = environment(tmp_path / "env", ["numpy", "matplotlib", "scikit-learn", "ipython"])
    assert "No module named" in run(python, "-c", "import autograde", cwd=tmp_path, expect=1)
    book = json.loads((folder / f"{LESSON}.ipynb").read_bytes())
    answers = {each["id"]: each for each in solved(LESSON)["cells"]}
    exercises = INSTALLED.sheet(LESSON).points
    book["cells"] = [answers[c["id"]] if c["id"] in exercises else c for c in book["cells"]]
    last = book["cells"][-1]["id"]
    asked = {"code": 'solution("mlp_forward")', "prose": 'solution("question 1")'}
    book["cells"] += [cell("code", id, source) for id, source in asked.items()]
    (tmp_path / "up.ipynb").write_text(json.dumps(book), encoding="utf-8")

    script = Path(__file__).with_name("elsewhere.py")
    shown = json.loads(run(python, script, "up.ipynb", "colab", cwd=tmp_path).splitlines()[-1])
    assert "the reference" in shown["setup"] and "not at hand" not in shown["setup"]
    assert {name: float(shown[f"check-{name}"]) for name in exercises} == exercises
    assert shown["code"].startswith("def mlp_forward(") and "A model answer" in shown["prose"]
    assert "last lesson" not in shown[last]
