"""The screens poll every second, and that must cost the user nothing."""

from types import SimpleNamespace

import pandas as pd
import pytest
from playwright.sync_api import expect

from semisup_core import Project
from semisup_core.inputs import table_of
from semisup_core.map import layouts
from semisup_core.project.commands import Commands
from semisup_core.reporting.exports import earlier_exports
from tests.browser.screens import open_desk, wait_until_still

SEVERAL_POLLS_MS = 3000


@pytest.fixture
def workspace(library, tickets, monkeypatch):
    workspace = library.open(library.create("tickets")).workspace
    Commands(workspace).add(table_of("tickets", tickets(30)[0]), "unlabeled")
    monkeypatch.setattr(layouts, "umap_places", lambda vectors, *_, progress: vectors[:, :2])
    workspace.results.get(layouts.layout_job(workspace), workspace.state().corpus)
    return workspace


def label_a_few(workspace):
    ids = workspace.state().corpus.ids.tolist()
    for first, name in enumerate(["billing", "delivery", "login"]):
        Commands(workspace).label(ids[first:6:3], name)


def fetched_late(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    page.wait_for_timeout(SEVERAL_POLLS_MS)
    answer = page.request.get(started.value.url)
    expect(answer).to_be_ok()
    return answer.body()


def test_every_kind_of_download_can_be_fetched_late(page, workspace):
    label_a_few(workspace)
    page.goto("/export?project=tickets")
    expect(page.get_by_text("Up to date").first).to_be_visible()
    page.get_by_role("button", name="Export table").click()
    table = fetched_late(page, "Download table")
    (kept,) = earlier_exports(workspace)
    assert table == kept.read_bytes()

    page.reload()
    expect(page.get_by_text("Up to date").first).to_be_visible()
    page.get_by_text(kept.name).click()
    assert fetched_late(page, "Download") == table
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("Your exports")).to_be_hidden()
    assert not kept.exists()

    page.goto("/map?project=tickets")
    expect(page.get_by_role("combobox", name="Colour")).to_have_value("Colour by prediction")
    page.get_by_role("button", name="Options").click()
    assert b"ticket 0x29" in fetched_late(page, "Save as a web page")


def test_a_search_that_crosses_the_first_predictions_is_no_choice_of_colour(page, workspace):
    line = SimpleNamespace(held=None)

    def relay(browser):
        line.browser = browser
        browser.connect_to_server().on_message(
            lambda message: (
                browser.send(message) if line.held is None else line.held.append(message)
            )
        )

    page.route_web_socket("**/stream", relay)
    page.goto("/map?project=tickets")
    legend = page.locator(".map-legend")
    expect(legend).to_contain_text("No label")

    line.held = []
    label_a_few(workspace)
    for _ in range(900):
        if any(b"Colour by prediction" in message for message in line.held):
            break
        page.wait_for_timeout(100)
    else:
        pytest.fail("The server never switched to the predictions.")
    page.get_by_label("Search").fill("refund")
    page.keyboard.press("Enter")
    page.wait_for_timeout(SEVERAL_POLLS_MS)
    held, line.held = line.held, None
    for message in held:
        line.browser.send(message)

    expect(page.get_by_role("heading", name="texts found")).to_be_visible()
    expect(page.get_by_role("combobox", name="Colour")).to_have_value("Colour by prediction")
    expect(legend).to_contain_text("Predicted")


@pytest.mark.parametrize("order", ["poll(); it.click()", "it.click(); poll()"])
def test_a_click_that_coincides_with_a_poll_redraws_the_whole_screen(context, workspace, order):
    Project(workspace).add(pd.DataFrame({"text": ["my parcel", "my bill"], "region": ["N", "S"]}))
    context.add_init_script("""
        const repeat = setInterval;
        window.setInterval = (call, wait) =>
            String(call).includes("poll") ? void (window.poll = call) : repeat(call, wait);
    """)
    page = open_desk(context)
    wait_until_still(page)
    page.get_by_role("button", name="Columns").evaluate(f"(it) => {{ {order}; }}")
    expect(page.get_by_role("combobox", name="Filter by")).to_be_visible()
