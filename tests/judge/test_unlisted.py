"""Mistakes that are in no catalogue, reasoned out from the evidence."""

import pytest

from autograde.build import code
from autograde.build.materials import OURS
from autograde.judge import card
from tests.student import verdict

LINEAR = "def linear(x, W, b):\n    "
BACKWARD = (
    "def linear_backward(grad, x, W):\n    dx, dW, db = grad @ W, grad.T @ x, grad.sum(0)\n    "
)
RELU = "def relu(x):\n    "
EVAL = "def batch_norm_eval(x, gamma, beta, mean, var, eps):\n    y = gamma * (x - mean) / (var + eps) ** 0.5 + beta\n    "  # noqa: E501

CASES = [
    (LINEAR + "return (x @ W.T + b) * len(x)", "constant-factor", "times B."),
    (LINEAR + "return (x @ W.T + b) / len(W)", "constant-factor", "times 1/M."),
    (LINEAR + "return 2 * (x @ W.T + b)", "constant-factor", "times 2."),
    (LINEAR + "return -(x @ W.T + b)", "constant-factor", "wrong sign"),
    (EVAL + "return y * len(x) / max(1, len(x) - 1)", "constant-factor", "times B/(B − 1)."),
    (
        "def softmax(z):\n    e = np.exp(z - z.max(1)[:, None])\n    return e / e.mean(1)[:, None]",
        "constant-factor",
        "times K.",
    ),
    (LINEAR + "return x @ W.T + b + 1", "constant-offset", "plus 1,"),
    (LINEAR + "return (x @ W.T + b).T", "transposed", "transpose"),
    (BACKWARD + "return dW, dx, db", "wrong-order", "`(dW, dx, db)`"),
    (BACKWARD + "return dx, dW", "wrong-number-of-outputs", "tuple of length 2"),
    (LINEAR + "return (x @ W.T + b).ravel()", "lost-axis", "The values are right."),
    (BACKWARD + "return dx, dW, db[None]", "extra-axis", "`db`"),
    (RELU + "return np.where(x < 0, np.sin(x), x)", "only-for-negative", "`x` is negative"),
    (RELU + "return np.clip(x, 0, 30)", "only-for-large", "`x` is large"),
    (RELU + "return np.where(x == 0, 0.5, x.clip(0))", "only-for-zero", "`x` is zero"),
    (LINEAR + "return x[::-1] @ W.T + b", "only-for-several-rows", "right for one row"),
    (EVAL + "return y - beta", "argument-ignored", "`beta`"),
    (LINEAR + "y = x @ W.T + b\n    b += 1\n    return y", "changed-argument", "`b`"),
    (LINEAR + "return np.log(x @ W.T + b)", "not-finite", "NaN (input: 4 samples"),
    (LINEAR + "y = x @ W.T + b", "missing-return", "`return`"),
    ("bias = 0.5\n" + LINEAR + "return np.sin(x @ W.T) + bias", "notebook-global", "`bias`"),
    (
        "def he_init(n_in, n_out, rng):\n"
        "    return np.random.RandomState(3).randn(n_out, n_in) * (2 / n_in) ** 0.5",
        "same-every-call",
        "Two calls in a row",
    ),
    (
        "def dropout_eval(x, p):\n    return x * (np.random.rand(*x.shape) > p) * 1.5",
        "differs-every-call",
        "different results",
    ),
    (LINEAR + "raise NotImplementedError()\n    return x @ W.T + b", "stub-line-left-in", "raise"),
]


def name_in(source):
    return source.rpartition("def ")[2].partition("(")[0]


@pytest.mark.parametrize(("source", "mistake", "words"), CASES, ids=[case[1] for case in CASES])
def test_it_is_named_from_the_evidence(source, mistake, words):
    found = verdict(name_in(source), source)
    assert found.score < found.max_score
    assert found.mistakes == [mistake], found.message
    assert words in found.message


@pytest.mark.parametrize(
    "source",
    [
        "def batch_norm(x, gamma, beta, eps):\n"
        "    mean, var = x.mean(0), x.var(0)\n"
        "    return gamma * (mean - x) / (var + eps) ** 0.5 + beta, mean, var",
        "def leaky_relu_backward(grad, x, alpha):\n    return grad * np.where(x < 1, alpha, 1)",
        "def inverted_dropout(x, mask, p):\n    return x * mask / (1 + p)",
    ],
)
def test_no_cause_is_read_into_a_probe_that_merely_hides_the_fault(source):
    found = verdict(name_in(source), source)
    assert found.credit < 1 and found.mistakes == []


def test_two_mistakes_in_one_function_are_both_found_and_the_right_output_counts():
    found = verdict("linear_backward", BACKWARD + "return 3 * dx, dW, db / len(x)")
    assert found.mistakes == ["bias-gradient-averaged", "constant-factor"]
    assert found.score == found.max_score / 3


def test_an_unknown_cause_is_admitted_and_the_differing_entries_are_marked():
    found = verdict("linear", LINEAR + "y = x @ W.T + b\n    y[0, 0] **= 3\n    return y")
    assert found.mistake is None and "not known" in found.message
    ((expected, actual),) = found.evidence.pairs
    assert actual.marked == [[0, 0]]
    assert expected.rows[0][0] != actual.rows[0][0] and expected.rows[1:] == actual.rows[1:]
    assert f"{actual.rows[0][0]}*" in card.text(found)


def test_an_exception_shows_the_students_line_and_none_of_ours():
    found = verdict("linear", "def helper(b):\n    return b.size()\n" + LINEAR + "return helper(b)")
    assert found.status == "error"
    assert "TypeError" in found.message and "return b.size()" in found.message
    assert "autograde" not in found.message and "Traceback" not in found.message


def test_what_a_student_prints_or_raises_stays_text_on_the_card():
    source = LINEAR + "print('<script>1</script>')\n    raise ValueError('<img src=x>')"
    html = card.html(verdict("linear", source))
    assert "<script" not in html and "<img" not in html
    assert "&lt;script&gt;1" in html and "&lt;img src=x&gt;" in html


def test_outputs_in_the_wrong_order_are_not_also_taken_for_a_mistake_in_one():
    right = code.solved(OURS.references("07_batch_norm")["batch_norm_backward"])
    swapped = right.replace("return dx, dgamma, dbeta", "return dx, dbeta, dgamma")
    assert verdict("batch_norm_backward", swapped).mistakes == ["wrong-order"]


def test_a_result_that_repeats_because_it_is_wrong_is_not_blamed_on_a_seed():
    found = verdict("he_init", "def he_init(n_in, n_out, rng):\n    return np.ones((n_out, n_in))")
    assert found.mistake is None and "are the same: yes where no is expected" in found.message
