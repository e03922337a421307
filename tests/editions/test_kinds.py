"""Numbers, predictions, repairs and tests: the authoring page's examples, in a private lesson."""

import html
import json
import re
from functools import partial

import numpy as np
import pytest

from autograde.build import code, keys, notebook
from autograde.build.materials import BuildError, of_course
from autograde.build.rebuild import CHECKOUT
from autograde.build.self_check import check_own_lessons
from autograde.judge import card
from autograde.judge.calling.local import Local
from autograde.judge.scoring.marking import Marker, Scheme
from tests.course.staff import (
    autograde,
    hand_in,
    marks,
    nbgrader,
    nbgrader_book,
    new_course,
    page,
    result,
    saved,
)

pytestmark = pytest.mark.xdist_group("kinds")
LESSON = "11_attention"
KINDS = {"unit_by_hand": "numbers", "predict_spread": "prediction"}
KINDS |= {"unit_rows": "repair", "test_span": "test"}


def write_lesson(course):
    autograde("new", LESSON, "--course", course)
    guide = (CHECKOUT / "docs" / "authoring.md").read_text(encoding="utf-8")
    section = guide.partition("## Other kinds of item")[2].partition("\n## ")[0]
    additions = re.findall(r"In\s`(\w+\.py)`:\n\n```python\n(.*?)```", section, re.DOTALL)
    regions = [f'<!-- #region exercise="{id}" -->\n1. Think.\n<!-- #endregion -->' for id in KINDS]
    for name, text in [*additions, ("lesson.md", "\n\n".join(regions))]:
        with (course / "lessons" / "attention" / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{text}\n")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("kinds"))
    write_lesson(course)
    autograde("release", "--course", course)
    return course


@pytest.fixture(scope="module")
def materials(course):
    return of_course(course / "lessons")


@pytest.fixture(scope="module")
def judged(materials):
    hidden = keys.hidden_keys(materials, LESSON, "a course's seed")
    scheme = Scheme(materials.catalog.lesson(LESSON), keys.sheet(materials, LESSON), hidden)

    def verdict(name, body, before=""):
        head = code.head_and_body(materials.references(LESSON)[name])[0]
        namespace = {"np": np}
        exec(f"{before}\n{head}\n    " + body.replace("\n", "\n    "), namespace)
        return Marker(scheme, Local(namespace)).mark(name)

    return verdict


@pytest.fixture(scope="module")
def unit(materials):
    """The given numbers as the student reads them, and the right steps, worked out here."""
    docstring, given = materials.references(LESSON)["unit_by_hand"].__doc__, {}
    exec("\n".join(re.findall(r"\w = .*", docstring)), given)
    (x1, x2), (w1, w2), b = given["x"], given["w"], given["b"]
    z = x1 * w1 + x2 * w2 + b
    return {"terms": [x1 * w1, x2 * w2], "z": z, "loss": (z - 1) ** 2 / 2, "b": b}


@pytest.mark.parametrize(
    ("entered", "score", "mistake", "says"),
    [
        ("terms, z, loss", 3, None, ""),
        ("[[t] for t in terms], [z], loss + 0.004", 3, None, ""),
        ("terms, z - b, (z - b - 1) ** 2 / 2", 2, "bias-left-out", "so counted: `loss`"),
        ("terms, z - b, loss", 2, "bias-left-out", "first step that is wrong is `z`"),
        ("terms, z + 20, 77", 1, None, "look again at `loss`"),
        ("[terms[0], terms[1] + 1], z + 1, z**2 / 2", 2, None, "2nd place (in NumPy, `terms[1]`)"),
        ("terms, z, -loss", 2, "wrong-sign", "sign"),
        ("terms, z, loss + 0.04", 2, None, "round too soon"),
        ("terms, ..., ...", 1, None, "Still to fill in: `z` and `loss`"),
        ("7, z, loss", 2, "wrong-shape", "a list of 2 numbers"),
        ("terms, 'no idea', loss", 2, "wrong-shape", "the text"),
        ("terms, z", 0, "wrong-number-of-outputs", "return terms, z, loss"),
        ("[0, 0], b, (b - 1) ** 2 / 2", 0, None, "first step that is wrong is `terms`"),
    ],
)
def test_numbers_are_marked_step_by_step(judged, unit, entered, score, mistake, says):
    found = judged("unit_by_hand", f"return {entered}", f"globals().update({unit})")
    assert (found.score, found.mistake) == (score, mistake)
    assert says in found.message


def test_a_card_for_numbers_gives_no_value_away(judged):
    shown = card.text(judged("unit_by_hand", "return [50, 60], 70, 80")).partition("\n")[2]
    assert re.findall(r"\d+", shown) == ["1", "0", "1"]  # place 1, or [0], and 1 more


@pytest.mark.parametrize(
    ("entered", "score", "mistake"),
    [
        ('"same"', 0.5, None),
        ('" Smaller. "', 0.5, "predicted-smaller"),
        ('"It shrinks."', 0.5, "predicted-smaller"),
        ("smaller", 0, "not-an-option"),
        ('"larger"', 0, "not-an-option"),
        ('"same", "smaller"', 0, "not-an-option"),
        ("None", 0, "not-an-option"),
    ],
)
def test_any_one_option_earns_a_prediction(judged, entered, score, mistake):
    found = judged("predict_spread", f"return {entered}")
    assert (found.score, found.mistake) == (score, mistake)


def test_a_predictions_outcome_is_folded_away_until_it_is_graded(judged):
    found = judged("predict_spread", 'return "smaller"')
    seen, _, folded = card.html(found).partition("<details ")
    assert "It shrinks" in seen and "answered" in seen and "stays" not in seen
    assert "It stays as it was" in folded and "the gaps between them" in folded
    assert "<details" not in card.html(found, final=True)


def test_a_repair_earns_all_or_nothing_and_its_bug_is_told_only_afterwards(judged):
    repair = partial(judged, "unit_rows")
    reworded = repair("return x / np.linalg.norm(x, axis=1)")
    assert (reworded.status, reworded.score, reworded.mistakes) == ("not_attempted", 0, [])
    assert reworded.evidence and "(B,)" not in card.html(reworded)
    in_place = repair("x /= np.linalg.norm(x, axis=1)[:, None]\nreturn x")
    assert (in_place.status, in_place.score) == ("failed", 0)
    mended = repair("return x / np.linalg.norm(x, axis=1)[:, None]")
    assert mended.score == 2 and "(B,)" in mended.message


@pytest.mark.parametrize(
    ("body", "score", "mistake"),
    [
        ("np.testing.assert_allclose(span([5, 2, 3]), 3)", 2, None),
        ("return abs(span([5, 2, 3]) - 3) < 1e-6", 2, None),
        ("assert np.isclose(span([1, 2, 4]), 3)", 1, "misses-by-ends"),
        ("assert span([5, 2, 3]) == 3", 0, "rejects-right-code"),
        ("pass", 0, "never-fails"),
        ("return True", 0, "never-fails"),
        ("span([1, 2])", 0, "never-fails"),
        ("assert False", 0, "always-fails"),
        ("return False", 0, "always-fails"),
        ("assert span.__name__.startswith('by_')", 0, "always-fails"),
        ("assert spam([1, 2]) == 1", 0, None),
    ],
)
def test_a_test_earns_by_the_wrong_code_that_it_rejects(judged, body, score, mistake):
    found = judged("test_span", body)
    assert (found.score, found.mistake) == (score, mistake)


def test_a_test_that_remembers_the_public_order_earns_nothing(judged, materials):
    order = keys.sheet(materials, LESSON).keys["test_span"].probes[0].kept
    found = judged(
        "test_span", "assert next(VERDICTS)", f"VERDICTS = iter({[*map(bool, order < 2)] * 2})"
    )
    assert found.score == 0 and "another order" in found.message


def test_they_are_marked_alike_by_us_and_by_stock_nbgrader(course, materials, unit, tmp_path):
    edition = notebook.edition(materials, LESSON)
    slips = {
        "unit_by_hand": code.as_cell(materials.mistakes(LESSON, "unit_by_hand")[0]),
        "predict_spread": 'def predict_spread():\n    return "smaller"',
        "unit_rows": "def unit_rows(x):\n    return x / np.abs(x).sum(1, keepdims=True)",
        "test_span": "def test_span(span):\n    np.testing.assert_allclose(span([1, 3]), 2)",
    }
    books = {"solved": edition.notebook("solved"), "blank": edition.notebook()}
    books["slips"] = notebook.answered(books["blank"], slips)
    expected = {"solved": [3, 0.5, 2, 2], "blank": [0, 0, 0, 0], "slips": [2, 0.5, 0, 1]}

    nbgrader(course, "generate_assignment", LESSON, "--force")
    released = json.loads((course / "release" / LESSON / f"{LESSON}.ipynb").read_bytes())["cells"]
    assert ["".join(cell["source"]).strip() for cell in released] == [
        cell["source"] for cell in books["blank"]["cells"]
    ]
    for student, book in books.items():
        (course / "submitted" / student / LESSON).mkdir(parents=True)
        (course / "submitted" / student / LESSON / f"{LESSON}.ipynb").write_bytes(saved(book))
    nbgrader(course, "autograde", LESSON)
    with nbgrader_book(course) as book:
        for student, scores in expected.items():
            found = (book.find_grade(f"check-{id}", LESSON, LESSON, student) for id in KINDS)
            assert [grade.auto_score for grade in found] == scores

    autograde("grade", hand_in(tmp_path, **books), "--course", course)
    for student, scores in expected.items():
        assert [marks(course, student, LESSON)[id] for id in KINDS] == scores
    untouched = result(course, "blank", LESSON)
    assert {e["status"] for e in untouched["exercises"]} == {"not_attempted"}
    assert {e["id"]: e["kind"] for e in untouched["exercises"]}.items() >= KINDS.items()
    assert not any(untouched["code"].values())
    for said in ("What else is added?", "the gaps between them", "entries are in order"):
        assert said in html.unescape(page(course, "slips", LESSON))
        assert said in html.unescape(page(course))


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("checks.py", 'bug="lengths-lie-flat"', 'bug="gone"', "has no mistake gone"),
        ("checks.py", "terms.sum(), ", "terms.sum() + b, ", "bias-left-out"),
        ("checks.py", ", happens=True", "", "exactly one"),
        ("solutions.py", "-3.0, -1.0, -2.0", "-3.0, -2.0, -1.0", "this fails"),
    ],
)
def test_an_authors_slip_is_refused(tmp_path, file, old, new, says):
    write_lesson(course := new_course(tmp_path))
    path = course / "lessons" / "attention" / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises((BuildError, ValueError), match=says):
        check_own_lessons(of_course(course / "lessons"))
