"""`autograde upgrade FOLDER`, on the notebooks of a learner who began with the first edition."""

import json
import tarfile
from pathlib import Path

import nbformat
import pytest

from autograde.build.edition import cell
from tests.course.staff import (
    FILE,
    OTHER_QUESTION,
    QUESTION,
    autograde,
    blank,
    contents,
    refusal,
    saved,
)
from tests.editions.authoring import filled, loaded, without_ids

ARCHIVE = Path(__file__).parents[1] / "frozen" / "format-1.tar.xz"
FIRST = "01_perceptron.ipynb"


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        for member in archive:
            if member.isfile() and member.name.startswith("learner/"):
                path = tmp_path / Path(member.name).name
                path.write_bytes(archive.extractfile(member).read())
    return tmp_path


@pytest.fixture
def book(folder):
    """Lesson 02, which has the learner's own cell, stamped as an edition that is not installed."""
    book = loaded((folder / FILE).read_bytes())
    book["metadata"]["autograde"]["built"] = "0" * 16
    return book


def upgraded(folder, book):
    (folder / FILE).write_bytes(saved(book))
    autograde("upgrade", folder, "--yes")
    nbformat.validate(json.loads((folder / FILE).read_bytes()))
    return loaded((folder / FILE).read_bytes())


def sources(book):
    return {each["id"]: each["source"] for each in book["cells"]}


def own_cells(book):
    return [text for id, text in sources(book).items() if id not in sources(blank())]


def scores(*paths):
    return [each["score"] for each in json.loads(autograde("check", *paths, "--json", expect=1))]


def test_marks_and_old_files_are_kept_and_a_second_upgrade_does_nothing(folder, book):
    (folder / FILE).write_bytes(saved(book))
    before = contents(folder)
    assert "--yes" in autograde("upgrade", folder)
    assert contents(folder) == before

    autograde("upgrade", folder, "--yes")
    after = contents(folder)
    changed = {path.name: text for path, text in before.items() if after[path] != text}
    assert {FIRST, FILE} <= changed.keys()
    assert {p.name: text for p, text in contents(folder / "before-upgrade").items()} == changed
    assert scores(folder) == [0, 6, 7, 2, *[0] * 7]

    assert "nothing to upgrade" in autograde("upgrade", folder, "--yes")
    assert contents(folder) == after


def test_answers_and_own_cells_keep_their_places(folder, book):
    new = upgraded(folder, book)
    assert [c["source"] for c in new["cells"]].count(mine := sources(book)["my-own"]) == 1
    assert own_cells(new) == [mine]
    assert list(sources(new).values())[list(sources(new)).index("linear") - 1] == mine
    for id in ("linear", "collapse", "linear_backward", f"question-{QUESTION}"):
        assert sources(new)[id] == sources(book)[id]


def test_a_later_upgrade_overwrites_no_kept_file(folder, book):
    once = upgraded(folder, book)
    once["metadata"]["autograde"]["built"] = "1" * 16
    assert sources(upgraded(folder, once)) == sources(once)
    kept = contents(folder / "before-upgrade").values()
    assert saved(book) in kept and saved(once) in kept


def test_work_in_unexpected_places_is_carried(folder, book):
    was, answer = sources(book), f"question-{QUESTION}"
    changes = {
        "setup": was["setup"].replace("\n", "\nimport operator\n", 1) + "\nSCALE = 1",
        "linear": "def linear(x, W, b):\n    return operator.matmul(x, W.T) * SCALE + b",
        "homogeneous": "def half_way(x):\n    return x\n\n\n" + sources(blank())["homogeneous"],
        "check-collapse": was["check-collapse"] + "\nprint('mine')",
        "after-opening-2": was["after-opening-2"] + "  # look again",
        f"prompt-{OTHER_QUESTION}": was[f"prompt-{OTHER_QUESTION}"] + "\n\nTwo million.",
    }
    book = filled(book, changes)
    picture = {"a.png": {"image/png": "AAAA"}}
    next(each for each in book["cells"] if each["id"] == answer)["attachments"] = picture
    book["metadata"]["kernelspec"]["name"] = "my-kernel"
    new = upgraded(folder, book)
    assert own_cells(new) == [
        "import operator\n\nSCALE = 1",
        *(changes["after-opening-2"], was["my-own"], changes["check-collapse"]),
    ]
    assert sources(new)["homogeneous"] == changes["homogeneous"]
    assert sources(new)[f"question-{OTHER_QUESTION}"] == "Two million."
    assert next(each for each in new["cells"] if each["id"] == answer)["attachments"] == picture
    assert new["metadata"]["kernelspec"]["name"] == "my-kernel"
    now, then = scores(folder / FILE, folder / "before-upgrade" / FILE)
    assert now == then > 0


def test_a_notebook_that_lost_its_ids_keeps_its_answers(folder, book):
    new = upgraded(folder, without_ids(book) | {"metadata": {}})
    assert scores(folder / FILE) == [7]
    assert sources(new)[f"question-{QUESTION}"] == sources(book)[f"question-{QUESTION}"]
    assert sources(book)["my-own"] in own_cells(new)


def test_other_files_are_left_alone_and_a_missing_lesson_is_added(folder, book):
    scratch = {"cells": [cell("code", "a", sources(book)["linear_backward"])], "metadata": {}}
    (folder / "scratch.ipynb").write_bytes(saved(book | scratch))
    (folder / FILE).write_bytes(saved(book)[:40])
    (folder / "08_dropout.ipynb").unlink()
    before = contents(folder)
    assert f"{FILE} is left as it is" in autograde("upgrade", folder, "--yes")
    for path in (folder / "scratch.ipynb", folder / FILE):
        assert path.read_bytes() == before[path]
    assert (folder / "08_dropout.ipynb").exists()


def test_a_folder_that_is_not_a_learners_is_refused(tmp_path):
    assert "no notebook" in refusal("upgrade", tmp_path, "--yes")
    (tmp_path / "autograde" / "judge").mkdir(parents=True)
    assert "handout" in refusal("upgrade", tmp_path, "--yes")
