"""The pages and tables, for a class whose names, answers and errors hold markup and formulas."""

import csv
import json
import re
import zipfile

import pytest

from tests.browser import chromium_page, needs_chromium
from tests.course.staff import (
    FILE,
    LESSON,
    OTHER_QUESTION,
    PARTLY,
    QUESTION,
    autograde,
    blank,
    give_mark,
    new_course,
    page,
    saved,
    solved,
)
from tests.lms.downloads import Person, canvas_zip, moodle_template, moodle_zip, write_folder

pytestmark = pytest.mark.xdist_group("pages")

TAG = "<img src=x onerror=window.ran=1>"
FORMULA = "=2+3"
ODD = solved(
    changes={
        "linear": f"def linear(x, W, b):\n    print('{TAG}')\n    raise ValueError('</pre>{TAG}')",
        "collapse": f"def collapse(W1, b1, W2, b2):\n    return {TAG}",
        QUESTION: f"{FORMULA}\n\n{TAG}\n\n[a link](javascript:x)",
        OTHER_QUESTION: None,
    }
)
ODD_ID = f"{FORMULA} #?{TAG}"
PEOPLE = [
    Person("9", FORMULA, TAG, {f"{TAG}.ipynb": saved(ODD), f"2{TAG}.ipynb": b"{"}),
    Person("10", "Mara", "Quill", {FILE: saved(solved())}),
    Person("11", "Ivo", "Reed", {FILE: saved(solved(changes=PARTLY))}),
    Person("12", "Tam", "Ash", {FILE: saved(solved(changes=PARTLY | {"collapse": None}))}),
    Person("13", "Una", "Birch", {FILE: saved(blank())}),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    course, at = new_course(folder), ["--course", folder / "course"]
    worksheet = moodle_template(folder / "worksheet.csv", PEOPLE, maximum=14)
    autograde("grade", moodle_zip(folder / "m.zip", PEOPLE), *at, "--roster", worksheet)
    autograde("grade", write_folder(folder / "work", {f"{ODD_ID}.ipynb": saved(ODD)}), *at)
    autograde("grade", canvas_zip(folder / "c.zip", [Person("8", "a", "b", PEOPLE[0].files)]), *at)
    for student in "89":
        give_mark(course, student, QUESTION, 1, f"{FORMULA}{TAG}")
    autograde("sheets", *at)
    autograde("export", *at, "--to", "moodle", "--template", worksheet)
    for platform in ("csv", "canvas"):
        autograde("export", *at, "--to", platform)
    return course


def test_no_table_holds_a_formula(course):
    tables = [path for path in course.rglob("*.csv") if "moodle" not in path.parts]
    assert len(tables) >= 5
    cells = [c for p in tables for row in csv.reader(p.open(encoding="utf-8-sig")) for c in row]
    assert sum(cell.startswith(f"'{FORMULA}") for cell in cells) >= 5
    assert not [cell for cell in cells if re.match(r"\s*[-=+@]", cell)]


def test_no_page_or_notebook_holds_a_students_markup(course):
    texts = [path.read_text(encoding="utf-8") for path in course.rglob("*.html")]
    books = [path.read_bytes() for path in course.glob("autograded/*/*/*.ipynb")]
    with zipfile.ZipFile(next(course.glob("export/*/canvas/*.zip"))) as archive:
        books += map(archive.read, archive.namelist())
    for cell in (cell for book in books for cell in json.loads(book)["cells"]):
        texts += [cell["source"]] * (cell["cell_type"] == "markdown")
        texts += [output["data"]["text/html"] for output in cell.get("outputs", [])]
    with next(course.glob("export/*/moodle/*.csv")).open(encoding="utf-8-sig") as file:
        texts += [row["Feedback comments"] for row in csv.DictReader(file)]
    assert sum("&lt;img" in text for text in texts) > 12
    assert not [text for text in texts if "<img" in text]


def test_feedback_holds_the_students_own_work_and_no_one_elses(course):
    shown = page(course, "11")
    for text in ("Ivo Reed", "7 of 14 so far", "2 of 3 points", "B times too small", "db / len"):
        assert text in shown
    assert "bias-gradient-averaged" in shown
    assert not [p.name for p in PEOPLE if p.id != "11" and p.last in shown]


@needs_chromium
def test_the_pages_in_a_phones_browser(course):
    with chromium_page(360, 740) as browser:
        asked = []
        browser.on("request", lambda request: asked.append(request.url))

        def assert_sound():
            assert browser.evaluate("document.documentElement.scrollWidth") <= 360
            assert browser.evaluate("window.ran") is None

        def column(number):
            return browser.locator(f"tbody td:nth-child({number})").all_inner_texts()

        browser.goto((course / "report.html").as_uri())
        assert_sound()
        assert browser.locator("h3").first.inner_text() == "Needs a person"
        commonest = browser.locator(".mistake").first.inner_text().split()
        assert commonest[:3] == ["2", "linear_backward:", "bias-gradient-averaged"]
        # 10, 7, 6 and 0 points, and three students with 6 whose `linear` and `collapse` stop.
        assert browser.get_attribute(".histogram", "aria-label").endswith(
            "1, 0, 0, 0, 0, 0, 4, 1, 0, 1"
        )
        assert browser.locator(".rates > span").all_inner_texts()[0] == "43%"
        browser.get_by_role("button", name="Automatic").click()
        assert column(3) == ["0", "6", "6", "6", "6", "7", "10"]
        browser.get_by_role("button", name="Automatic").click()
        assert column(1)[:2] == ["10", "11"]
        browser.locator("tbody").get_by_role("link", name=ODD_ID).click()
        browser.get_by_text(f"Feedback on {LESSON}").wait_for()
        assert f"</pre>{TAG}" in browser.inner_text("body")
        assert_sound()
        assert len(asked) == 2
