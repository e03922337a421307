"""What the project says that it needs. Which package may import which is in pyproject.toml."""

import ast
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograde.build import notebook
from autograde.build.materials import OURS
from autograde.build.rebuild import CHECKOUT
from autograde.build.requirements import requirements
from autograde.gradescope import packing
from tests.environments import PROJECT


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
    assert undeclared == set()


def test_requirements_txt_agrees_with_pyproject():
    lines = (CHECKOUT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line[0] != "#"] == [*PROJECT["dependencies"], "-e ."]


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("darwin", "arm64", "3.12", True),
        ("linux", "x86_64", "3.15", False),
        ("linux", "ppc64le", "3.12", False),
        ("linux", "armv7l", "3.12", False),
        ("win32", "AMD64", "3.12", False),
    ],
)
def test_nono_is_asked_for_only_where_it_has_a_wheel(system, machine, python, has_wheel):
    (nono,) = [Requirement(line) for line in PROJECT["dependencies"] if line.startswith("nono")]
    there = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    assert nono.marker.evaluate(there) == has_wheel


def test_everyone_makes_the_capstones_data_with_one_release_of_mnist1d():
    (pin,) = [line for line in PROJECT["dependencies"] if line.startswith("mnist1d==")]
    assert pin in requirements(OURS, [notebook.edition(OURS, "09_deep_mlp")])
    assert pin in packing.REQUIREMENTS.split()
