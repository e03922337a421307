"""Honest ways in which students write an answer, for making up notebooks.

A style is text with `$name`, `$args` and `$body`. Its parts are divided by `--- where`: `top` and
`end` are cells at either end of the notebook, `before` and `after` lie round the answer and its
check, and any other place is a file beside the notebook. `$body` is indented to fit.
"""

import copy
import re
import textwrap
from string import Template

from autograde.build import code
from autograde.build.materials import OURS

PLAIN = "def $name($args):\n    $body"
INNER = "def _$name($args):\n    $body\n"
STYLES = {
    "plain": PLAIN,
    "helper changed later": f"""{INNER}
def pick(f): return f
def $name($args): return pick(_$name)($args)
--- after
def pick(f): return lambda *args: 0""",
    "constant changed later": f"""{INNER}
WHICH = 0
def $name($args): return [_$name, print][WHICH]($args)
--- end
WHICH += 1""",
    "instance": f"""{INNER}
class Layer:
    def __call__(self, $args): return _$name($args)
$name = Layer()""",
    "instance below the stub": f"""def $name($args):
    raise NotImplementedError()
--- end
{INNER}
class Base:
    def __call__(self, *args): return self.forward(*args)
class Layer(Base):
    forward = staticmethod(_$name)
$name = Layer()
--- end
check("$name")""",
    "table below a first try": f"""def $name($args): return 0
--- end
{INNER}
table = dict($name=_$name)
$name = table["$name"]
--- end
check("$name")""",
    "unpacked": f"def $name($args): pass\n{INNER}$name, other = _$name, print",
    "another course's later": f"{PLAIN}\n--- end\ndef $name(dZ, cache):\n    return cache[0] @ dZ",
    "name reused later": f"{PLAIN}\n--- after\n$name = 0.5",
    "progress bar": f"""{INNER}
def $name($args):
    for _ in tqdm(range(1), desc="work"):
        result = _$name($args)
    return result
--- top
from tqdm.auto import tqdm""",
    "compiled": f"""from numba import njit
@njit(cache=False)
def first(n): return n - 1
{INNER}
def $name($args): return [_$name][first(1)]($args)""",
    "unused import inside": "def $name($args):\n    import pandas as pd\n    $body",
    "imports that share a try": f"""try:
    import seaborn
    import math as maths
except ImportError:
    pass
{INNER}
def $name($args): return [_$name][maths.floor(0.5)]($args)""",
    "fallback import": f"""try:
    import no_computer_has_this as xp
except ImportError:
    import numpy as xp
{INNER}
def $name($args): return [_$name][int(xp.zeros(1)[0])]($args)
--- after
xp = None""",
    "threads": f"""from multiprocessing.pool import ThreadPool
{INNER}
def $name($args):
    with ThreadPool(16) as pool:
        return pool.apply(_$name, [$args])""",
    "module": f"from my_$name import $name\n--- my_$name.py\nimport numpy as np\n{PLAIN}",
    "package": f"""def $name($args):
    import my.utils_$name
    return my.utils_$name._$name($args)
--- my/utils_$name.py
from also_$name import _$name
--- also_$name.py
import numpy as np
{INNER}""",
    "run": f"%run script_$name.py\n--- script_$name.py\nimport numpy as np\n{PLAIN}",
    "written out": f"""import written_$name
def $name($args): return written_$name._$name($args)
--- before
%%writefile written_$name.py
import numpy as np
{INNER}""",
    "exec": f"def $name($args): pass\nexec('''\n{PLAIN}\n''')",
    "looked up": f"{INNER}def $name($args): return globals()['_$name']($args)",
    "set by a helper": f"""{INNER}
def install(f):
    global $name
    $name = f
install(_$name)""",
    "registry": f"""REGISTRY = {{}}
def register(f, table=REGISTRY): table[f.__name__] = f
@register
{INNER}
def $name($args): return REGISTRY['_$name']($args)""",
    "pylab": f"{INNER}def $name($args): return [_$name][argmax([1, 0])]($args)\n"
    "--- top\n%pylab inline",
    "tensor in an annotation": f"""{INNER}
def $name(*args: np.ndarray | torch.Tensor) -> torch.Tensor | None:
    return None if isinstance(args[0], torch.Tensor) else _$name(*args)
--- top
import torch""",
    "try with a failing test": """try:
    def $name($args):
        $body
    assert $name.__name__ == ""
finally:
    pass""",
    "with and a failing test": """with np.errstate(all="ignore"):
    def $name($args):
        $body
    $name()""",
    "scratch that stops": f"{PLAIN}\n--- before\nraise SystemExit\n--- after\nopen('no such file')",
}

# Made-up packages that the student's computer has and the grader's need not.
PACKAGES = {
    "tqdm/__init__.py": "",
    "tqdm/auto.py": "def tqdm(items, desc): yield from items",
    "numba.py": "def njit(cache): return lambda f: f",
    "pandas.py": "",
    "seaborn.py": "",
    "torch.py": "class Tensor: pass",
}


def write(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def right_body(lesson, name):
    return textwrap.dedent(code.head_and_body(OURS.references(lesson)[name])[1])


def styled(book, answers):
    """A notebook and its other files. `answers` has a style and a body for each exercise."""
    book, files = copy.deepcopy(book), {}
    cells, lesson = book["cells"], book["metadata"]["autograde"]["lesson"]

    def place(id):
        return next(n for n, cell in enumerate(cells) if cell["id"] == id)

    for name, (style, body) in answers.items():
        args = ", ".join(code.parameters(OURS.references(lesson)[name]))
        text = re.sub(r"(?m)^( *)\$body", lambda m, b=body: textwrap.indent(b, m[1]), style)
        answer, *parts = re.split(r"\n--- (.*)\n", Template(text).substitute(name=name, args=args))
        cells[place(name)]["source"] = answer
        for where, source in zip(parts[::2], parts[1::2], strict=True):
            places = {"top": place("setup") + 1, "before": place(name), "end": len(cells)}
            places["after"] = place(f"check-{name}") + 1
            if where not in places:
                files[where] = source
                continue
            own = {"cell_type": "code", "id": f"own-{len(cells)}", "metadata": {}, "outputs": []}
            cells.insert(places[where], own | {"source": source, "execution_count": None})
    return book, files
