"""An assignment of four lessons, from release to export."""

import json
import zipfile

import pytest

from autograde.build import code, notebook
from autograde.build.materials import OURS
from autograde.judge.catalog import INSTALLED
from tests.course.staff import (
    LESSON,
    autograde,
    grades,
    hand_in,
    marks,
    new_course,
    page,
    result,
    saved,
    set_policy,
    solved,
)
from tests.lms.downloads import Person, canvas_template, canvas_zip, exported_totals, zipped

pytestmark = pytest.mark.xdist_group("grouping")

LESSONS = INSTALLED.lesson_names()[1:5]
OTHERS = [name for name in INSTALLED.lesson_names() if name not in LESSONS]
POLICY = """[assignments.foundations]
lessons = ["01", "02", "03", "04"]
without = ["homogeneous"]
written = false
hints = 1
total = 100
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("grouping"))
    autograde("release", "--course", course, "--gradescope")
    set_policy(course, POLICY)
    return course, autograde("release", "--course", course)


def handout(course, name="foundations"):
    with zipfile.ZipFile(course / "handout" / f"{name}.zip") as archive:
        return {path.removeprefix(f"{name}/"): archive.read(path) for path in archive.namelist()}


def answered(files, lesson, changes=None):
    sources = {cell["id"]: cell["source"] for cell in solved(lesson, changes)["cells"]}
    book = json.loads(files[f"{lesson}.ipynb"])
    book["cells"] = [cell | {"source": "".join(cell["source"])} for cell in book["cells"]]
    own = {name: sources[name] for name in INSTALLED.sheet(lesson).points}
    return saved(notebook.answered(book, own))


def test_there_is_one_zip_and_it_follows_the_policy(released):
    course, said = released
    names = {"foundations", *OTHERS}
    assert {path.stem for path in (course / "handout").glob("*.zip")} == names
    assert not [path for path in (course / "gradescope").iterdir() if LESSON in path.name]
    assert "foundations, 100 points" in said
    files = handout(course)
    assert [name for name in files if name.endswith(".ipynb")] == [f"{n}.ipynb" for n in LESSONS]
    assert b"`homogeneous` is not marked" in files[f"{LESSON}.ipynb"]
    assert b"YOUR ANSWER HERE" not in files[f"{LESSON}.ipynb"]
    first, second, *_ = INSTALLED.sheet(LESSON).hints["linear"]
    stored = files["autograde/lessons/linear_layer/stored.json"].decode()
    assert json.dumps(first) in stored
    assert json.dumps(second) not in stored


def test_no_zip_holds_its_own_answers_or_the_seed(released):
    course, _ = released
    seed = (course / "hidden" / "seed").read_bytes().strip()
    for name, first in [
        ("foundations", LESSONS[0]),
        *((n, n) for n in OTHERS),
    ]:
        everything = b"\n".join(handout(course, name).values())
        assert seed not in everything
        for lesson in [lesson for lesson in INSTALLED.lesson_names() if lesson >= first]:
            for function in OURS.references(lesson).values():
                assert code.solved(function).encode() not in everything


def test_a_wrong_linear_costs_only_in_its_own_notebook(released, tmp_path):
    course, _ = released
    right = {f"{lesson}.ipynb": answered(handout(course), lesson) for lesson in LESSONS}
    wrong = answered(handout(course), LESSON, {"linear": "bias-left-out"})
    people = [
        Person("1", "Mara", "Quill", right),
        Person("2", "Ivo", "Reed", {"all.zip": zipped(right | {f"{LESSON}.ipynb": wrong})}),
        Person("3", "Tam", "Ash", dict(list(right.items())[:3])),
    ]
    said = autograde("grade", canvas_zip(tmp_path / "s.zip", people), "--course", course)
    assert marks(course, "2", LESSONS[3]) == marks(course, "1", LESSONS[3])
    assert "homogeneous" not in marks(course, "1")
    assert f"3: {LESSONS[3]} was not handed in" in said
    assert "does not hold this notebook" in page(course, "3", "foundations")

    template = canvas_template(tmp_path / "in.csv", people, "Foundations", 100)
    said = autograde("export", "--course", course, "--to", "canvas", "--template", template)
    assert f"Held (missing): {LESSONS[3]} was not handed in" in said
    autograde("accept", "3", "--course", course, "--assignment", "foundations")
    autograde("export", "--course", course, "--to", "canvas", "--template", template)
    lost = {
        "1": 0,
        "2": marks(course, "1")["linear"],
        "3": result(course, "1", LESSONS[3])["score"],
    }
    assert min(lost["2"], lost["3"]) > 0
    expected = pytest.approx({id: 100 - points for id, points in lost.items()})
    out = course / "export" / "foundations" / "canvas"
    assert exported_totals("canvas", out / "foundations-grades.csv") == expected

    last = Person("3", "Tam", "Ash", dict(list(right.items())[3:]))
    autograde("grade", canvas_zip(tmp_path / "s.zip", [last], first=9940001), "--course", course)
    assert grades(course)["3"] == 100
    assert "the notebook from an earlier attempt stands" in page(course)


def test_an_earlier_function_that_was_pasted_in_wrong_costs_nothing_again(tmp_path):
    course, lesson = new_course(tmp_path), LESSONS[3]
    right = code.solved(OURS.references(lesson)["mlp_forward"])
    pasted = f"def linear(x, W, b):\n    return x @ W.T\n\n{right}"
    wrong = "def mlp_forward(x, *rest):\n    return linear(x, x, 0)"
    books = {"pasted": pasted, "wrong": wrong}
    books = {id: solved(lesson, {"mlp_forward": source}) for id, source in books.items()}
    autograde("grade", hand_in(tmp_path / "work", **books), "--course", course)
    assert marks(course, "pasted", lesson) == INSTALLED.sheet(lesson).points
    assert "given a correct" in page(course, "pasted", lesson)
    assert marks(course, "wrong", lesson) == INSTALLED.sheet(lesson).points | {"mlp_forward": 0}
