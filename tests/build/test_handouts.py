"""Zips and single files at work: without this project, POSIX or a UTF-8 locale."""

import json
import re
import shutil
from pathlib import Path

import pytest

from autograde.build import edition, notebook
from autograde.build.materials import OURS
from autograde.build.requirements import requirements
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.verdict import listed
from autograde.lab.outline import OPENING
from autograde.submission.given import cell_id
from tests.course.staff import autograde, new_course, solved
from tests.environments import environment, run

pytestmark = pytest.mark.xdist_group("handouts")

LESSONS = INSTALLED.lesson_names()
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
SUMMARY = cell_id(OPENING + "lab.summary()")
SOME = ["04_mlp_forward", "09_deep_mlp", "10_debugging"]
# The capstone's references take seconds to train. These answers go through the same checks.
UNTRAINED = {
    name: f"def {name}(*args):\n    return [(np.zeros((10, 40)), np.zeros(10))]"
    for name, exercise in INSTALLED.lesson("09_deep_mlp").exercises.items()
    if exercise.tiers
}


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    """Runs a notebook in a folder, with these packages alone."""
    home, pythons = tmp_path_factory.mktemp("student"), {}

    def opens(path, folder, packages, *colab):
        if (key := tuple(packages)) not in pythons:
            pythons[key] = environment(home / f"env{len(pythons)}", packages)
        script = Path(__file__).with_name("elsewhere.py")
        env = ASCII | {"MPLBACKEND": "agg", "IPYTHONDIR": str(home), "TMPDIR": str(home)}
        command = pythons[key], "-X", "warn_default_encoding", script, path, *colab
        return json.loads(run(*command, cwd=folder, env=env).splitlines()[-1])

    return opens


def answer(path, target=None, **changes):
    """Type the references into a notebook that was handed out."""
    book = json.loads(path.read_bytes())
    lesson = book["metadata"]["autograde"]["lesson"]
    changes |= UNTRAINED if lesson == "09_deep_mlp" else {}
    answers = {c["id"]: c["source"] for c in solved(lesson, changes)["cells"]}
    for cell in book["cells"]:
        if cell["id"] in INSTALLED.sheet(lesson).keys:
            cell["source"] = answers[cell["id"]]
    book["cells"].append(edition.cell("code", "asks", 'solution("question 1", insist=True)'))
    (target or path).write_text(json.dumps(book, ensure_ascii=False), encoding="utf-8")
    return target or path


def needed(*lessons):
    return requirements(OURS, [notebook.edition(OURS, lesson) for lesson in lessons])


def all_your_own(lesson):
    return f"{listed(list(INSTALLED.sheet(lesson).earlier))}: your own."


def unzipped(course, name, folder):
    shutil.unpack_archive(course / "handout" / f"{name}.zip", folder)
    return folder / name, (folder / name / "requirements.txt").read_text("ascii").split()


def assert_earns_its_points(lesson, shown):
    assert "stopped" not in shown, shown
    points = {
        name: 0 if name in UNTRAINED else p for name, p in INSTALLED.sheet(lesson).points.items()
    }
    assert {name: float(shown[f"check-{name}"]) for name in points} == points
    assert f": {sum(points.values()):g} of " in shown[SUMMARY].splitlines()[0]
    assert "stopped with an error" not in shown[SUMMARY]
    assert shown["asks"] == "Your course's staff hold the answers."


@pytest.fixture(scope="module")
def term(course, tmp_path_factory):
    """Each zip unpacked beside the others and answered, with no assignment closed."""
    home = tmp_path_factory.mktemp("term") / "a folder"
    for lesson in LESSONS:
        answer(unzipped(course, lesson, home)[0] / f"{lesson}.ipynb")
    return home


@pytest.mark.parametrize("lesson", [LESSONS[1], "06_training", *SOME[1:]])
def test_a_student_works_through_the_course_from_the_zips_alone(student, term, lesson):
    packages = (term / lesson / "requirements.txt").read_text("ascii").split()
    shown = student(term / lesson / f"{lesson}.ipynb", term / lesson, packages)
    assert_earns_its_points(lesson, shown)
    assert shown[SUMMARY].startswith(f"The saved file, {lesson}.ipynb")
    origins = re.findall(r": (.*), from \.\./\d", shown["setup"])
    assert origins == ["your own"] * len({*INSTALLED.sheet(lesson).earlier.values()})


@pytest.mark.parametrize("lesson", [LESSONS[0], SOME[1]])
def test_a_single_file_needs_only_the_earlier_notebooks(student, course, lesson, tmp_path):
    colab = course / "handout" / "colab"
    path = answer(colab / f"{lesson}.ipynb", tmp_path / "in the browser")
    (content := tmp_path / "content").mkdir()
    before = INSTALLED.sheet(lesson).before
    uploads = {answer(colab / f"{n}.ipynb", content / f"Copy_of_{n}.ipynb") for n in before}
    shown = student(path, content, needed(lesson), "colab")
    assert_earns_its_points(lesson, shown)
    assert "File, Download, Download .ipynb" in shown[SUMMARY]
    assert {*content.iterdir()} == uploads


@pytest.mark.parametrize("lesson", SOME[::2])
def test_without_earlier_work_nothing_stops_and_nothing_is_blamed(
    student, course, lesson, tmp_path
):
    folder, packages = unzipped(course, lesson, tmp_path)
    shown = student(answer(folder / f"{lesson}.ipynb"), folder, packages)
    assert "stopped" not in shown, shown
    for home in INSTALLED.sheet(lesson).earlier.values():
        assert f"not at hand; write it in {home}.ipynb" in shown["setup"]
    assert "still needs your `linear`" in shown[SUMMARY]


def test_with_all_closed_a_zip_stands_alone(student, tmp_path):
    course = new_course(tmp_path, "".join(f"[assignments.{n}]\nclosed = true\n" for n in LESSONS))
    autograde("release", "--course", course)
    folder, packages = unzipped(course, SOME[1], tmp_path)
    shown = student(answer(folder / f"{SOME[1]}.ipynb"), folder, packages)
    assert shown["setup"].endswith("`: the reference.") and "\n" not in shown["setup"]
    assert_earns_its_points(SOME[1], shown)


def test_a_notebook_that_is_opened_alone_says_to_unzip(student, course, tmp_path):
    folder, packages = unzipped(course, "02_linear_layer", tmp_path)
    alone = shutil.copy(folder / "02_linear_layer.ipynb", tmp_path)  # as Windows does on a click
    said = student(alone, tmp_path, packages)["stopped"]
    assert said.startswith("setup: SystemExit")
    assert "No module named 'autograde'" in said  # so the project is indeed out of reach
    assert "unzip all of it" in said


def test_within_an_assignment_a_student_builds_on_their_own_work(student, grouped, tmp_path):
    folder, packages = unzipped(grouped, "foundations", tmp_path)
    second, fourth = folder / "02_linear_layer.ipynb", answer(folder / "04_mlp_forward.ipynb")
    shown = student(fourth, folder, packages)
    assert "not at hand; write it in 02_linear_layer.ipynb" in shown["setup"]
    assert float(shown["check-mlp_forward"]) == 0

    answer(second), answer(folder / "03_activations.ipynb")
    shown = student(fourth, folder, packages)
    assert shown["setup"].endswith(all_your_own("04_mlp_forward"))
    assert_earns_its_points("04_mlp_forward", shown)


def test_on_colab_the_earlier_notebooks_of_an_assignment_are_uploaded(student, grouped, tmp_path):
    colab, packages = grouped / "handout" / "colab", needed("03_activations")
    third = answer(colab / "03_activations.ipynb", tmp_path / "in the browser")
    assert "upload that file" in student(third, tmp_path, packages, "colab")["setup"]
    answer(colab / "02_linear_layer.ipynb", tmp_path / "02_linear_layer.ipynb")
    shown = student(third, tmp_path, packages, "colab")
    assert shown["setup"].endswith(all_your_own("03_activations"))


@pytest.mark.parametrize(
    ("lessons", "more"),
    [
        (["02_linear_layer"], []),
        (["01_perceptron"], ["scikit-learn", "scipy"]),  # imported in its cells
        (["07_batch_norm"], ["scikit-learn"]),  # for the digits, in an experiment
        (["08_dropout", "09_deep_mlp"], ["mnist1d", "scikit-learn"]),
    ],
)
def test_requirements_name_what_the_notebooks_need_and_no_more(lessons, more):
    names = [re.split("[>=]", line)[0] for line in needed(*lessons)]
    assert names == sorted(["ipywidgets", "matplotlib", "numpy", *more])
