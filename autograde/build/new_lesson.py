"""`autograde new`: the first files of a course's own lesson, or of its changes to one of ours."""

import re
from pathlib import Path

from autograde import atomic
from autograde.build.materials import BuildError
from autograde.build.self_check import LESSON_NAME
from autograde.judge.authoring.exercise import module_of
from autograde.judge.catalog import INSTALLED, Catalog

TEXT = """# {title}

What question does this lesson answer, and what will the reader be able to do?

## A first exercise

Subtract from each column of $X$ its mean, so that every feature is centred on 0.

<!-- #region exercise="{exercise}" -->
1. Rows are samples. Along which axis does a feature run?
2. `x.mean(axis=0)` has one entry for each feature.
<!-- #endregion -->

```python
if ready("{exercise}"):
    print({exercise}(np.array([[1.0, 10.0], [3.0, 30.0]])))
```

<!-- #region question="why-centre" points=2 -->
What is the mean of each column afterwards, and why?

**Answer.** It is 0, because subtracting a constant from every entry subtracts it from their mean.

**Rubric.** 1 point for 0, and 1 point for the reason.
<!-- #endregion -->
"""
# For each file: what it always holds, and then an example.
FILES = {
    "solutions.py": (
        '"""The references. Students never get this file."""\n\nimport numpy as np\n',
        '''

def {exercise}(x):
    """Subtract each column's mean.

    Shapes: x (B, N) -> (B, N)
    """
    return x - np.mean(x, axis=0)
''',
    ),
    "checks.py": (
        '"""The exercises and their probes. Students get this file."""\n\n'
        'from autograde.judge import Lesson, edge, probe\n\nlesson = Lesson("{name}")\n',
        """

@lesson.exercise(points=2)
def {exercise}(draw):
    for B, N in [(4, 3), (5, 5)]:
        yield probe(f"{{B}} samples of {{N}} features", draw.values(B, N))
    yield edge("a single sample", draw.values(1, 3))
""",
    ),
    "mistakes.py": (
        '"""Wrong answers. Each docstring is what the student is told."""\n\n'
        "import numpy as np\n\nfrom autograde.judge import mistake\n",
        '''
from .solutions import {exercise}


@mistake(of={exercise})
def one_mean_for_all(x):
    """You subtract one mean from everything. How many means should there be?"""
    return x - np.mean(x)
''',
    ),
}


def start(name: str, own: Path) -> list[Path]:
    """Gives the files that it wrote."""
    name = name.strip().lower().replace("-", "_").removesuffix(".ipynb")
    known = Catalog(own).lesson_names()
    name = next((n for n in known if name in (module_of(n), n.partition("_")[0])), name)
    if not name[:1].isdigit():
        name = f"{int(known[-1][:2]) + 1:02}_{name}"
    if not re.fullmatch(LESSON_NAME, name):
        raise BuildError(f"{name!r} is no name for a lesson. Write one like 11_attention.")
    folder, is_ours = own / module_of(name), name in INSTALLED.lesson_names()
    if folder.exists() or (not is_ours and module_of(name) in map(module_of, known)):
        raise BuildError(f"There is a lesson named {module_of(name)} already.")
    fields = {"name": name, "exercise": f"centre_for_{folder.name}"}
    fields["title"] = folder.name.replace("_", " ").capitalize()
    texts = {
        file: (head if is_ours else head + example).format(**fields)
        for file, (head, example) in FILES.items()
    }
    ours = INSTALLED.folder(name) / "lesson.md" if is_ours else None
    texts["lesson.md"] = ours.read_text(encoding="utf-8") if ours else TEXT.format(**fields)
    for file, content in texts.items():
        atomic.write(folder / file, content)
    return [folder / file for file in texts]
