"""Code that runs for long or for ever, in Chromium against JupyterLab."""

import pytest

from autograde.build.edition import cell
from tests.browser import chromium_page, jupyter_server, needs_chromium
from tests.course.staff import FILE, LESSON, blank, saved

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = [needs_chromium, pytest.mark.xdist_group("endless")]

LIMIT = "from autograde.lab import running; running.SECONDS = {}"
ENDLESS = """def linear(x, W, b):
    row = 0
    while row < len(x):
        try:
            y = np.sort(np.ones(9999))
        except:
            pass
    return x @ W.T + b"""
# It goes on until the test has seen its output.
SLOW = """import os, sys, time

def linear(x, W, b):
    for epoch in lab.progress(range(40), "epochs"):
        print(f"epoch {epoch}: <b>loss</b> {1 / (epoch + 1):.3f}")
        while epoch == 30 and not os.path.exists("go on"):
            print("\\r 75%|#######   |", end="", file=sys.stderr)
            time.sleep(0.05)
    return x @ W.T + b"""


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Runs all of a notebook that has these cells after its set-up. Gives its cells' outputs."""
    home = tmp_path_factory.mktemp("endless")
    (home / "work").mkdir()
    with jupyter_server(home / "work") as server, chromium_page(height=1500) as page:

        def opened(file, limit, *sources, lesson=LESSON):
            book = blank(lesson)
            setup = next(each for each in book["cells"] if each["id"] == "setup")
            own = [cell("code", f"own-{number}", text) for number, text in enumerate(sources)]
            book["cells"] = [cell("code", "limit", LIMIT.format(limit)), setup, *own]
            (home / "work" / file).write_bytes(saved(book))
            page.goto(server.url(f"lab/workspaces/{file[:-6]}/tree/{file}"))
            page.get_by_text("| Idle").wait_for()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.get_by_text("Run All Cells", exact=True).click()
            return page.locator(".jp-CodeCell .jp-OutputArea").all()[1:]

        page.on("dialog", lambda dialog: dialog.accept())
        opened.page, opened.folder = page, home / "work"
        yield opened


def assert_settled(opened):
    assert "Traceback" not in opened.page.locator(".jp-Notebook").inner_text()
    assert not opened.page.locator(".jp-OutputArea").get_by_text("has been running").count()


def test_an_endless_loop_ends_in_its_check_the_last_cell_and_the_next_lesson(opened):
    sources = ENDLESS, 'check("linear")', 'if ready("linear"): print("ran")', "lab.summary()"
    _, _, card, experiment, score = opened(FILE, 1.5, *sources)
    expect(card).to_contain_text("linear: ran out of time")
    expect(card).to_contain_text("in linear)")
    expect(experiment).to_contain_text("waiting for linear")
    expect(score).to_contain_text("linear: ran out of time, 0 of 2 points")
    assert_settled(opened)

    setup, after = opened("later.ipynb", 1.5, "print(6 * 7)", lesson="04_mlp_forward")
    expect(setup).to_contain_text("linear: the reference, as yours does not pass yet")
    expect(after).to_have_text("42")
    assert_settled(opened)


def test_an_interrupt_names_the_line_and_ends_run_all(opened):
    _, _, card, after = opened("stopped.ipynb", 600, ENDLESS, 'check("linear")', "print(6 * 7)")
    page = opened.page
    expect(card).to_contain_text("The check of linear has been running for")
    page.locator('[data-command="notebook:interrupt-kernel"]').click()
    expect(card).to_contain_text("The check of linear was interrupted")
    expect(card).to_contain_text("in linear). Nothing was scored.")
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(after).to_be_empty()
    assert card.inner_text().count("Nothing was scored") == 1
    assert_settled(opened)
    page.locator(".jp-CodeCell .cm-content").last.click()
    page.keyboard.press("Control+Enter")
    expect(after).to_have_text("42")


def test_a_long_check_shows_its_prints_and_bars(opened):
    _, _, card = opened("slow.ipynb", 600, SLOW, 'check("linear")')
    for text in ("has been running for", "epoch 30: <b>loss</b>", "75%|###", "lines left out: 16"):
        expect(card).to_contain_text(text)
    expect(card).to_contain_text("epochs: 30 of 40")
    assert card.inner_text().count("75%") == 1
    (opened.folder / "go on").touch()
    expect(card).to_contain_text("2 of 2 points")
    assert_settled(opened)
