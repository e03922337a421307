"""Every figure of a lesson says what it shows. This is read off the code, which is not run."""

import ast
from collections.abc import Iterator
from pathlib import Path

from autograde.build import text
from autograde.build.materials import BuildError, Materials

PYPLOT = "matplotlib.pyplot"
MAKERS = ("figure", "subplots", "subplot_mosaic", "matshow", "Figure")
# Any other function of pyplot draws on the current figure, and makes one if there is none.
HELPERS = ("get_cmap", "colormaps", "colorbar", "setp", "getp", "rc", "rc_context", "close", "show")
EXAMPLE = 'plots.panels(..., alt="What it shows.")'


def require_alts(materials: Materials, lesson: str, own_only: bool = False) -> None:
    """`own_only` leaves out the files that are not the course's own."""
    sources = materials.catalog.sources(lesson)
    folders = {source.path for source in sources if source.is_own or not own_only}
    modules = materials.public_modules(lesson).values()
    files = {path: [ast.parse(path.read_bytes(), path)] for path in modules}
    files[text.path_of(materials, lesson)] = text.given_code(materials, lesson)
    for path in (path for path in files if path.parent in folders):
        for fault in _faults(path, files[path]):
            raise BuildError(fault)


def _faults(path: Path, trees: list[ast.Module]) -> Iterator[str]:
    imported = {name: full for tree in trees for name, full in _imports(tree)}
    for tree in trees:
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        rest = [node for node in tree.body if node not in functions]
        for scope in [*functions, ast.Module(rest, [])]:
            calls = [node for node in ast.walk(scope) if isinstance(node, ast.Call)]
            names = [_full_name(call, imported) for call in calls]
            has_panels = any(name.endswith("plots.panels") for name in names)
            for call, name in zip(calls, names, strict=True):
                at = f"{path}, line {call.lineno}: this figure has no text alternative."
                if name.endswith("plots.panels") and not _has_alt(call):
                    yield f"{at} Give it one: {EXAMPLE}"
                elif _makes_a_figure(name, has_panels):
                    yield f"{at} Draw on the axes that {EXAMPLE} returns."


def _imports(tree: ast.Module) -> Iterator[tuple[str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((each.asname, each.name) for each in node.names if each.asname)
        elif isinstance(node, ast.ImportFrom):
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)


def _full_name(call: ast.Call, imported: dict[str, str]) -> str:
    first, dot, rest = ast.unparse(call.func).partition(".")
    return imported.get(first, first) + dot + rest


def _has_alt(call: ast.Call) -> bool:
    given = [*call.args[4:], *(each.value for each in call.keywords if each.arg == "alt")]
    return any(not isinstance(v, ast.Constant) or str(v.value or "").strip() for v in given)


def _makes_a_figure(name: str, has_panels: bool) -> bool:
    module, _, function = name.rpartition(".")
    if module in (PYPLOT, "matplotlib.figure") and function in MAKERS:
        return True
    return module == PYPLOT and function.islower() and function not in HELPERS and not has_panels
