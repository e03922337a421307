"""A learner's folder after renaming and damage, as `lab`, `check` and `upgrade` meet it."""

import json
import os
from pathlib import Path

import pytest

from autograde.cli import terminal
from tests.course.staff import (
    COUNT,
    FILE,
    LESSON,
    MOST,
    autograde,
    blank,
    contents,
    refusal,
    saved,
    solved,
)
from tests.lms.downloads import write_folder

CUT = saved(solved("03_activations"))[:9000]


def test_a_renamed_notebook_gets_no_blank_beside_it(tmp_path):
    (tmp_path / "mine.ipynb").write_bytes(saved(solved()))
    assert "10 new, 1 kept" in autograde("lab", tmp_path, "--no-open")
    assert "nothing to upgrade" in autograde("upgrade", tmp_path, "--yes")
    assert not (tmp_path / FILE).exists()


def test_a_name_that_another_lesson_has_taken_is_not_overwritten(tmp_path):
    (tmp_path / "01_perceptron.ipynb").write_bytes(saved(solved()))
    for command in (["upgrade", "--yes"], ["lab", "--no-open"]):
        autograde(*command, tmp_path)
        assert (tmp_path / "01_perceptron.ipynb").read_bytes() == saved(solved())
        assert [p.name for p in tmp_path.glob("0[12]*-*")] == ["01_perceptron-2.ipynb"]


@pytest.mark.parametrize("name", ["03_activations.ipynb", "third.ipynb"])
def test_a_damaged_file_is_named_and_kept_and_hides_nothing(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path, {name: CUT, "mine.ipynb": saved(solved()), FILE: saved(blank())})
    said = autograde("check", expect=1)
    assert f"{'#' * COUNT}  in mine.ipynb" in said and f"{COUNT} of {COUNT} exercises pass" in said
    assert f"{name} cannot be read, and is not counted. The notebook is truncated" in said
    results = json.loads(autograde("check", "--json", expect=1))
    assert [(r["lesson"], r["score"]) for r in results] == [
        (LESSON, MOST),
        ("03_activations", None),
    ]

    assert f"{name} cannot be read. The notebook is truncated" in autograde("lab", "--no-open")
    before = contents(tmp_path)
    assert f"{name} is left as it is" in autograde("upgrade", "--yes")
    assert contents(tmp_path) == before and len(before) == 12 and before[tmp_path / name] == CUT


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port 9999 here", "here", ["--port=9999"]),
        ("here --port 9999", "here", ["--port=9999"]),
        ("--port 9999", "notebooks", ["--port=9999"]),
        ("--allow-root here", "here", ["--allow-root"]),
        ("--ip=127.0.0.1 here -y", "here", ["--ip=127.0.0.1", "-y"]),
        ("-y --no-browser here", "here", ["-y", "--no-browser"]),
        ("--ServerApp.port 9999 here", "here", ["--ServerApp.port=9999"]),
        ("--notebook-dir here", "here", []),
    ],
)
def test_the_folder_may_stand_anywhere(tmp_path, monkeypatch, words, folder, options):
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr(terminal, "hand_over", lambda command, environment: started.extend(command))
    autograde("lab", *words.split())
    assert started[started.index("jupyterlab") + 1 :] == [str(Path(folder).resolve()), *options]
    assert os.listdir() == [folder]


def test_words_that_leave_the_folder_in_doubt_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not my and course" in refusal("lab", "my", "course", "--no-open")
    assert "--alow-root" in refusal("lab", "--alow-root", "here", "--no-open")
    Path(FILE).write_bytes(saved(solved()))
    assert "is a file" in refusal("lab", FILE, "--no-open")
    assert os.listdir() == [FILE]
