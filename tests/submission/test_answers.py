"""Which definition wins, and what a cell that is not plain Python costs."""

import pytest

from autograde.submission.cells import Cell, SyntaxProblem
from tests.submission.running import answer, program, sources

RIGHT, WRONG = "def f():\n    return 7", "def f():\n    return 0"
STUB = 'def f():\n    """Doc."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
NOTE = "Try this:\n\n```python\n{}\n```"


def text(source, *labels):
    return Cell("markdown", source, labels)


ANSWERED = {
    "later wins": [WRONG, RIGHT],
    "stub after": [RIGHT, STUB],
    "stub in the same cell": [RIGHT + "\n" + STUB],
    "raise left below": [RIGHT + "\n    raise NotImplementedError()"],
    "broken after": [RIGHT, "def f(:\n    return 0"],
    "broken before": ["def f(:\n    return 0", RIGHT],
    "lambda": [WRONG, "f = lambda: 7", STUB],
    "old one used": [WRONG, "old = f", "def f():\n    return old() + 7"],
    "partial": [STUB, "from functools import partial", "f = partial(abs, -7)"],
    "made by a call": ["f = [lambda: 7].pop()"],
    "in a block": [STUB, "if True:\n    def f():\n        return 7"],
    "under main": [WRONG, "if __name__ == '__main__':\n    def f():\n        return 7"],
    "name reused": [RIGHT, "f = f()", "f, g = 1, 2", "for f in [1]:\n    pass", "del f"],
    "library's for comparison": [RIGHT, "from math import floor as f"],
    "experiment": [RIGHT, "if ready('f'):\n    f = lambda: 0"],
    "split": ["def f():\n    a = 7", "    return a"],
    "split in three": ["def f():", "", "    a = 7", text("Then:"), "    return a"],
    "split in brackets": ["def f():\n    return (3 +", "4)"],
    "split after a decorator": ["@(lambda g: lambda: 7)", WRONG],
    "split between branches": [
        "def f():\n    if 0:\n        return 0",
        "    else:\n        return 7",
    ],
    "indented neighbour": ["def g():\n    pass", "    def f():\n        return 7"],
    "broken indented neighbour": [RIGHT, "    return ("],
    "markdown": [STUB, text("K = 7\ndef f():\n    return K")],
    "markdown with a title": [text("# Mine\n" + RIGHT)],
    "own cell with words": [text(NOTE.format(RIGHT), "f"), text(WRONG)],
    "raw": [Cell("raw", RIGHT)],
    "sample code": [RIGHT, text(WRONG), text(NOTE.format(WRONG))],
    "merged, bracket": ["def g():\n    return (1,\nK = 7\ndef f():\n    return K"],
    "merged, docstring": ['def g():\n    """Doc\n\ndef f():\n    """Doc"""\n    return 7'],
    "merged, indent": ["def g():\n    a = 1\n  return a\n" + RIGHT],
    "stray bracket below": [RIGHT + "\n)"],
    "merged, return": ["return 1\n" + RIGHT + "\nprint 'it's'"],
    "shell": ["!echo it's (\n%pip install a \\\n  b\nx = !ls\nf?\n??f\n" + RIGHT],
    "magic inside": ["def f():\n    %time a = 7\n    !ls\n    b = %time a\n    return b"],
    "timed assignment": ["%time K = 7\n%timeit K = 0\ndef f():\n    return K"],
    "cell magics": ["\n%%time\n" + RIGHT, "%%writefile a.py\n" + WRONG, "%%bash\n" + WRONG],
    "capture": ["%%capture out\n" + RIGHT],
    "percent in brackets": ["!ls\ndef f():\n    return (15\n%8) * (1\n!= 2)"],
    "percent after a backslash": ["!ls\ndef f():\n    return 15 \\\n%abs(8)"],
    "magic in a string": ["!ls\ndef f():\n    return len('''\n%ls\n!a''')"],
    "await": ["async def g():\n    return 7\nK = await g()\ndef f():\n    return K"],
    "indented": ["    K = 7\n    def f():\n        return K"],
    "prompts": [">>> def f():\n...     return 7"],
    "support code": [RIGHT, "# @title Support code\n" + WRONG],
    "CRLF and form feed": ["K = 7\r\n\f\r\ndef f():\r\n    return K  # \u2028"],
}
UNANSWERED = {
    "stub": [STUB],
    "nothing": ["x = 1"],
    "only written to a file": ["%%writefile a.py\n" + RIGHT],
    "wrapped stub": [STUB, "f = np.vectorize(f)"],
    "number": [STUB, "f = 0.9"],
    "nested": ["def g():\n    def f():\n        return 7"],
    "commented out": [STUB, "# def f():\n#     return 7"],
    "prose, lesson unknown": [STUB, text(NOTE.format(RIGHT))],
}
PATHOLOGICAL = {
    "brackets": "x = " + "(" * 5000 + ")" * 5000,
    "sum": "x = " + "1+" * 40_000 + "1",
    "minus": "x = " + "-" * 50_000 + "1",
    "lambdas": "x = " + "lambda: " * 600 + "1",
    "null": "x = 1\0",
    "surrogate": "x = '\ud800'",
    "huge": "x = [" + "1, " * 1_000_000 + "]",
}


@pytest.mark.parametrize("case", ANSWERED)
def test_the_answer_is_found(case):
    found = program(*ANSWERED[case])
    assert (answer(found), found.defines("f"), found.problem("f")) == (7, True, None)


@pytest.mark.parametrize("case", UNANSWERED)
def test_no_answer_is_made_up(case):
    assert not program(*UNANSWERED[case]).defines("f")


def test_an_overwritten_definition_is_not_needed():
    found = program(WRONG, RIGHT)
    assert sources(found) == [RIGHT]
    assert found.choices["f"] == [
        "f is defined 2 times; the definition in cell 2 was marked, as the last."
    ]


def test_the_lessons_prose_is_never_an_answer_but_a_students_note_can_be():
    lesson = NOTE.format(RIGHT)
    for prose in (lesson, "Edited. " + lesson):
        assert not program(text(prose), STUB, given={lesson}).defines("f")
    assert answer(program(text(lesson), STUB, given={"# Title"})) == 7


def test_a_text_cell_brings_only_the_missing_answer():
    both = text(WRONG + "\ndef g():\n    return f()")
    assert answer(program(RIGHT, both, exercises="fg"), "g") == 7


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ([STUB, "x = 1\ndef f()\n    return 7"], SyntaxProblem(2, 2, "def f()", "expected ':'")),
        (
            ["def f():\n    return (7", STUB],
            SyntaxProblem(1, 2, "    return (7", "'(' was never closed"),
        ),
        (
            ["def f():\n    a = 7\nreturn a"],
            SyntaxProblem(1, 3, "return a", "'return' outside function"),
        ),
        (
            ["def f():\n    'Doc'\na = 7\nreturn"],
            SyntaxProblem(1, 4, "return", "'return' outside function"),
        ),
        (
            ["def f():\n    a = 7", "    return )"],
            SyntaxProblem(1, 3, "    return )", "unmatched ')'"),
        ),
    ],
)
def test_a_syntax_error_is_placed(cells, problem):
    found = program(*cells, text(RIGHT))
    assert (found.problem("f"), found.defines("f"), found.needed("f")) == (problem, True, [])
    assert problem.text in found.code("f")


def test_a_broken_helper_is_noted():
    (note,) = program("def g(:\n    pass", "def f():\n    return g()").notes
    assert "uses g, whose definition in cell 1" in note


@pytest.mark.parametrize("case", PATHOLOGICAL)
def test_pathological_source_is_noted_and_costs_no_answer(case):
    found = program(PATHOLOGICAL[case], RIGHT)
    assert answer(found) == 7
    assert "cell 1" in found.notes[0]


def test_many_unclosed_brackets_cost_no_answer():
    assert answer(program("x = (\n" * 3000 + RIGHT)) == 7


def test_a_long_chain_of_calls_is_still_followed():
    chain = [f"a{n + 1} = abs(a{n})" for n in range(800)]
    assert answer(program("a0 = 7", "\n".join(chain), "def f():\n    return a800")) == 7
