"""What a student can find in all that they are handed."""

import ast
import base64
import io
import json
import re
import zipfile
from dataclasses import replace
from functools import cache

import pytest

from autograde.build import code, generated, text
from autograde.build.materials import OURS
from autograde.judge.catalog import INSTALLED
from tests.course.staff import autograde, blank, nbgrader, new_course

pytestmark = pytest.mark.xdist_group("handouts")

SHORTEST = 12  # nodes. `x * mask` and the like turn up in any code, and give nothing away.


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def single_file(path):
    content = path.read_text(encoding="utf-8")
    (packed,) = re.findall(r'b64decode\(\\"([^\\]+)', content)
    return {path.name: content.replace(packed, "")} | unpacked(base64.b64decode(packed))


def on_disk(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix(): p.read_text(encoding="utf-8") for p in paths}


def handouts(course):
    """The files of each zip and each single file, and of what stock nbgrader has released."""
    for path in (course / "handout").rglob("*.*"):
        yield unpacked(path.read_bytes()) if path.suffix == ".zip" else single_file(path)
    yield from map(on_disk, course.glob("release/*"))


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
    exercises = INSTALLED.lesson(lesson).exercises
    references = {
        n: f for n, f in OURS.references(lesson).items() if not generated.cell_of(exercises[n])
    }
    hidden = (m for m in OURS.mistakes(lesson) if not exercises[m.exercise].bug)
    mistakes = {f"{m.exercise}: {m.id}": m.function for m in hidden if m.exercise in references}
    for name, function in (mistakes | references).items():
        body = ast.parse(code.solved(function)).body[0].body[1:]
        if name not in references and len(body) == 1 and _only_calls(body[0], references):
            continue
        parts = [ast.Module(body, [])] + [getattr(body[-1], "value", body[-1])] * (
            name in references and len(body) == 1
        )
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
    found = {(where, kept[f]) for where, source in sources(files) for f in forms(source) & {*kept}}
    # A toy layer scales and shifts, which happens to be one way of getting `linear` wrong.
    return {(w, n) for w, n in found if not ("toys" in w and n.endswith("product-untransposed"))}


@pytest.fixture(params=["course", "grouped"])
def released(request):
    return request.getfixturevalue(request.param)


def everything_leaked(course):
    found = (leaks(files, INSTALLED.lesson_names()) for files in handouts(course))
    return {name.partition(":")[0] for each in found for _, name in each}


def test_with_no_assignment_closed_no_code_holds_any_reference_or_mistake(released):
    assert {
        leak for files in handouts(released) for leak in leaks(files, INSTALLED.lesson_names())
    } == set()


def test_no_text_holds_any_answer_and_no_code_defines_one(released):
    """Also the shortest, and in prose, hints and stored results."""
    every = OURS.references_up_to(INSTALLED.lesson_names()[-1])
    references = {n: f for n, f in every.items() if f.__module__.startswith("solutions.")}
    answers = {"".join(code.head_and_body(f)[1].split()): n for n, f in references.items()}
    for files in handouts(released):
        for where, content in files.items():
            if where.endswith(".ipynb"):
                content = "".join(
                    line for c in json.loads(content)["cells"] for line in c["source"]
                )
            bare = "".join(content.split())
            assert [name for body, name in answers.items() if body in bare] == [], where
            assert "solutions/" not in where or where.endswith("solutions/__init__.py")


def test_stock_nbgrader_releases_no_answer(tmp_path):
    course = new_course(tmp_path)
    autograde("report", "--course", course)  # which writes the gradebook, and no zip
    for lesson in ("04_mlp_forward", "09_deep_mlp"):
        nbgrader(course, "generate_assignment", lesson)
    assert len(list(handouts(course))) == 2
    assert everything_leaked(course) == set()


def answers_of(lesson):
    return {*OURS.references(lesson)}


@pytest.mark.parametrize("lesson", ["02_linear_layer", "04_mlp_forward", "06_training"])
def test_a_closed_assignment_gives_away_its_own_answers_alone(tmp_path, lesson):
    course = new_course(tmp_path, f"[assignments.{lesson}]\nclosed = true")
    said = autograde("release", "--course", course)
    found = everything_leaked(course)
    assert found <= answers_of(lesson)
    # `mlp_forward` is all that later lessons take from 04, and it calls `linear`, which is open.
    assert bool(found) == (f"not marked: {lesson}" in said) == (lesson != "04_mlp_forward")


def test_the_search_finds_a_renamed_copy():
    assert leaks({"toys.py": "y = 2 * (rows @ A.T + c)"}, ["02_linear_layer"]) == {
        ("toys.py", "linear")
    }


def test_no_file_holds_the_seed_a_hidden_probe_or_a_model_answer(released):
    seed = (released / "hidden" / "seed").read_text(encoding="ascii").strip()
    questions = [q for lesson in INSTALLED.lesson_names() for q in text.questions(OURS, lesson)]
    lines = [line for q in questions for line in f"{q.answer}\n{q.rubric}".splitlines()]
    # Runs of plain words look the same in Markdown, in Python and in JSON.
    phrases = {max(re.findall(r"[\w ,.]*", line, re.ASCII), key=len) for line in lines}
    phrases = {phrase for phrase in phrases if len(phrase) > 45}
    assert len(phrases) > 2 * len(questions)
    contents = set()
    for files in handouts(released):
        contents |= {*files.values()}
        for name in files:
            assert not re.search(r"/(mistakes|accepted)|lesson\.md|hidden|/build/", name)
    assert [p for p in [seed, *phrases] if any(p in content for content in contents)] == []


def test_stored_answers_hold_the_public_probes_and_no_unseen_source(released, tmp_path):
    stored = {c for files in handouts(released) for n, c in files.items() if "stored." in n}
    assert len(stored) >= len(INSTALLED.lesson_names())
    for content in stored:
        (tmp_path / "stored.json").write_text(content, encoding="utf-8")
        sheet = INSTALLED.load_keys(tmp_path / "stored.json")
        assert sheet.answers == {}
        assert INSTALLED.dump_keys(sheet.keys) == INSTALLED.dump_keys(
            INSTALLED.sheet(sheet.lesson).keys
        )
        cells = [cell["source"] for cell in blank(sheet.lesson)["cells"]]
        assert all(any(part.source in cell for cell in cells) for part in sheet.outline)
        assert not re.search(r"def \w+\(", INSTALLED.dump_keys(replace(sheet, outline=())))
        # Where the result itself is the answer, as XOR's weights are, it is not stored.
        for name, exercise in INSTALLED.lesson(sheet.lesson).exercises.items():
            if exercise.measure:
                assert set(sheet.keys[name].expected) == {None}
