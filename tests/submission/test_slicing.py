"""A slice gives the value that the whole notebook would, and leaves out the rest."""

import pytest

from autograde.submission.cells import Statement
from tests.submission.running import answer, program, sources

F = "def f():\n    return K"
SETS_K = {
    "assignment": ["K = 1", "K = 7"],
    "augmented": ["K = 3", "K += 4"],
    "annotated": ["K: int = 7", "K: int"],
    "unpacking": ["a, (K, *b) = 1, (7, 2)"],
    "semicolons": ["é = 'é'; K = 7; crash()"],
    "walrus": ["[K := n for n in range(8)]"],
    "item": ["T = {}", "T['a'] = 7", "K = T['a']"],
    "attribute": ["class C: pass", "C.a = 7", "K = C.a"],
    "method": ["T = {}", "T.update(a=7)", "K = T['a']"],
    "nested method": ["T = {}", "T.setdefault('a', []).append(7)", "K = T['a'][0]"],
    "del": ["T = [1, 7]", "del T[0]", "K = T[0]"],
    "del of a builtin's name": ["abs = 0", "del abs", "K = abs(-7)"],
    "loop": ["K = 1", "for n in range(4):\n    K += n"],
    "loop that never runs": ["K = 7", "for K in []:\n    pass"],
    "branch not taken": ["K = 7", "if False:\n    K = 1"],
    "try": ["try:\n    import no_such_package\nexcept ImportError:\n    K = 7"],
    "with": ["import contextlib", "with contextlib.nullcontext(7) as K:\n    pass"],
    "match": ["match [7]:\n    case [K]:\n        pass"],
    "default": ["a = 7", "def g(x=a):\n    return x", "a = 0", "K = g()"],
    "value when called": ["a = 7", "def g():\n    return a", "K = g()", "a = 0"],
    "class scope": ["a = 7", "class C:\n    a = a", "K = C.a"],
    "method skips class": ["a = 7", "class C:\n    a = 0\n    def m(s): return a", "K = C().m()"],
    "closure": ["a = 7", "def g():\n    return lambda: a", "K = g()()"],
    "first iterable": ["a = [7]", "K = [a for a in a][0]"],
    "star": ["from math import *", "K = floor(7.5)"],
    "star over an import": ["from math import sqrt", "from numpy import *", "K = sqrt([49])[0]"],
    "future": ["from __future__ import annotations", "def g(x: Nope): return x", "K = g(7)"],
    "one import of several": ["import no_such_package, math", "K = math.floor(7.5)"],
    "main": ["if __name__ == '__main__':\n    K = 7\n    crash()"],
    "experiment": ["if ready('f'):\n    crash()\n    K = 7"],
    "experiment gives way": ["K = 7", "if ready('f'):\n    K = 0\n    K += 1"],
    "experiment's own object": ["T = [7]", "if ready('f'):\n    T = []\n    T.clear()", "K = T[0]"],
    "experiment sees its own": ["a = 0", "if ready('f'):\n    a = 7\n    K = a"],
    "block in an experiment": [
        "if ready('f'):\n    if 0:\n        K = 0\n    else:\n        K = len('''\n    ab''')"
    ],
    "reordered constant": ["K = a + 1", "a = 6"],
    "reordered import": ["K = floor(7.5)", "from math import *"],
    "reordered change": ["K = T['a']", "T['a'] = 7", "T = {}"],
    "reordered under a call": ["def g():\n    return a", "K = g()", "a = 7"],
    "stale cell": ["K = a", "K = 7", "a = 0"],
}
NOT_NEEDED = [
    "np.random.seed(0)",
    "np.append(K, 1)",
    "print(f(), K)",
    "plt.plot(K)",
    "assert f() == 7",
    "for step in range(10**9):\n    loss = f() * K",
    "x = crash()",
    "n = m = inner = crash()",
    "def unused():\n    global K\n    K = 0",
    "def local():\n    K = []\n    K.append(0)\nlocal()",
    "def reads(a, b):\n    b.append(a)\nreads(K, [])",
    "[K for K in range(3)]",
    "from google.colab import *",
    "if ready('f'):\n    for K in range(10**9):\n        f()",
]


@pytest.mark.parametrize("case", SETS_K)
def test_whatever_sets_a_name_is_run(case):
    assert answer(program(F, *SETS_K[case])) == 7
    assert answer(program(*SETS_K[case], F)) == 7


@pytest.mark.parametrize("scratch", NOT_NEEDED)
def test_scratch_work_is_left_out(scratch):
    f = "def f(x=0):\n    inner = lambda m: m\n    return K + np.sum([inner(n) for n in [x]])"
    found = program("K = crash()", "K = 7", f, scratch)
    assert sources(found) == ["K = 7", f]
    assert found.notes == ()


def test_training_with_an_answer_that_keeps_a_log_is_not_rerun():
    f = "def f():\n    LOG.append(1)"
    assert sources(program("LOG = []", f, "def train():\n    f()", "train()")) == ["LOG = []", f]


def test_a_piece_needed_for_one_name_does_not_displace_another():
    found = program("a = 3", "def f():\n    return a + b", "if ready('f'):\n    a, b = 0, 4")
    assert answer(found) == 7


@pytest.mark.parametrize(
    "scratch", ["sum = 0\nfor n in [1]:\n    sum += n", "sum = np.sum([1])", "g = g()"]
)
def test_scratch_work_that_reuses_a_functions_name_breaks_nothing(scratch):
    found = program("def g():\n    return sum([3, 4])", "def f():\n    return g()", scratch)
    assert answer(found) == 7


def test_a_function_made_by_numpy_is_kept():
    assert answer(program("g = np.poly1d([1, 4])", "def f():\n    return g(3)")) == 7


def test_the_lessons_own_code_gives_way():
    assert answer(program("K = 7", F, "K = 0", given={"K = 0"})) == 7


def test_a_later_star_import_does_not_replace_an_answer():
    found = program("def tanh():\n    return floor(7.5)", "from math import *", exercises=["tanh"])
    assert answer(found, "tanh") == 7


def test_what_the_grader_provides_is_left_to_it():
    setup = "from autograde import lab\nlinear, relu = lab.earlier('linear', 'relu')"
    stub = "def relu(x):\n    raise NotImplementedError()"
    f = "def f():\n    return linear, relu, lab"
    assert sources(program(setup, stub, f, "if ready('f'):\n    linear = 0")) == [f]


def test_statements_say_where_they_stand():
    found = program("1", "# note\nK = 7  # why\n\n@staticmethod\n" + F)
    assert found.needed("f") == [
        Statement(2, 2, "K = 7  # why", frozenset("K")),
        Statement(2, 4, "@staticmethod\n" + F, frozenset("f")),
    ]


def test_code_shows_helpers_but_not_other_exercises():
    f = "def f():\n    return np.abs(g() + K)"
    found = program("import numpy as np\nK = 7", "def g():\n    return 0", f, exercises="fg")
    assert found.code("f") == "K = 7\n\n" + f
    assert answer(found) == 7
