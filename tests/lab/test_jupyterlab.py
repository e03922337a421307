"""A student's first exercise, in Chromium against JupyterLab, from the zip that staff release."""

import shutil

import pytest

from tests.browser import chromium_page, jupyter_server, needs_chromium
from tests.course.staff import FILE, LESSON, autograde, new_course
from tests.environments import environment

expect = pytest.importorskip("playwright.sync_api").expect

SETTINGS = {  # every cell stays in the page, and no notice covers one
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "apputils-extension/notification": '{"fetchNews": "false"}',
}
POSITION = "cell => [...document.querySelectorAll('.jp-CodeCell')].indexOf(cell)"


def cell(page, text):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).first


def run(page, at, source=None):
    """Types over the cell, if there is something to type, and returns its output."""
    at = page.locator(".jp-CodeCell").nth(at.evaluate(POSITION))
    at.locator(".cm-content").click()
    if source:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(source)
    before = at.locator(".jp-InputPrompt").inner_text()
    page.keyboard.press("Control+Enter")
    for stale in (before, "[*]:"):
        expect(at.locator(".jp-InputPrompt")).not_to_have_text(stale)
    return at.locator(".jp-OutputArea")


@needs_chromium
def test_from_a_wrong_answer_by_a_hint_to_a_pass_and_a_widget(tmp_path):
    course = new_course(tmp_path)
    autograde("release", "--course", course)
    shutil.unpack_archive(course / "handout" / f"{LESSON}.zip", tmp_path)
    folder = tmp_path / LESSON
    packages = (folder / "requirements.txt").read_text(encoding="ascii").split()
    python = environment(tmp_path / "env", [*packages, "jupyterlab"])
    for name, setting in SETTINGS.items():
        path = tmp_path / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(setting, encoding="utf-8")
    env = {"JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings")}

    with jupyter_server(folder, python=python, env=env) as server, chromium_page() as page:
        page.goto(server.url(f"lab/tree/{FILE}"))
        page.get_by_text("| Idle").wait_for()
        stub, check = cell(page, "def linear("), cell(page, 'check("linear")')
        experiment = cell(page, 'if ready("linear"):')
        run(page, cell(page, "lab.begin("))
        run(page, stub)
        expect(run(page, check)).to_contain_text("not attempted")
        expect(run(page, experiment)).to_contain_text("waiting for linear")

        run(page, stub, "def linear(x, W, b):\n    return x @ W + b")
        card = run(page, check)
        expect(card).to_contain_text("0 of 2 points")
        expect(card).to_contain_text("takes W to be (inputs, outputs)")

        page.keyboard.press("Escape")
        page.keyboard.press("b")
        hints = run(page, page.locator(".jp-CodeCell.jp-mod-active"), 'hint("linear")')
        expect(hints).to_contain_text("Hint 1 of 3")
        expect(hints).not_to_contain_text("Hint 2")

        run(page, stub, "def linear(x, W, b):\n    return x @ W.T + b")
        expect(run(page, check)).to_contain_text("2 of 2 points")

        figure = run(page, experiment)
        picture = figure.locator("img.widget-image")
        first = picture.screenshot()
        address = picture.get_attribute("src")
        figure.locator(".noUi-handle").first.press("ArrowLeft")
        expect(picture).not_to_have_attribute("src", address)
        assert picture.screenshot() != first
        expect(figure.locator("img:visible")).to_have_count(1)

        with page.expect_response(lambda response: FILE in response.url and response.ok):
            page.keyboard.press("Control+s")
        summary = run(page, cell(page, "lab.summary()"))
        expect(summary).to_contain_text(f"The saved file, {FILE}")
        expect(summary).to_contain_text("2 of 10 points")
        expect(summary).not_to_contain_text("lacks")

        (kernel,) = page.request.get(server.url("api/kernels")).json()
        assert page.request.delete(server.url(f"api/kernels/{kernel['id']}")).ok
        page.reload()
        error = page.get_by_text("Error displaying widget")
        error.wait_for(state="attached")
        expect(error).to_be_hidden()
        expect(experiment.locator("img:visible")).to_have_count(1)
