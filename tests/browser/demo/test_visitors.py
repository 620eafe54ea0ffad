"""The demo as a host starts it: `streamlit run app.py`, with one setting."""

import sys

import pytest
from playwright.sync_api import expect

from benchmarks.driving import Server
from semisup_core.locations import APP_FOLDER, DEMO_VARIABLE, PROJECTS_VARIABLE
from semisup_core.project.library import Library
from tests.browser.screens import open_desk, visit, wait_until_saved


class Hosted(Server):
    def command(self):
        flags = [f"--server.port={self.port}", "--server.headless=true"]
        return [sys.executable, "-m", "streamlit", "run", str(APP_FOLDER / "app.py"), *flags]


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    owners = Library((folder := tmp_path_factory.mktemp("hosted")) / "projects")
    owners.set_last_opened(owners.create("secret"))
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv(DEMO_VARIABLE, "1")
        monkeypatch.setenv(PROJECTS_VARIABLE, str(owners.folder))
        monkeypatch.setenv("TMPDIR", str(folder))
        server = Hosted(owners.folder)
        server.start()
    yield server
    server.process.terminate()
    server.process.wait()
    assert not [*folder.glob("semisup-*")]
    assert "Traceback" not in server.log.read_text()


def test_the_tour_tells_both_papers_and_each_step_has_a_link(page, server):
    page.emulate_media(reduced_motion="reduce")  # Each film then opens on its last frame.
    verdict = page.locator(".verdict:visible")
    page.goto("/")
    page.get_by_role("button", name="Start the tour").click()
    expect(verdict).to_have_text("cow")
    page.get_by_role("link", name="Next").click()
    expect(verdict).to_have_text("horse")
    expect(page).to_have_url(f"{server.url}/tour?step=background")
    last = page.locator(".mover").bounding_box()
    page.get_by_role("slider").fill("0")
    expect(verdict).to_have_text("cow")
    assert abs(page.locator(".mover").bounding_box()["x"] - last["x"]) > 50

    page.goto("/tour?step=sulu")
    expect(page.get_by_text("It stops here")).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(verdict).to_have_text("With 85 labels")
    page.get_by_role("link", name="Next").click()
    page.get_by_role("textbox", name="Your words").fill("<img src=//x.invalid> kitten")
    page.keyboard.press("Enter")
    expect(page.locator(".mover")).to_contain_text("<img src=")
    expect(verdict).to_have_text("cat")


def test_a_visitor_sees_their_own_work_and_nobody_elses(browser, context, server):
    page = open_desk(context, "veterinary")
    page.keyboard.press("1")
    expect(page.locator("#progress")).to_have_text("86 of 578 labeled")
    wait_until_saved(page)

    with browser.new_context(base_url=server.url) as other:
        second = open_desk(other, "veterinary")
        expect(second.locator("#progress")).to_have_text("85 of 578 labeled")
        second.goto("/?project=secret")
        expect(second.get_by_text("has been deleted or moved")).to_be_visible()
        expect(second.get_by_text("2MB per file")).to_be_visible()
        expect(second.get_by_text("Restore a backup")).to_have_count(0)
        content = "\n".join(["text", *(f"Ticket number {n} is late" for n in range(5001))])
        file = {"name": "big.csv", "mimeType": "text/csv", "buffer": content.encode()}
        second.locator("input[type=file]").set_input_files(file)
        expect(second.get_by_text("over the limit of 5,000 rows")).to_be_visible()

    page.reload()
    expect(page.locator("#progress")).to_have_text("86 of 578 labeled")
    visit(page, "Data")
    page.get_by_text("Guesses from another model").click()
    expect(page.get_by_text("connects to no other service")).to_be_visible()
    expect(page.get_by_role("button", name="Delete project")).to_be_visible()
    for unreachable in ("encoder", "Address", "Kept in", "Open another"):
        expect(page.get_by_text(unreachable)).to_have_count(0)
