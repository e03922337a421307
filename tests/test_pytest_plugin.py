from xml.etree import ElementTree

from tests.course.staff import (
    COUNT,
    PARTLY,
    PARTLY_MARKS,
    POINTS,
    autograde,
    blank,
    module,
    saved,
    solved,
)


def pytest_in(folder, *args, expect):
    return module("pytest", "-p", "no:cacheprovider", *args, cwd=folder, expect=expect)


def test_each_exercise_is_a_test_with_the_message_of_check(tmp_path):
    books = {"solved": solved(), "blank": blank(), "partly [1]": solved(changes=PARTLY)}
    for name, book in books.items():
        (tmp_path / f"{name}.ipynb").write_bytes(saved(book))
    (tmp_path / "test_other.py").write_text("def test_other():\n    assert False\n")
    options = [f"--notebook={name}.ipynb" for name in books]
    said = pytest_in(tmp_path, *options, "--junitxml=j.xml", expect=1)
    assert f"{COUNT + 3} failed, {2 * COUNT - 3} passed" in said
    cases = list(ElementTree.parse(tmp_path / "j.xml").iter("testcase"))
    assert [case.get("name") for case in cases] == [*POINTS] * 3
    scores = [float(case.find(".//property[@name='score']").get("value")) for case in cases]
    assert scores == [*POINTS.values(), *[0] * COUNT, *(POINTS | PARTLY_MARKS).values()]
    said = " ".join(autograde("check", tmp_path / "partly [1].ipynb", expect=1).split())
    failures = [failure.text for case in cases[2 * COUNT :] for failure in case.iter("failure")]
    assert len(failures) == 3
    assert all(" ".join(text.split()) in said for text in failures)


def test_exercises_can_be_chosen_by_name(tmp_path):
    (tmp_path / "hw.ipynb").write_bytes(saved(solved(changes=PARTLY)))
    said = pytest_in(tmp_path, "--notebook", "hw.ipynb", "-k", "numerical", expect=0)
    assert f"1 passed, {COUNT - 1} deselected" in said


def test_a_missing_notebook_is_no_traceback(tmp_path):
    said = pytest_in(tmp_path, "-q", "--notebook", "hw.ipynb", expect=2)
    assert "hw.ipynb is not there" in said
    assert "Traceback" not in said


def test_a_damaged_notebook_does_not_hide_another(tmp_path):
    (tmp_path / "good.ipynb").write_bytes(saved(solved()))
    (tmp_path / "bad.ipynb").write_bytes(b"")
    said = pytest_in(tmp_path, "--notebook=bad.ipynb", "--notebook=good.ipynb", expect=1)
    assert f"1 failed, {COUNT} passed" in said
    assert "bad.ipynb::reading" in said
