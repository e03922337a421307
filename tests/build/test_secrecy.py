"""What a student can find in all that they are handed."""

import ast
import base64
import io
import json
import re
import zipfile
from functools import cache

import pytest

from autograde.build import code, materials, text
from autograde.course.assignments import assignments
from autograde.course.settings import read_settings
from autograde.judge import catalog, key

pytestmark = pytest.mark.xdist_group("handouts")

SHORTEST = 12  # nodes. `x * mask` and the like turn up in any code, and give nothing away.


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def single_file(path):
    content = path.read_text(encoding="utf-8")
    (packed,) = re.findall(r'b64decode\(\\"([^\\]+)', content)
    return {path.name: content.replace(packed, "")} | unpacked(base64.b64decode(packed))


def handouts(course):
    """(the first lesson of its assignment, its files), for each zip and each single file."""
    for name, assignment in assignments(read_settings(course / "course.toml")).items():
        first = assignment.lessons[0]
        yield first, unpacked((course / "handout" / f"{name}.zip").read_bytes())
        for lesson in assignment.lessons:
            yield first, single_file(course / "handout" / "colab" / f"{lesson}.ipynb")


@cache
def forms(source):
    """Its longer expressions and its functions' bodies, whatever the variables are called."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            found.add(_form(ast.Module(node.body[bool(ast.get_docstring(node)) :], [])))
        elif isinstance(node, ast.expr):
            found.add(_form(node))
    return found


def _form(node):
    names = {}
    return re.sub(
        r"Name\('(\w+)'",
        lambda name: f"Name({names.setdefault(name[1], len(names))}",
        ast.dump(node, annotate_fields=False),
    )


@cache
def secrets(lesson):
    """The body of each reference and mistake, and the expression that a reference returns."""
    found = {}
    references = materials.references(lesson)
    mistakes = {f"{m.exercise}: {m.id}": m.function for m in materials.mistakes(lesson)}
    for name, function in (mistakes | references).items():
        body = ast.parse(code.solved(function)).body[0].body[1:]
        if name not in references and len(body) == 1 and _only_calls(body[0], references):
            continue
        parts = [ast.Module(body, [])] + [body[-1].value] * (name in references and len(body) == 1)
        found |= {_form(part): name for part in parts if len(list(ast.walk(part))) >= SHORTEST}
    return found


def _only_calls(statement, references):
    """Some mistakes just call the reference with other arguments, as any experiment does."""
    return ast.unparse(statement).removeprefix("return ").partition("(")[0] in references


def sources(files):
    for name, content in files.items():
        if name.endswith(".py"):
            yield name, content
        elif name.endswith(".ipynb"):
            for cell in json.loads(content)["cells"]:
                if cell["cell_type"] == "code":
                    yield f"{name}, {cell['id']}", "".join(cell["source"])


def leaks(files, lessons):
    kept = {form: name for lesson in lessons for form, name in secrets(lesson).items()}
    return {(where, kept[f]) for where, source in sources(files) for f in forms(source) & {*kept}}


def from_here_on(first):
    return [lesson for lesson in catalog.lesson_names() if lesson >= first]


@pytest.fixture(params=["course", "grouped"])
def released(request):
    return request.getfixturevalue(request.param)


def test_no_code_holds_a_reference_or_a_mistake_of_this_assignment_or_a_later_one(released):
    assert {
        leak for first, files in handouts(released) for leak in leaks(files, from_here_on(first))
    } == set()


def test_the_search_finds_what_a_zip_does_reveal_and_a_renamed_copy(course):
    files = unpacked((course / "handout" / "03_activations.zip").read_bytes())
    found = {name for _, name in leaks(files, ["02_linear_layer"])}
    assert found >= {"linear", "numerical_gradient", "linear_backward"}
    assert leaks({"toys.py": "y = 2 * (rows @ A.T + c)"}, ["02_linear_layer"]) == {
        ("toys.py", "linear")
    }


def test_no_file_holds_the_seed_a_hidden_probe_or_a_model_answer(released):
    seed = (released / "hidden" / "seed").read_text(encoding="ascii").strip()
    questions = [q for lesson in catalog.lesson_names() for q in text.questions(lesson)]
    lines = [line for q in questions for line in f"{q.answer}\n{q.rubric}".splitlines()]
    # Runs of plain words look the same in Markdown, in Python and in JSON.
    phrases = {max(re.findall(r"[\w ,.]*", line, re.ASCII), key=len) for line in lines}
    phrases = {phrase for phrase in phrases if len(phrase) > 45}
    assert len(phrases) > 2 * len(questions)
    contents = set()
    for first, files in handouts(released):
        contents |= {*files.values()}
        for name in files:
            assert not re.search(r"/(mistakes|accepted)|lesson\.md|hidden|/build/", name)
            if home := re.search(r"solutions/([a-z]\w+)\.py", name):
                assert home[1] not in [lesson[3:] for lesson in from_here_on(first)]
    assert [p for p in [seed, *phrases] if any(p in content for content in contents)] == []


def test_stored_answers_hold_the_public_probes_and_no_source(released, tmp_path):
    stored = {c for _, files in handouts(released) for n, c in files.items() if "stored." in n}
    assert len(stored) >= len(catalog.lesson_names())
    for content in stored:
        (tmp_path / "stored.json").write_text(content, encoding="utf-8")
        sheet = key.load(tmp_path / "stored.json")
        assert sheet.answers == {}
        assert key.dumps(sheet.keys) == key.dumps(catalog.sheet(sheet.lesson).keys)
        assert not re.search(r"def \w+\(", content)
        # Where the result itself is the answer, as XOR's weights are, it is not stored.
        for name, exercise in catalog.lesson(sheet.lesson).exercises.items():
            if exercise.measure:
                assert set(sheet.keys[name].expected) == {None}
