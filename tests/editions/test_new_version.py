"""A class goes through two editions. The second is a changed copy of the package."""

import shutil
import sys
from types import SimpleNamespace

import pytest

from tests.course.staff import (
    FILE,
    LESSON,
    OTHER_QUESTION,
    QUESTION,
    autograde,
    contents,
    grades,
    hand_in,
    marks,
    module,
    result,
    saved,
    solved,
)
from tests.editions.authoring import (
    RIGHT_SUMS,
    WRONG_SUMS,
    add_row_sums,
    edit,
    filled,
    handed_out,
    loaded,
    mark_sheets,
    question,
    region,
    sheet_rows,
    standings,
    with_five_exercises,
    without_ids,
)
from tests.environments import checkout, run

pytestmark = pytest.mark.xdist_group("editions")

INSERTED, ADDED = "why-a-bias", "why-sum"
WRITTEN = {
    f"question-{name}": f"My thoughts on {name}."
    for name in (QUESTION, OTHER_QUESTION, INSERTED, ADDED)
}
RIGHT = {c["id"]: c["source"] for c in solved()["cells"] if c["source"].startswith("def ")}
RIGHT |= WRITTEN | {"row_sums": RIGHT_SUMS}
# The first edition's probes have at most five hidden units.
NARROW = "def collapse(W1, b1, W2, b2):\n    return W2[:, :5] @ W1[:5], W2[:, :5] @ b1[:5] + b2"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """It adds, drops and changes an exercise and a question, and inserts a question first."""
    root = checkout(tmp_path_factory.mktemp("package"))
    folder = root / "autograde" / "lessons" / "linear_layer"
    text, checks = folder / "lesson.md", folder / "checks.py"
    add_row_sums(folder, root / "solutions" / "linear_layer.py")
    edit(text, region(text, "homogeneous"), "")
    edit(checks, 'returns="x_tilde W_tilde"', 'returns="x_tilde W_tilde", retired=True')
    edit(checks, "(3, 3, 3), (2, 5, 4)]", "(3, 3, 3), (2, 8, 4)]")
    edit(text, region(text, QUESTION), question(INSERTED, "Why does a layer need a bias at all?"))
    edit(text, "A layer has 1,000 inputs and", "Think of a wide layer, with 1,000 inputs and")
    last = region(text, "row_sums")
    edit(text, last, last + "\n" + question(ADDED, "When is a sum better than a mean?"))
    store = f"from autograde.build.rebuild import store_answers; store_answers('{LESSON}')"
    run(sys.executable, "-c", store, cwd=root)
    return root


@pytest.fixture(scope="module")
def newer(package):
    return lambda *args, expect=0: module("autograde", *args, cwd=package, expect=expect)


def exported(course, run):
    run("export", "--course", course, "--to", "csv")
    return {p.name: text for p, text in contents(course / "export").items() if p.suffix == ".csv"}


@pytest.fixture(scope="module")
def term(tmp_path_factory, newer):
    """What was seen at each step."""
    root, seen = tmp_path_factory.mktemp("term"), SimpleNamespace()
    course = seen.course = with_five_exercises(root)
    autograde("release", "--course", course)
    old = seen.old = handed_out(course, LESSON)
    first = hand_in(
        root / "first",
        ann=filled(old, RIGHT),
        bob=filled(old, RIGHT | {"homogeneous": "def homogeneous(x, W, b):\n    return None"}),
        cat=filled(old, RIGHT | {"collapse": NARROW}),
    )
    autograde("grade", first, "--course", course)
    mark_sheets(course, {("bob", OTHER_QUESTION): 1})
    seen.first = standings(course), exported(course, autograde)

    files = exported(course, newer)  # which also writes all that `report` does
    seen.installed = standings(course), files, handed_out(course, LESSON)
    seen.before_preview = contents(course)
    seen.preview = newer("upgrade", "--course", course)
    seen.after_preview = contents(course)

    regraded = shutil.copytree(course, root / "regraded")
    newer("grade", first, "--course", regraded)
    seen.regraded = standings(regraded)

    seen.applied = newer("upgrade", "--course", course, "--yes")
    seen.upgraded = standings(course)
    new = seen.new = handed_out(course, LESSON)
    second = hand_in(
        root / "second",
        dan=filled(old, RIGHT | {"linear": RIGHT["linear"] + "  # late"}),
        eve=filled(new, RIGHT),
        fay=filled(new, RIGHT | {"row_sums": WRONG_SUMS}),
        gus=without_ids(filled(old, RIGHT)),
        hal=without_ids(filled(new, RIGHT)),
        ivy=filled(new, {id: text for id, text in RIGHT.items() if "sum" not in id}),
    )
    newer("grade", second, "--course", course)
    mark_sheets(course, {}, newer)
    return seen


def test_installing_a_newer_version_moves_no_mark_and_no_notebook(term):
    assert term.first[0] == {"ann": ("14", ""), "bob": ("12", ""), "cat": ("14", "")}
    assert term.installed == (*term.first, term.old)
    assert term.first[1]


def test_grading_on_revised_checks_holds_a_total_that_would_fall(term):
    assert term.regraded == term.first[0] | {"cat": ("", "lowered")}


def test_a_preview_changes_nothing_and_says_what_the_upgrade_then_does(term):
    assert term.after_preview == term.before_preview
    changes = [f"adds {id}" for id in ("row_sums", INSERTED, ADDED)]
    changes += ["drops homogeneous", f"drops {QUESTION}", f"changes {OTHER_QUESTION}"]
    for words in [*changes, "14 of 14 -> 18 of 18", "lowered", "--yes"]:
        assert words in term.preview
    moves = [[n for n in said.splitlines() if "->" in n] for said in (term.preview, term.applied)]
    assert moves[0] == moves[1]


def test_an_upgrade_keeps_marks_and_charges_nothing_for_new_items(term):
    assert term.upgraded["ann"] == ("18", "")
    assert term.upgraded["cat"] == ("", "lowered")
    assert float(term.upgraded["bob"][0]) == pytest.approx(18 * 10 / 11, abs=0.02)


def test_a_mix_of_editions_is_graded(term):
    totals = grades(term.course)
    assert [totals[name] for name in ("ann", "dan", "eve", "gus", "hal")] == [18] * 5
    assert totals["fay"] == 15
    assert totals["ivy"] == 13  # her notebook asked for them
    assert marks(term.course, "fay")["row_sums"] == 0
    assert "homogeneous" not in marks(term.course, "dan")
    assert set(grades(term.course, "max_score").values()) == {12}
    for name, asked in {"dan": 9, "eve": 12}.items():
        assert [result(term.course, name)[key] for key in ("score", "max_score")] == [asked] * 2


def test_answers_are_filed_under_their_own_question(term):
    has_new = {"eve", "fay", "hal", "ivy"}
    everyone = has_new | {"ann", "bob", "cat", "dan", "gus"}
    for name, who in {
        OTHER_QUESTION: everyone,
        INSERTED: has_new,
        ADDED: has_new - {"ivy"},
    }.items():
        _, body = sheet_rows(term.course / "marking" / f"{LESSON}-{name}.csv")
        assert {row[0]: row[1] for row in body} == dict.fromkeys(who, f"My thoughts on {name}.")


def test_a_learner_keeps_the_answers_to_items_that_are_dropped(term, newer, tmp_path):
    (tmp_path / FILE).write_bytes(saved(filled(term.old, RIGHT)))
    newer("upgrade", tmp_path, "--yes")
    cells = {c["id"]: c["source"] for c in loaded((tmp_path / FILE).read_bytes())["cells"]}
    ours = {c["id"]: c["source"] for c in term.new["cells"]}
    own = [text for id, text in cells.items() if id not in ours]
    assert len(own) == 2
    assert own[0] == RIGHT["homogeneous"]
    assert own[1].endswith(WRITTEN[f"question-{QUESTION}"])
    assert cells[f"question-{OTHER_QUESTION}"] == WRITTEN[f"question-{OTHER_QUESTION}"]
    for id in ("row_sums", f"question-{INSERTED}"):
        assert cells[id] == ours[id]
