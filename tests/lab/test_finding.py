"""A learner's notebooks are known by their content."""

import json
import os

import pytest

from autograde.lab import finding
from autograde.lab.finding import damaged, notebooks_of
from tests.course.staff import FILE, LESSON, PARTLY, blank, saved, solved
from tests.lms.downloads import write_folder

OTHER = "01_perceptron"


def names(folder, lesson=LESSON):
    return [path.name for path in notebooks_of(lesson, folder)]


def without(book, *parts):
    cells = [cell for cell in book["cells"] if cell["id"] not in parts]
    return book | {"cells": cells} | ({"metadata": {}} if "metadata" in parts else {})


def test_the_file_with_most_work_comes_first(tmp_path):
    books = {"z.ipynb": solved(), "a [1].ipynb": solved(changes=PARTLY), FILE: blank()}
    books["b.ipynb"] = blank()
    write_folder(tmp_path / "a [folder]", {name: saved(book) for name, book in books.items()})
    assert names(tmp_path / "a [folder]") == list(books)


def test_of_equals_a_spare_copy_comes_last_and_the_newest_first(tmp_path):
    for time, name in enumerate([FILE, "mine.ipynb", "mine-Copy1.ipynb"], 1):
        (tmp_path / name).write_bytes(saved(solved()))
        os.utime(tmp_path / name, (time, time))
    assert names(tmp_path) == ["mine.ipynb", FILE, "mine-Copy1.ipynb"]


@pytest.mark.parametrize("lost", [(), ("setup",), ("metadata",), ("setup", "metadata")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_any_one_mark_will_do(tmp_path, lost, encoding):
    (tmp_path / "x.ipynb").write_text(json.dumps(without(solved(), *lost)), encoding=encoding)
    assert (names(tmp_path), names(tmp_path, OTHER)) == (["x.ipynb"], [])


def test_content_outweighs_the_name(tmp_path):
    (tmp_path / f"{OTHER}.ipynb").write_bytes(saved(solved()))
    assert (names(tmp_path), names(tmp_path, OTHER)) == ([f"{OTHER}.ipynb"], [])


def test_damaged_files_are_set_apart_and_unrelated_ones_are_not_read(tmp_path, monkeypatch):
    whole = saved(solved())
    files = {"mine.ipynb": whole, "cut.ipynb": whole[: len(whole) // 2], FILE: b""}
    unrelated = {"huge.ipynb": b"[" * 5_000_000, "empty.ipynb": b"", "x.ipynb/inner.ipynb": whole}
    write_folder(tmp_path, files | unrelated | {f"._{FILE}": b"\x00\x05\x16\x07"})
    read, real = set(), finding.read_cells
    monkeypatch.setattr(finding, "read_cells", lambda path: read.add(path.name) or real(path))
    assert names(tmp_path) == ["mine.ipynb"]
    causes = {path.name: cause for path, cause in damaged(LESSON, tmp_path).items()}
    assert causes.keys() == {"cut.ipynb", FILE} and "truncated" in causes["cut.ipynb"]
    assert read == files.keys()
    assert names(tmp_path / "absent") == names(tmp_path, "11_unknown") == []
