"""Which package may import which, and what the project says that it needs."""

import ast
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograde.build.rebuild import CHECKOUT
from tests.environments import PROJECT

MAY_IMPORT = {
    "judge": "",
    "lab": "judge",
    "lms": "judge",
    "report": "judge",
    "runner": "judge lab",
    "lessons": "judge lab",
    "build": "judge lab lessons",
    "course": "judge lab build lms report runner",
    "hosted": "judge build course lms runner",
}


def imports(folder):
    found = set()
    for path in (CHECKOUT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found |= {tuple(f"{start}{alias.name}".split(".")) for alias in node.names}
    return found


def outside(folder):
    return {name[0] for name in imports(folder)} - {"autograde", *sys.stdlib_module_names}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    used = {name[1] for name in imports(f"autograde/{package}") if name[0] == "autograde"}
    assert used - {package, "atomic"} <= {*MAY_IMPORT[package].split()}


def test_the_references_and_the_judge_need_only_numpy():
    assert {name[0] for name in imports("solutions")} - sys.stdlib_module_names == {
        "numpy",
        "solutions",
    }
    assert outside("autograde/judge") == {"numpy"}


@pytest.mark.skipif(sys.platform != "linux", reason="some packages are for Linux alone")
def test_all_that_is_imported_is_declared():
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}
    providers = packages_distributions()
    undeclared = {
        name
        for name in outside("autograde") - {"solutions"}
        if not declared & {*map(canonicalize_name, providers[name])}
    }
    # These come with ipywidgets, matplotlib and Jinja2.
    assert undeclared == {"IPython", "cycler", "markupsafe"}


def test_requirements_txt_agrees_with_pyproject():
    lines = (CHECKOUT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line[0] != "#"] == [*PROJECT["dependencies"], "-e ."]
