"""What learners do to a notebook, in a real kernel. test_jupyterlab.py has the same on a screen."""

import json
import os
import re
import shutil
import subprocess
import tarfile

import pytest

from autograde.build import edition, notebook
from autograde.build.materials import BuildError, Materials
from autograde.judge.catalog import INSTALLED, Catalog
from autograde.submission.read.files import read_cells
from autograde.submission.saved_cards import current_cards
from tests.course.staff import (
    FILE,
    LESSON,
    MOST,
    QUESTION,
    autograde,
    blank,
    hand_in,
    marks,
    new_course,
    saved,
    solved,
)
from tests.environments import environment
from tests.frozen.test_format_1 import ARCHIVE
from tests.lab.kernels import kernel_in, sources

pytestmark = pytest.mark.xdist_group("mishaps")

CELLS = sources(blank())
CHECK, SUMMARY = CELLS["check-linear"], list(CELLS.values())[-1]
EXPERIMENT = next(cell for cell in CELLS.values() if 'ready("linear", "homogeneous")' in cell)
RIGHT = "def linear(x, W, b):\n    return x @ W.T + b"
WRONG = "def linear(x, W, b):\n    return x @ W.T"
HELPED = "def linear(x, W, b):\n    return product(x, W) + SCALE * b"
HELPER = "def product(x, W):\n    return x @ W.T"
FORGET = """\
from autograde.lab.executed import EXECUTED as _record
_record.__init__()
get_ipython().reset(new_session=False)"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner") / "work"
    folder.mkdir()
    with kernel_in(folder, JPY_SESSION_NAME=str(folder / FILE)) as run:
        yield run, folder


@pytest.fixture
def folder(shared):
    for path in shared[1].iterdir():
        path.unlink()
    return shared[1]


@pytest.fixture
def run(shared, folder):
    """One kernel serves all, and is emptied and set up again for each."""
    assert shared[0](FORGET).ok and shared[0](CELLS["setup"], "setup").ok
    return shared[0]


def test_every_cell_of_ours_explains_itself_before_the_set_up(tmp_path):
    for lesson in ("02_linear_layer", "09_deep_mlp"):
        cells = [c for c in blank(lesson)["cells"] if c["cell_type"] == "code"]
        given = [c for c in cells[1:] if not c["metadata"].get("nbgrader", {}).get("solution")]
        with kernel_in(tmp_path) as run:
            for cell in given:
                ran = run(cell["source"], cell["id"])
                assert ran.ok and not ran.errors, cell["source"]
                needs_nothing = not ran.text and not re.search(r"check\(|ready\(", cell["source"])
                assert needs_nothing or "set-up cell has not been run" in ran.text, cell["source"]
            assert run("1 / 0").errors == ["ZeroDivisionError"]


@pytest.mark.parametrize("call", ["check", "hint", "solution", "ready", "lab.stub"])
def test_a_mistyped_name_gets_one_sentence(run, call):
    ran = run(f'{call}("colapse")')
    assert ran.ok and not ran.errors
    assert "This lesson has no colapse. It has collapse." in ran.text


def test_a_learners_own_errors_show_and_stop_as_usual(run):
    for source, name in [("undefined", "NameError"), ("def f(:", "SyntaxError")]:
        ran = run(source)
        assert (ran.ok, ran.errors) == (False, [name])
    assert run(EXPERIMENT + "\nundefined").errors == ["NameError"]  # edited, it is their own


@pytest.mark.parametrize("name", ["check", "lab", "ready", "hint", "figures", "linear"])
def test_an_overwritten_name_serves_both_the_course_and_the_learner(run, name):
    run(RIGHT), run(sources(solved())["homogeneous"]), run(f"{name} = 0.5")
    for source, said in [
        (CHECK, "2 of 2 points"),
        ('check("linear")', "2 of 2 points"),
        (EXPERIMENT, "x_tilde"),
        ('hint("linear")', "Hint 1"),
        ('print(ready("linear"), len(figures.letter()) > 0)', "True True"),
        ('lab.stub("linear")', CELLS["linear"]),
        ("linear(np.eye(1), np.eye(1), 2)", "[[3.]]"),
        (SUMMARY, "linear: passed"),
    ]:
        ran = run(source)
        assert not ran.errors and said in ran.text, source
        assert run(name).text == "0.5"
    run(CELLS["setup"])
    assert (run(name).text == "0.5") == (name == "linear")


def test_an_answer_may_call_a_helper_that_is_named_check(run, tmp_path):
    answer = f"def check(x):\n    return x\n\n{RIGHT.replace('x @', 'check(x) @')}"
    run(answer, "linear")
    assert "2 of 2 points" in run(CHECK, "check-linear").text
    assert "2 of 2 points" in run(CHECK, "check-linear").text
    course = new_course(tmp_path)
    work = hand_in(tmp_path / "in", ann=solved(changes={"linear": answer}))
    autograde("grade", work, "--course", course)
    assert marks(course, "ann")["linear"] == 2


def test_an_older_function_does_not_stand_in_for_one_that_its_own_cell_overwrote(run):
    run(RIGHT, "linear"), run(f"{WRONG}\nlinear = 3", "linear")
    assert "no longer a function" in run(CHECK).text


def test_a_given_cell_that_fails_says_where_and_lets_the_rest_run(run):
    run(RIGHT), run(sources(solved())["homogeneous"]), run("figures.matrices = None")
    try:
        ran = run(EXPERIMENT)
        assert ran.ok and not ran.errors
        assert "TypeError: 'NoneType' object is not callable" in ran.text
        assert run(EXPERIMENT, attended=False).errors == ["TypeError"]
    finally:
        run("import importlib; importlib.reload(figures)")


@pytest.mark.parametrize(
    ("id", "edit", "named"),
    [
        ("linear", HELPED + " +", "linear"),
        ("linear", HELPED.replace("def", "df"), "linear"),
        (None, HELPED.replace("def", "df"), "linear"),
        (None, HELPED.replace("):", ")"), "linear"),
        ("linear", f"1 / 0\n{WRONG}", "linear"),
        ("linear", f"{WRONG}\nprint(", "linear"),
        ("linear", HELPED.replace("linear", "linaer"), "linear"),
        ("helper", HELPER + " +", "product"),
        (None, "import no_such_package\n" + HELPER + " * 2", "product"),
        ("helper", "pass", "product"),
        ("constant", "SCALE = 2 *", "SCALE"),
        (None, "SCALE = undefined", "SCALE"),
    ],
)
def test_an_edit_that_never_took_effect_is_not_said_to_pass(run, id, edit, named):
    cells = {"constant": "SCALE = 1", "helper": HELPER, "linear": HELPED}
    for each, source in cells.items():
        run(source, each)
    assert "passed" in run(CHECK).text
    run(edit, id)
    said = run(CHECK).text
    assert "linear: not checked" in said and f" {named} " in said and "points" not in said
    assert "waiting for linear" in run('ready("linear")').text
    assert "shown once linear passes" in run('solution("linear")').text
    for each, source in cells.items():
        run(source, each)
    assert "2 of 2 points" in run(CHECK).text


@pytest.mark.parametrize(
    ("id", "source"),
    [
        ("linear", f"{RIGHT}\nassert False"),
        ("linear", f"1 / 0\n{RIGHT}"),
        ("scratch", "linear(1, 2"),
        ("scratch", "linear = linear(1, 2, 3)"),
        ("scratch", "import numpy as np"),
    ],
)
def test_an_error_that_leaves_the_answer_as_it_is_shown_raises_no_doubt(run, id, source):
    run(RIGHT.replace("+ b", "+ np.array(b)") if "import" in source else RIGHT, "linear")
    run(source, id), run("pass", "scratch")
    assert "2 of 2 points" in run(CHECK).text


@pytest.mark.parametrize(
    ("made", "used", "changed"),
    [
        ("K = 1", "K", "K = 2"),
        ("K = {'a': [1]}", "K['a'][0]", "K['a'][0] = 2"),
        ("K = np.ones(1)", "K", "K[0] = 2"),
        ("class K: a = 1", "K.a", "K.a = 2"),
        ("import types; K = types.SimpleNamespace(a=1)", "K.a", "K.a = 2"),
        ("J = [1]\ndef K(): return J[0]", "K()", "J[0] = 2"),
    ],
)
def test_a_verdict_does_not_outlive_what_the_answer_uses(run, made, used, changed):
    run(made), run(f"CALLS = __import__('itertools').count()\n{RIGHT} * {used} + 0 * next(CALLS)")
    assert run('ready("linear")').text == "True"
    calls = run("CALLS").text
    assert (run('ready("linear")').text, run("CALLS").text) == ("True", calls)
    run(changed)
    assert "waiting" in run('ready("linear")').text


def test_a_card_is_tied_to_the_cells_that_it_judged(run, folder):
    cells = {"constant": "SCALE = 1  # as typed\n", "helper": HELPER, "linear": HELPED}
    for id, source in (cells | {"other": "unused = 1"}).items():
        run(source, id)
    behind = "from autograde.lab.executed import cells_behind; print(cells_behind('linear'))"
    assert run(behind).text.strip() == repr([HELPED, HELPER, cells["constant"]])
    output = {"data": {"text/html": run(CHECK).html}}
    for helper, credits in [(HELPER, [1]), (HELPER + " * 2", [])]:
        book = [edition.cell("code", id, s) for id, s in (cells | {"helper": helper}).items()]
        book.append(edition.cell("code", "check", CHECK) | {"outputs": [output]})
        (folder / FILE).write_text(json.dumps({"cells": book}), encoding="utf-8")
        assert [c.credit for c in current_cards(read_cells(folder / FILE)).values()] == credits


def test_a_card_says_if_other_code_has_been_saved_since(run, folder):
    (folder / FILE).write_bytes(saved(solved(changes={"linear": WRONG})))
    os.utime(folder / FILE, (1, 1))
    run(RIGHT, "linear")
    assert "since been saved" not in run(CHECK).text
    os.utime(folder / FILE, (2**32, 2**32))
    assert "since been saved with other code for linear" in run(CHECK).text


@pytest.mark.parametrize(
    ("in_file", "in_kernel", "lost", "said"),
    [
        (RIGHT, RIGHT, 0, None),
        (RIGHT, None, 0, None),
        (RIGHT, WRONG, 0, "differ on linear: the one that was last run here earns 0 of 2"),
        (RIGHT, RIGHT + " + 0", 0, "differ on linear: the one that was last run here earns 2"),
        (RIGHT, RIGHT + " +", 0, "Your last edit to linear"),
        (WRONG, RIGHT, 2, "lacks the linear that you have here"),
        (RIGHT + " +", RIGHT + " +", 2, "The saved linear cannot be run"),
    ],
)
def test_the_last_cell_says_where_file_and_kernel_differ(
    run, folder, in_file, in_kernel, lost, said
):
    (folder / FILE).write_bytes(saved(solved(changes={"linear": in_file})))
    run(in_kernel or "pass", "linear")
    text = run(SUMMARY).text
    assert f"{MOST - lost:g} of {MOST:g} points" in text
    doubts = [word for word in ("differ", "lacks", "last edit", "cannot be run") if word in text]
    assert (said in text and len(doubts) == 1) if said else not doubts


def test_a_second_try_is_promised_only_where_the_grader_makes_one(run, folder, tmp_path):
    caller = "def collapse(W1, b1, W2, b2):\n    return W2 @ W1, linear(b1[None], W2, b2)[0]"
    book = solved(changes={"linear": WRONG, "collapse": caller})
    (folder / FILE).write_bytes(saved(book))
    run(WRONG), run(caller)
    assert "may earn more there" in run('check("collapse")').text
    assert "may earn more there" not in run(CHECK).text
    assert "The grader also tries collapse with" in (text := run(SUMMARY).text)
    assert "collapse: not right yet" in text
    course = new_course(tmp_path)
    autograde("grade", hand_in(tmp_path / "in", ann=book), "--course", course)
    assert marks(course, "ann")["collapse"] == 2


@pytest.mark.parametrize(
    ("answer", "is_flagged"),
    [
        *[(text, True) for text in ("", " \n\t", "YOUR ANSWER HERE\n", "deleted", "both deleted")],
        ("YOUR ANSWER HERE: its rank is 2.", False),
        ("typed below", False),
    ],
)
def test_an_unanswered_question_is_flagged(run, folder, answer, is_flagged):
    book = solved()
    at = [cell["id"] for cell in book["cells"]].index(f"question-{QUESTION}")
    book["cells"][at] = book["cells"][at] | {"source": "" if answer == "typed below" else answer}
    if answer == "typed below":
        book["cells"].insert(at + 1, edition.cell("markdown", "own", "Its rank is 2."))
    if "deleted" in answer:
        del book["cells"][at - ("both" in answer) : at + 1]
    (folder / FILE).write_bytes(saved(book))
    text = run(SUMMARY).text
    assert ("question 1 is not filled in" in text) == is_flagged
    assert "question 2 is not" not in text


def test_a_first_edition_notebook_is_served_too(run, folder):
    with tarfile.open(ARCHIVE) as archive:
        book = json.load(archive.extractfile(f"learner/{FILE}"))
    questions = [cell for cell in book["cells"] if cell["id"].startswith("question-")]
    questions[0]["source"], questions[1]["source"] = [], ["Two million."]
    (folder / FILE).write_text(json.dumps(book), encoding="utf-8")
    cells = sources(book)
    run(cells["setup"]), run(cells["linear"]), run("check = 0")
    assert "2 of 2 points" in run(cells["check-linear"]).text
    text = run(cells["summary"]).text
    assert "question 1 is not filled in" in text and "question 2 is not" not in text


def test_hints_are_kept_at_home_if_the_folder_takes_no_file(run, folder):
    (folder / ".autograde-hints.json").symlink_to(folder / "no" / "such")  # root may write anywhere
    try:
        assert "Hint 2" not in run('hint("collapse")').text
        run(CELLS["setup"])
        assert "Hint 2" in run('hint("collapse")').text
    finally:
        (folder.parent / ".autograde-hints.json").unlink()


def test_of_several_files_the_one_that_is_being_worked_in_is_scored(run, folder):
    mine = RIGHT + " + 0"
    run(mine, "linear")
    (folder / "a friend's.ipynb").write_bytes(saved(solved()))
    (folder / "renamed.ipynb").write_bytes(
        saved(solved(changes={"linear": mine, "collapse": None}))
    )
    assert "The saved file, renamed.ipynb" in run(SUMMARY).text
    shutil.copy(folder / "renamed.ipynb", folder / FILE)  # the name that the kernel was told
    os.utime(folder / FILE, (1, 1))
    assert f"The saved file, {FILE}" in run(SUMMARY).text


def test_a_damaged_file_is_named(run, folder):
    (folder / FILE).write_bytes(saved(solved())[:9000])
    assert f"{FILE} cannot be read. The notebook is truncated" in run(SUMMARY).text


def test_the_link_is_to_a_file_that_is_there(run, folder):
    (folder / "04_mlp_forward.ipynb").write_bytes(saved(blank("04_mlp_forward")))
    ran = run(SUMMARY)
    assert "is 03_activations. Its notebook is not in this folder" in ran.text
    assert "href" not in ran.html
    (folder / "<third> #1.ipynb").write_bytes(saved(blank("03_activations")))
    ran = run(SUMMARY)
    assert "The next lesson is <third> #1.ipynb." in ran.text
    assert 'href="./%3Cthird%3E%20%231.ipynb"' in ran.html

    run('lab.begin("10_debugging", {})')
    assert "This is the last lesson." in run(SUMMARY).text
    private = saved(blank()).replace(LESSON.encode(), b"11_attention")
    (folder / "extra.ipynb").write_bytes(private)
    assert "The next lesson in this folder is extra.ipynb." in run(SUMMARY).text


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    """The zips and single files of a course, and a Python that has nothing of ours."""
    home = tmp_path_factory.mktemp("class")
    course = new_course(home, whole=True)
    autograde("release", "--course", course)
    python = environment(home / "env", ["numpy", "matplotlib", "ipywidgets", "ipykernel"])
    assert subprocess.run([python, "-c", "import autograde"], cwd=home, check=False).returncode
    return course / "handout", python


def test_vs_code_may_start_the_kernel_in_the_workspaces_root(handouts, tmp_path):
    third, root = "03_activations", tmp_path / "workspace"
    for lesson in (LESSON, third):
        shutil.unpack_archive(handouts[0] / f"{lesson}.zip", root / "term")
    (root / "term" / LESSON / FILE).write_bytes(saved(solved()))
    path = (root / "term" / third / f"{third}.ipynb").rename(root / "term" / third / "hw.ipynb")
    cells = sources(json.loads(path.read_bytes()))
    with kernel_in(root, handouts[1]) as run:
        run(f"__vsc_ipynb_file__ = {str(path)!r}")
        assert "your own, from" in run(cells["setup"]).text
        assert run('lab.stub("relu")').text == cells["relu"] + "\n"
        run("os.chdir('..')")
        ran = run(SUMMARY)
    assert "The saved file, hw.ipynb" in ran.text
    assert "comes in a download of its own" in ran.text and "href" not in ran.html


def test_on_colab_the_notebook_on_the_screen_is_scored(handouts, tmp_path):
    book = json.loads((handouts[0] / "colab" / FILE).read_bytes())
    cells = sources(book)
    for cell in book["cells"]:  # as Colab keeps them
        cell["metadata"]["id"] = cell.pop("id")
        cell["source"] = [RIGHT] if cell["metadata"]["id"] == "linear" else cell["source"]
    (content := tmp_path / "content").mkdir()
    (content / FILE).write_bytes(saved(solved()))  # an upload, and not this notebook
    (tmp_path / "reply.json").write_text(json.dumps({"ipynb": book}), encoding="utf-8")
    colab = f"""
import json, sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab._message"] = types.ModuleType("google.colab._message")
replies = {{"get_ipynb": json.load(open({str(tmp_path / "reply.json")!r}))}}
def blocking_request(request_type, request="", timeout_sec=5, parent=None):
    return replies.get(request_type)
sys.modules["google.colab._message"].blocking_request = blocking_request
"""
    with kernel_in(content, handouts[1], TMPDIR=str(tmp_path)) as run:
        assert all(run(source).ok for source in (colab, cells["support"], cells["setup"], WRONG))
        text = run(SUMMARY).text
        assert f"2 of {MOST:g} pointsThis notebook, as it is on the screen" in text
        assert "The notebook and the kernel differ on linear" in text
        assert "question 1 is not filled in" in text and "save" not in text
        run("replies.clear()")  # as when the browser does not answer in time
        text = run(SUMMARY).text
        assert (
            f"0 of {MOST:g} points" in text and "scores only the cells that have been run" in text
        )


def test_an_author_is_told_of_an_experiment_that_would_wait_for_ever(tmp_path):
    (own := tmp_path / "linear_layer").mkdir()
    lesson = (INSTALLED.folder(LESSON) / "lesson.md").read_text(encoding="utf-8")
    (own / "lesson.md").write_text(lesson.replace('ready("linear")', 'ready("liner")'), "utf-8")
    with pytest.raises(BuildError, match=r"lesson.md, line \d+: .* no exercise 'liner'"):
        notebook.edition(Materials(Catalog(tmp_path)), LESSON)
