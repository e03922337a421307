"""With no reference at hand, a notebook builds on the student's own earlier functions."""

import builtins
import os
import sys
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython import display

from autograde import lab
from autograde.build import code
from autograde.build.edition import cell
from autograde.build.materials import OURS
from autograde.lab import running
from autograde.lab.saved import judge_saved, saved_program
from autograde.lab.session import current
from autograde.submission.read.files import read_cells
from tests.course.staff import FILE, LESSON, PARTLY_MARKS, blank, contents, saved, solved
from tests.lms.downloads import write_folder
from tests.runner.test_lab_in_grading import with_a_bar

LATER, THIRD = "04_mlp_forward", "03_activations.ipynb"
RIGHT, WRONG = saved(solved()), saved(solved(changes={"linear": "bias-left-out"}))


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Runs a lesson's set-up cell as in a handout, and gives its namespace and what it showed."""
    shown = []
    monkeypatch.setattr(display, "display", lambda item, **options: shown.append(item.text))

    def start(files, here=LATER, lesson=LATER):
        (tmp_path / "home" / here).mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(write_folder(tmp_path / "home", files) / here)
        lab.begin(lesson, namespace := {})
        current().sheet = replace(current().sheet, answers={})
        with monkeypatch.context() as patch:
            for name in [name for name in sys.modules if name.startswith("solutions.")]:
                patch.setitem(sys.modules, name, None)
            namespace |= {name: lab.earlier(name) for name in current().sheet.earlier}
        return namespace, shown

    return start


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (LATER, f"{LESSON}/{FILE}"),
        (LATER, f"week 2/{LESSON} (1).ipynb"),
        (LATER, FILE),
        (LATER, f"{LESSON}/{LESSON}/{FILE}"),
        (f"{LATER} (1)/{LATER}", f"{LESSON}/{LESSON}/{FILE}"),  # as Windows unzips
    ],
)
def test_it_is_found_in_a_neighbouring_folder(start, here, there):
    _, shown = start({there: RIGHT, f"again/{FILE}": saved(blank()), f"old/{FILE}": WRONG}, here)
    first = shown[-1].splitlines()[0]
    assert first.startswith("`linear`: your own, from ..")
    assert first.endswith(f"{os.sep}{there}.")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_a_classmates_notebook_next_door_is_not_used(start, tmp_path):
    os.chown(write_folder(tmp_path / "home", {f"bob/{FILE}": RIGHT}) / "bob" / FILE, 61001, 61001)
    assert "your own" not in start({})[1][-1]


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({}, f"write it in {FILE}, keep that in this folder or in a folder beside it"),
        ({f"hw2/{FILE}": saved(blank())}, f"write it in ../hw2/{FILE}, save that"),
        ({f"hw2/{FILE}": WRONG}, f"does not pass yet; mend it in ../hw2/{FILE}"),
    ],
)
def test_a_right_answer_is_not_blamed_for_what_is_still_needed(start, files, advice):
    namespace, shown = start(files | {f"hw3/{THIRD}": saved(solved(THIRD[:-6]))})
    assert advice in shown[-1]
    exec("import numpy as np\n" + code.solved(OURS.references(LATER)["mlp_forward"]), namespace)
    verdict = lab.check("mlp_forward").verdict
    assert (verdict.mistake, verdict.evidence) == (None, None)
    assert "This calls `linear` from an earlier lesson" in verdict.message
    assert advice in verdict.message
    assert not lab.ready()
    assert shown[-1] == "This experiment is waiting for `linear`."

    exec("def linear(x, W, b): return x @ W.T + b", namespace)
    assert lab.check("mlp_forward").verdict.status == "passed"
    assert lab.ready()


def test_the_need_of_an_earlier_function_is_traced_to_its_root(start):
    files = {f"hw4/{LATER}.ipynb": saved(solved(LATER))}
    _, shown = start(files, "hw7", "07_batch_norm")
    assert "`mlp_forward`: waiting for `linear`, which is not at hand; write it in 02" in shown[-1]


def test_a_saved_answer_may_use_the_progress_bar(start):
    files = {f"a/{n}.ipynb": saved(solved(n)) for n in (LESSON, THIRD[:-6])}
    files["a/06_training.ipynb"] = saved(solved("06_training", {"train": with_a_bar()}))
    _, shown = start(files, "hw8", "08_dropout")
    assert "`train`: your own, from" in shown[-1]


def with_cells(*sources, linear=None):
    """Solved, with cells of the learner's own at the top and, after `...`, at the end."""
    book = solved(changes={"linear": linear} if linear else None)
    place = 2
    for number, source in enumerate(sources):
        if source is ...:
            place = len(book["cells"])
        else:
            book["cells"].insert(place, cell("code", f"own-{number}", source))
            place += 1
    return saved(book)


@pytest.mark.parametrize("there", [f"{LATER}/mine.ipynb", "week 2/Homework (final).ipynb"])
def test_a_renamed_notebook_is_found(start, there):
    first = start({there: RIGHT})[1][-1].splitlines()[0]
    assert first.startswith("`linear`: your own, from")
    assert first.endswith(f"{os.path.basename(there)}.")


def test_a_damaged_notebook_is_named(start):
    _, shown = start({f"{LATER}/{FILE}": b"\x00" * 100})
    assert f"`linear`: not at hand; {FILE} cannot be read (" in shown[-1]
    lab.begin(LATER, {})  # with the references, as in self-study
    assert lab.earlier("linear").__module__ == "solutions.linear_layer"
    assert f"`linear`: the reference, as {FILE} cannot be read (" in shown[-1]


def test_an_endless_earlier_function_is_not_handed_on(start, monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.3)
    namespace, shown = start({FILE: with_cells(linear="def linear(x, W, b):\n  while True: pass")})
    assert "yours runs out of time, so mend it" in shown[-1]
    with pytest.raises(NameError, match="runs out of time"):
        namespace["linear"](1, 2, 3)


SHIFTED = "def linear(x, W, b):\n    return x @ W.T + shift(b)"
HELPER, OTHER = "def shift(b):\n    return b", "def shift(b):\n    return 0"
IMPORTING = SHIFTED.replace("    return", "    from my_tools import shift\n    return")


@pytest.mark.parametrize(
    "files",
    [
        {FILE: with_cells(HELPER, ..., OTHER, linear=SHIFTED)},
        {FILE: with_cells("while True: pass", "input()", f"exec({HELPER!r})", linear=SHIFTED)},
        {FILE: with_cells(f"%%writefile my_tools.py\n{HELPER}", linear=IMPORTING)},
        {FILE: with_cells(linear=IMPORTING), "my_tools.py": HELPER.encode()},
        {
            FILE: with_cells(linear=IMPORTING.replace("my_tools", "my_tools.bias")),
            "my_tools/bias.py": HELPER.encode(),
        },
    ],
)
def test_what_only_a_replay_or_a_module_makes_right_is_used(start, monkeypatch, files):
    monkeypatch.setattr(running, "SECONDS", 1)
    try:
        namespace, shown = start(files)
        assert "`linear`: your own, from" in shown[-1]
        assert namespace["linear"](np.ones((1, 2)), np.ones((1, 2)), np.ones(1)) == 3
    finally:
        for name in ("my_tools", "my_tools.bias"):
            sys.modules.pop(name, None)


def test_replays_are_shared_and_leave_files_and_kernel_alone(monkeypatch, tmp_path):
    (precious := tmp_path / "notes.txt").write_text("mine")
    meddling = [
        "import builtins; builtins.replays.append(1)",
        "%%writefile notes.txt\ngone",
        f"open({str(precious)!r}, 'w').write('gone')",
        f"import os; os.remove({str(precious)!r})",
        "import __main__; __main__.meddled = True",
        "import os; os.chdir('..')",
        "np.set_printoptions(precision=1)",
        "if True:\n    lab.begin('01_perceptron', {})\n    lab.summary()",
        "import matplotlib.pyplot as plt; plt.figure(); plt.rcParams['font.size'] = 99",
        "exec('def wrong(*args): return 0')",
    ]
    book = solved(changes={name: f"def {name}(*a): return wrong()" for name in PARTLY_MARKS})
    book["cells"][2:2] = [cell("code", f"own-{n}", text) for n, text in enumerate(meddling)]
    (path := tmp_path / FILE).write_bytes(saved(book))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(builtins, "replays", [], raising=False)
    lab.begin(LESSON, {})

    def state():
        settings = np.get_printoptions(), plt.rcParams["font.size"], plt.get_fignums()
        return os.getcwd(), contents(tmp_path), current(), lab.begin, list(sys.path), settings

    before, sheet = state(), current().sheet
    program = saved_program(read_cells(path), sheet)
    assert all(map(program.replays, PARTLY_MARKS))
    for name in PARTLY_MARKS:
        assert judge_saved(current(), program, name, sheet, path)[0].score == 0
    assert state() == before
    assert not hasattr(sys.modules["__main__"], "meddled")
    assert 1 <= len(builtins.replays) <= 2  # through the checks, and to the end
