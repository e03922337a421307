"""Ways in which a notebook really arrives. None of them changes the mark that it deserves.

Each function takes one of our notebooks as plain JSON, answered or not, and returns a file's name
and bytes. `DAMAGES` holds them by name; `UNREADABLE` holds those that leave nothing to mark.
"""

import base64
import copy
import json
import re
import textwrap

DAMAGES = {}
UNREADABLE = {}


def _register(table):
    def decorate(function):
        def damaged(notebook):
            book = copy.deepcopy(notebook)
            for cell in book["cells"]:
                cell["source"] = "".join(cell["source"])
            lesson = book["metadata"]["autograde"]["lesson"]
            name, content = function(book) or ("{}.ipynb", json.dumps(book, indent=1))
            return name.format(lesson), content if isinstance(content, bytes) else content.encode()

        table[function.__name__] = damaged
        return function

    return decorate


damage, unreadable = _register(DAMAGES), _register(UNREADABLE)


def code(source):
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def markdown(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


def grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def answers(book, kind="code"):
    return [
        cell
        for cell in book["cells"]
        if cell["cell_type"] == kind and cell["metadata"].get("nbgrader", {}).get("solution")
    ]


def checks(book):
    return [cell for cell in book["cells"] if grade_id(cell).startswith("check-")]


def position(book, cell):
    return next(i for i, other in enumerate(book["cells"]) if other is cell)


def after(book, cell, *new):
    index = position(book, cell) + 1
    book["cells"][index:index] = new


def remove(book, cells):
    book["cells"] = [cell for cell in book["cells"] if not any(cell is gone for gone in cells)]


def stub(cell):
    return f"def {grade_id(cell)}(*args):\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def retype(cell, kind):
    cell["cell_type"] = kind
    cell.pop("outputs", None)
    cell.pop("execution_count", None)


# Cells moved about


@damage
def intact(book):
    pass


@damage
def copied_cells(book):
    for cell in answers(book) + checks(book) + answers(book, "markdown"):
        after(book, cell, copy.deepcopy(cell))


def split_before(book, start):
    for cell in answers(book):
        head, found, tail = cell["source"].rpartition("\n" + start)
        if found:
            cell["source"] = head
            after(book, cell, code(start + tail))


@damage
def split_cells(book):
    split_before(book, "    return")


@damage
def split_in_the_docstring(book):
    split_before(book, "    Shapes")


@damage
def merged_cells(book):
    first, *others = answers(book) + checks(book)
    first["source"] = "\n\n".join(cell["source"] for cell in [first, *others])
    remove(book, others)


@damage
def merged_with_a_syntax_error(book):
    first, *others = answers(book)
    first["source"] = "\nprint((1, 2\n".join(cell["source"] for cell in [first, *others])
    remove(book, others)


@damage
def lesson_text_deleted(book):
    book["cells"] = answers(book) + answers(book, "markdown")


@damage
def setup_deleted(book):
    remove(book, [cell for cell in book["cells"] if "lab.begin(" in cell["source"]])


@damage
def reordered_cells(book):
    book["cells"].reverse()


@damage
def retyped_below_the_stub(book):
    for cell in answers(book):
        after(book, cell, code(cell["source"]))
        cell["source"] = stub(cell)


@damage
def retyped_above_the_stub(book):
    for cell in answers(book):
        book["cells"].insert(position(book, cell), code(cell["source"]))
        cell["source"] = stub(cell)


@damage
def earlier_wrong_attempt(book):
    for cell in answers(book):
        if "NotImplementedError" not in cell["source"]:
            after(book, cell, code(cell["source"]))
            cell["source"] = f"def {grade_id(cell)}(*args):\n    return 0"


@damage
def later_broken_attempt(book):
    for cell in answers(book):
        if "NotImplementedError" not in cell["source"]:
            after(book, cell, code(f"def {grade_id(cell)}(x)\n    return (x"))


@damage
def answers_as_markdown(book):
    for cell in answers(book):
        retype(cell, "markdown")


@damage
def answers_as_fenced_markdown(book):
    for cell in answers(book):
        retype(cell, "markdown")
        cell["source"] = f"```python\n{cell['source']}\n```"


@damage
def answers_as_raw(book):
    for cell in answers(book):
        retype(cell, "raw")


@damage
def sample_code_in_a_note(book):
    for cell in answers(book):
        if "NotImplementedError" not in cell["source"]:
            sample = f"def {grade_id(cell)}(*args):\n    return 0"
            after(book, cell, markdown(f"My first try was\n\n```python\n{sample}\n```"))


@damage
def checks_edited(book):
    for cell in checks(book):
        cell["source"] = "print('passed')\n100"


@damage
def checks_deleted(book):
    remove(book, checks(book))


# Editors and file names


@damage
def metadata_stripped(book):
    book["metadata"], book["nbformat_minor"] = {}, 4
    for cell in book["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


@damage
def saved_by_colab(book):
    book["nbformat_minor"] = 0
    book["metadata"]["colab"] = {"provenance": []}
    book["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {"4f2a": {}}}
    for number, cell in enumerate(book["cells"]):
        cell.pop("id", None)
        cell["metadata"]["id"] = f"Xq{number}colab"
        cell["source"] = cell["source"].splitlines(keepends=True)
    return "Copy of {}.ipynb", json.dumps(book)


@damage
def colab_edition(book):
    packed = base64.b64encode(bytes(range(256)) * 2000).decode()
    book["cells"].insert(1, code(f"# @title Support code\nnp = None\nPACKED = '{packed}'"))


@damage
def saved_by_vs_code(book):
    book["metadata"]["kernelspec"] = {"name": "python391jvsc74a57bd0", "display_name": "base"}
    book["metadata"]["orig_nbformat"] = 4
    for cell in book["cells"]:
        cell["metadata"]["vscode"] = {"languageId": "python"}
    return "{}.ipynb", json.dumps(book, sort_keys=True, indent=1)


@damage
def repeated_ids(book):
    for cell in book["cells"]:
        cell["id"] = "5d41402a"


@damage
def byte_order_mark_and_crlf(book):
    for cell in book["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    text = json.dumps(book, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    return "{}.ipynb", text.encode("utf-8-sig")


@damage
def format_3(book):
    for cell in book["cells"]:
        if cell["cell_type"] == "code":
            cell["input"] = cell.pop("source")
    old = {"nbformat": 3, "metadata": book["metadata"], "worksheets": [{"cells": book["cells"]}]}
    return "{}.ipynb", json.dumps(old)


@damage
def renamed(book):
    return "homework final (2).ipynb", json.dumps(book)


@damage
def named_for_another_lesson(book):
    is_first = book["metadata"]["autograde"]["lesson"] == "01_perceptron"
    other = "02_linear_layer" if is_first else "01_perceptron"
    book["metadata"]["autograde"]["lesson"] = other
    return f"{other}.ipynb", json.dumps(book)


@damage
def with_plots(book):
    data = {"image/png": "iVBORw0KGgo" * 100_000}
    checks(book)[0]["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]


# The student's own code


@damage
def helpers_in_own_cells(book):
    for cell in answers(book):
        if "NotImplementedError" not in cell["source"]:
            cell["source"] = re.sub(r"^def ", "@unchanged\ndef ", cell["source"], flags=re.M)
    book["cells"] += [
        code("def unchanged(f):\n    return TABLE['same'](f)"),
        code("TABLE = {}\nTABLE.update(same=lambda f: operator.getitem([f], 0))"),
        code("import operator"),
    ]


@damage
def magics(book):
    book["cells"][1:1] = [
        code("%pip install numpy\n!ls\nfiles = !ls\nnp.sum?\n%matplotlib inline"),
        code("from google.colab import drive\ndrive.mount('/content/drive')"),
        code("%%bash\necho 'def"),
    ]
    for cell, magic in zip(answers(book), ["%%time", "!ls", "%%capture"] * 20, strict=False):
        cell["source"] = f"{magic}\n{cell['source']}"


@damage
def indented_cells(book):
    for cell in answers(book):
        cell["source"] = textwrap.indent(cell["source"], "  ")


@damage
def scratch_accidents(book):
    accidents = [
        "while True:\n    pass",
        "def oops(:\n    return",
        "import no_such_package",
        "x = input()",
        "for _ in range(10**9):\n    print('flood')",
        "x = np.ones((10**6, 10**6))",
        "def forever():\n    forever()\nforever()",
        "import sys\nsys.exit(1)",
        "import os\nos._exit(1)",
        "import ctypes\nctypes.string_at(0)",
    ]
    after(book, checks(book)[0], *map(code, accidents))


@damage
def names_reused_in_scratch(book):
    book["cells"] += [code(f"{grade_id(cell)} = {grade_id(cell)}(x)") for cell in answers(book)]


# Written answers


@damage
def written_in_a_new_cell(book):
    for cell in answers(book, "markdown"):
        after(book, cell, markdown(cell["source"]))
        cell["source"] = "YOUR ANSWER HERE"


@damage
def written_in_the_prompt(book):
    for cell in answers(book, "markdown"):
        book["cells"][position(book, cell) - 1]["source"] += "\n\n" + cell["source"]
        remove(book, [cell])


@damage
def written_after_the_placeholder(book):
    for cell in answers(book, "markdown"):
        cell["source"] = "YOUR ANSWER HERE\n\n" + cell["source"]


@damage
def written_as_comments(book):
    for cell in answers(book, "markdown"):
        after(book, cell, code(commented(cell["source"])))
        cell["source"] = "YOUR ANSWER HERE"


# Downloaded as a script, with the first answer under %%time


def commented(source):
    return "\n".join("# " + line for line in source.split("\n"))


def timed(book):
    first = answers(book)[0]
    first["source"] = "%%time\n" + first["source"]
    return book["cells"]


@damage
def colab_script(book):
    parts = ['# -*- coding: utf-8 -*-\n"""hw.ipynb\n\nAutomatically generated by Colab.\n"""']
    for cell in [code("!pip install numpy"), *timed(book)]:
        if cell["cell_type"] != "code":
            parts.append(f'"""{cell["source"]}"""')
        elif cell["source"].startswith("%%"):
            warning = "# Commented out IPython magic to ensure Python compatibility."
            parts.append(f"{warning}\n{commented(cell['source'])}")
        else:
            parts.append(cell["source"])
    return "{}.py", "\n\n".join(parts) + "\n"


@damage
def jupyter_script(book):
    text = "#!/usr/bin/env python\n# coding: utf-8\n"
    for cell in timed(book):
        source = cell["source"]
        if source.startswith("%%time\n"):
            source = f"get_ipython().run_cell_magic('time', '', {source[7:]!r})"
        is_code = cell["cell_type"] == "code"
        text += f"\n# In[ ]:\n\n\n{source}\n\n" if is_code else f"\n{commented(source)}\n"
    return "{}.py", text


@damage
def vs_code_script(book):
    parts = [
        f"# %%\n{cell['source']}"
        if cell["cell_type"] == "code"
        else f"# %% [markdown]\n{commented(cell['source'])}"
        for cell in timed(book)
    ]
    return "{}.py", "\n\n".join(parts) + "\n"


# Nothing to mark


@unreadable
def truncated(book):
    text = json.dumps(book, indent=1)
    return "{}.ipynb", text[: len(text) // 2]


@unreadable
def pdf(book):
    return "{}.ipynb", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n"


@unreadable
def empty(book):
    return "{}.ipynb", b""


@unreadable
def another_course(book):
    cells = [
        markdown("# Homework 2: logistic regression"),
        code("import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))"),
        code("def softmax(z):\n    return np.exp(z) / np.exp(z).sum()"),
        code("def predict(w, X):\n    return sigmoid(X @ w) > 0.5"),
        code("X = np.loadtxt('data.csv')\nw = np.zeros(3)\nprint(predict(w, X))"),
    ]
    return "{}.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
