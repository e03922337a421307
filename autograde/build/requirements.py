"""The packages that an assignment's notebooks need, read off their code."""

import ast
import sys
from collections.abc import Iterator
from functools import cache

from autograde.build import code
from autograde.build.edition import Edition, Text
from autograde.build.materials import Materials
from autograde.lab.data import PACKAGE_OF

ALWAYS = ("numpy", "matplotlib", "ipywidgets")  # what `lab` itself uses
OURS = ("autograde", "solutions")
RELEASES = {  # by the name that is imported; any other package is taken to be named so
    "ipywidgets": "ipywidgets>=7.7",
    "matplotlib": "matplotlib>=3.8",
    "mnist1d": "mnist1d==0.0.2.post1",  # it makes the signals that decide the capstone's mark
    "numpy": "numpy>=1.26",
    "scipy": "scipy>=1.11",
    "sklearn": "scikit-learn>=1.4",
}
PARTS_OF_MATPLOTLIB = ("cycler", "mpl_toolkits")


def requirements(materials: Materials, editions: list[Edition]) -> list[str]:
    imported = {name for e in editions for source in _code(materials, e) for name in _in(source)}
    others = imported - {*OURS, *PARTS_OF_MATPLOTLIB, *sys.stdlib_module_names}
    return sorted(RELEASES.get(name, name) for name in {*ALWAYS, *others})


def _code(materials: Materials, edition: Edition) -> Iterator[str]:
    yield from (p.source for p in edition.parts if isinstance(p, Text) and p.type == "code")
    yield edition.figures
    for path in materials.public_modules(edition.lesson).values():
        yield path.read_text(encoding="utf-8")
    yield from code.library(materials.functions(edition.lesson).values()).values()


@cache
def _in(source: str) -> frozenset[str]:
    return frozenset(_imports(source))


def _imports(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from (alias.name.partition(".")[0] for alias in names)
            case ast.ImportFrom(str(module), level=0):
                yield module.partition(".")[0]
            case ast.Attribute(ast.Name("data") | ast.Attribute(attr="data"), name):
                yield from [PACKAGE_OF[name]] if name in PACKAGE_OF else []
