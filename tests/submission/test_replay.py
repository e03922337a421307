"""A replay is offered wherever it could give something other than the slice, and only there."""

import random

import pytest

from autograde.build import notebook
from autograde.build.materials import OURS
from tests.submission.running import by_any_way, program

F, CHECK = "def f():\n    return K", 'check("f")'
RIGHT, WRONG = "def f():\n    return 7", "def f():\n    return 0"
SETS_K = {
    "alias": ["T = {}", "u = T", "u['a'] = 7", "K = T['a']"],
    "changed under an alias": ["T = {}", "u = T", "T['a'] = 7", "K = u['a']"],
    "view": ["A = np.zeros(3)", "v = A[:2]", "v += 7", "K = A[0]"],
    "rows": ["T = [[]]", "for row in T:\n    row.append(7)", "K = T[0][0]"],
    "numpy in place": ["A = np.zeros((2, 2))", "np.fill_diagonal(A, 7)", "K = A[0, 0]"],
    "out": ["A = np.zeros(1)", "np.add(A, 7, out=A)", "K = A[0]"],
    "global": ["K = 0", "def a():\n    global K\n    K = 7", "def b():\n    a()", "b()"],
    "only global": ["def a():\n    global K\n    K = 7", "a()"],
    "argument": ["T = []", "def fill(n, t):\n    t.append(n)", "fill(7, T)", "K = T[0]"],
    "forwarded argument": [
        "T = []\ndef fill(t):\n    t.append(7)\ndef setup(u):\n    fill(u)",
        "setup(T)\nK = T[0]",
    ],
    "own method": [
        "class C:\n    def set(self, v):\n        self.v = v",
        "c = C()\nc.set(7)\nK = c.v",
    ],
    "registry": [
        "T = {}\ndef register(g):\n    T[g.__name__] = g",
        "@register\ndef seven():\n    return 7",
        "K = T['seven']()",
    ],
    "globals": ["globals()['K'] = 7"],
    "lookup": ["def seven(): return 7", "def g(n): return globals()[n]()", "K = g('seven')"],
    "exec": ["exec('K = 7')"],
    "written and run": ["%%writefile own.py\nK = 3", "%%file -a own.py\nK += 4", "%run -i own"],
}
SPOILS_IT_LATER = [WRONG, "f = 0", "K = 0", "K += 1", "del K", "exec('K = 0')", "f = abs"]
CHANGES_NOTHING = [
    "print(f())",
    "for step in range(10**9):\n    loss = f()",
    "import numpy as np\nimport seaborn",
    "def other():\n    return f()",
    "%matplotlib inline\n!pip install tqdm",
    "%%timeit\nf()",
    "if ready('f'):\n    f = 0",
]


@pytest.mark.parametrize("case", SETS_K)
def test_a_name_that_is_set_by_another_route_is_found(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert 7 in by_any_way(program(F, *SETS_K[case]))
    assert 7 in by_any_way(program(*SETS_K[case], F))


@pytest.mark.parametrize("later", SPOILS_IT_LATER)
@pytest.mark.parametrize("check", [[CHECK], ["card = lab.check(f)"], []])
def test_an_answer_is_tried_as_it_stood_at_its_check(later, check):
    assert 7 in by_any_way(program("K = 7", F, *check, later))


@pytest.mark.parametrize(
    "later", ["def v2():\n    return 7\nf = v2", "f = (lambda g: lambda: g() + 7)(f)"]
)
def test_an_answer_is_tried_as_it_stood_at_the_end(later):
    assert by_any_way(program(WRONG, CHECK, later)) == [0, 7]


@pytest.mark.parametrize("scratch", CHANGES_NOTHING)
def test_scratch_work_that_cannot_matter_costs_no_replay(scratch):
    helper = "def g():\n    return np.abs(7)"
    found = program(scratch, WRONG, helper, "def f():\n    return g()", CHECK, scratch)
    assert found.replays("f") == []


def test_the_lessons_experiments_are_not_replayed_but_its_data_is():
    given = ["data = 7", "unused = crash()", "if ready('f'):\n    data = crash()"]
    found = program(*given, "exec('K = ' + str(data))", F, given=given)
    (replay,) = found.replays("f")
    assert [statement.cell for statement in replay] == [1, 4, 5]


def test_the_code_of_a_replay_is_what_bears_on_the_answer():
    found = program("K = 7", "print(1)", F, CHECK, WRONG)
    (replay,) = found.replays("f")
    assert F in found.replayed_code("f", replay)
    assert WRONG not in found.replayed_code("f", replay)


FORMS = [
    "{a} = {b} + {n}",
    "{a} += {b}",
    "{a}, {b} = {b}, {n}",
    "T[{n} % 3] = {a}",
    "T.append({a})",
    "T = [{a}, {b}, {n}]",
    "{a} = sum(T)",
    "{a} = g({b})",
    "g({n})",
    "h = g",
    "{a} = h({n})",
    "def g({a}):\n    return {a} + {b}",
    "def g(x, y={a}):\n    T.append(x)\n    return y",
    "def g(x):\n    global {a}\n    {a} = x + {b}\n    return x",
    "g = lambda x: x * {a}",
    "if {a} % 2:\n    {b} = {n}",
    "if {a} % 2:\n    {b} = {n}\nelse:\n    {b} = {a}",
    "for {a} in range({b} % 3):\n    T.append({a})",
    "{a} = sum([{b} for {b} in T])",
]


def test_random_notebooks_agree_with_running_everything():
    rng = random.Random(0)
    for _ in range(400):
        cells = ["a = 1\nb = 2\nc = 3\nT = [0, 0, 0]\ng = h = lambda x: x"]
        for form in rng.choices(FORMS, k=12):
            cells.append(form.format(a=rng.choice("abc"), b=rng.choice("abc"), n=rng.randrange(9)))
        result = rng.choice(["a", "b + c", "T", "g(1)", "h(a)"])
        cells.insert(rng.randrange(len(cells)), f"def f():\n    return {result}")
        whole = {}
        exec("\n".join(cells), whole)
        assert whole["f"]() in by_any_way(program(*cells)), "\n".join(cells)


def test_random_notebooks_agree_with_running_as_far_as_the_check():
    rng = random.Random(1)
    for _ in range(400):
        cells = ["a = 1\nb = 2\nc = 3\nT = [0, 0, 0]\ng = h = lambda x: x"]
        for form in rng.choices(FORMS, k=10):
            cells.append(form.format(a=rng.choice("abc"), b=rng.choice("abc"), n=rng.randrange(9)))
        result, place = rng.choice(["a", "b + c", "T", "g(1)", "h(a)"]), rng.randrange(1, 11)
        cells.insert(rng.randrange(place), f"def f():\n    return {result}")
        so_far = {}
        exec("\n".join(cells[: place + 1]), so_far)
        cells.insert(place + 1, 'check("f")')
        assert so_far["f"]() in by_any_way(program(*cells)), "\n".join(cells)


def test_an_import_added_to_the_set_up_cell_costs_no_replay():
    cells = notebook.edition(OURS, "07_batch_norm").master().cells
    sources = [cell.source for cell in cells if cell.kind == "code"]
    edited = [source + "\nimport math" * ("lab.begin(" in source) for source in sources]
    assert program(*edited, WRONG, CHECK, given=sources).replays("f") == []
