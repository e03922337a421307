"""Small notebooks of the course's shape, made from `solutions`, for tests of reading."""

import ast
import functools
import importlib
import inspect

from autograde.submission.handed_out import Master
from tests.submission.damage import code, markdown

LESSONS = ["01_perceptron", "02_linear_layer", "03_activations", "05_softmax_cross_entropy"]
LESSONS += ["07_batch_norm"]
WRITTEN = {"why": "Because the rows are samples.\n\nSo $B$ comes first.", "when": "At test time."}
PROMPTS = {"why": "Why is it so?\n\nGive the reason in two sentences.", "when": "When is it used?"}


def labelled(cell, label, **flags):
    return cell | {"id": label, "metadata": {"nbgrader": {"grade_id": label, **flags}}}


@functools.cache
def functions(lesson):
    """Each exercise's solved source and its stub."""
    found = {}
    for node in ast.parse(
        inspect.getsource(importlib.import_module(f"solutions.{lesson[3:]}"))
    ).body:
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            for parameter in node.args.args:
                parameter.annotation = None
            solved = ast.unparse(node)
            node.body[1:] = ast.parse("raise NotImplementedError()").body
            found[node.name] = solved, ast.unparse(node)
    return found


def notebook(lesson, solved=True):
    setup = (
        "import numpy as np\n\nfrom autograde import lab\n"
        "from autograde.lab import check, hint, ready, solution\n"
        f'from autograde.lessons.{lesson[3:]} import figures\n\nlab.begin("{lesson}", globals())'
    )
    cells = [markdown(f"# {lesson[:2]} · {lesson[3:]}\n\nWhat is {lesson} about?"), code(setup)]
    for name, (answer, stub) in functions(lesson).items():
        cells += [
            markdown(f"## Exercise: {name}\n\nThis is how {name} is derived."),
            labelled(code(answer if solved else stub), name, solution=True, grade=False),
            labelled(code(f'check("{name}")'), f"check-{name}", grade=True),
            code(f'if ready("{name}"):\n    x = np.ones((2, 3))\n    figures.show({name}, x)'),
        ]
    for number, (name, text) in enumerate(WRITTEN.items(), 1):
        answer = markdown(text if solved else "YOUR ANSWER HERE")
        cells += [
            labelled(
                markdown(f"**Question {number} (2 points).** {PROMPTS[name]}"), f"prompt-{name}"
            ),
            labelled(answer, f"question-{name}", solution=True, grade=True),
        ]
    cells.append(markdown(f"## What you found\n\nThat was all of {lesson}."))
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")
    metadata = {"autograde": {"lesson": lesson}}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


QUESTIONS = {f"question-{name}": name for name in WRITTEN}
MASTERS = [Master.of(lesson, notebook(lesson, solved=False), QUESTIONS) for lesson in LESSONS]
