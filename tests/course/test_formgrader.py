"""nbgrader's formgrader, in Chromium, on a course that we graded."""

from tests.browser import chromium_page, jupyter_server, needs_chromium
from tests.course.staff import (
    LESSON,
    OTHER_QUESTION,
    PARTLY,
    QUESTION,
    autograde,
    blank,
    contents,
    grades,
    module,
    nbgrader_book,
    new_course,
    page,
    rows,
    saved,
    solved,
)
from tests.lms.downloads import Person, exported_totals, moodle_template, moodle_zip
from tests.submission.damage import DAMAGES, UNREADABLE

POLICY = f"""time_zone = "UTC"
late_penalty = 25
[assignments.{LESSON}]
deadline = "2026-03-02 12:00"
extensions = {{ 3 = "2026-03-03" }}
"""
MARKUP = "<img src=x onerror='window.ran = 1'> **as typed**"


def enter(browser, field, text):
    with browser.expect_response(lambda response: response.request.method == "PUT") as saving:
        browser.locator(field).fill(text)
        browser.locator(field).blur()
    assert saving.value.ok


@needs_chromium
def test_a_mark_from_formgrader_survives_a_regrade_and_is_exported(tmp_path):
    book = solved(changes=PARTLY | {QUESTION: MARKUP, OTHER_QUESTION: None})
    people = [
        Person("1", "Mara", "Quill", dict([DAMAGES["metadata_stripped"](book)])),
        Person("2", "Ivo", "Reed", dict([UNREADABLE["truncated"](book)])),
        Person("3", "Tam", "Ash", {"hw.ipynb": saved(blank())}),
    ]
    course, worksheet = new_course(tmp_path, POLICY), tmp_path / "worksheet.csv"
    moodle_template(worksheet, people, maximum=14)
    grade = ["grade", moodle_zip(tmp_path / "m.zip", people), "--course", course]
    autograde(*grade, "--roster", worksheet)
    with nbgrader_book(course) as gradebook:
        ids = {n.student.id: n.id for n in gradebook.notebook_submissions(LESSON, LESSON)}

    with jupyter_server(course, "jupyterlab") as server, chromium_page() as browser:
        browser.goto(server.url("lab"), wait_until="commit")  # which signs in
        browser.goto(server.url(f"formgrader/gradebook/{LESSON}/{LESSON}"))
        browser.get_by_text("Submission #3").wait_for()
        browser.goto(server.url(f"formgrader/submissions/{ids['2']}/"))
        browser.get_by_text("From the grader").wait_for()
        browser.goto(server.url(f"formgrader/submissions/{ids['1']}/"))
        browser.wait_for_function(
            "window.formgrader?.grades?.loaded && formgrader.comments?.loaded"
        )
        assert MARKUP in browser.inner_text("body")
        assert "B times too small" in browser.inner_text("body")
        assert browser.evaluate("window.ran") is None
        enter(browser, f"#question-{QUESTION}", "1.5")
        enter(browser, f"#question-{QUESTION}-comment", "Which rank?")
        enter(browser, "#check-collapse", "2")

        browser.goto(server.url(f"formgrader/manage_submissions/{LESSON}"))
        row = browser.locator("tr", has_text="Quill, Mara")
        before = contents(course / "autograded")
        row.locator(".autograde a").click()
        browser.get_by_text("Nothing was run").wait_for()
        assert contents(course / "autograded") == before
        assert "None, None" not in browser.inner_text("body")

    assert "Notebooks graded: 2;" in autograde(*grade, "--roster", worksheet, "--again")
    autograde("export", "--course", course, "--to", "moodle", "--template", worksheet)
    out = course / "export" / LESSON / "moodle" / f"{LESSON}-grades.csv"
    totals = {"1": 7 + 1.5 + 1 - 14 / 4, "2": None, "3": 0}
    assert exported_totals("moodle", out) == grades(course) == totals
    assert "Which rank?" in rows(out)[0]["Feedback comments"]
    assert "Which rank?" in page(course, "1")

    module("nbgrader", "export", cwd=course, env={"JUPYTER_CONFIG_DIR": str(tmp_path / "none")})
    theirs = [row for row in rows(course / "nbgrader_grades.csv") if row["assignment"] == LESSON]
    assert {r["student_id"]: float(r["score"]) for r in theirs} == totals | {"2": 0}
