"""A download outlasts the screens' polling, however late the browser comes to fetch it."""

import pytest
from playwright.sync_api import expect

from semisup_core.inputs import table_of
from semisup_core.project.exports import earlier_exports
from semisup_core.project.map import layouts

SEVERAL_POLLS_MS = 3000


@pytest.fixture
def workspace(library, tickets, monkeypatch):
    texts, labels = tickets(30)
    workspace = library.open(library.create("tickets")).workspace
    workspace.add(table_of("tickets", texts, labels[:6] + [None] * 24), "labeled")
    monkeypatch.setattr(layouts, "umap_places", lambda vectors, *_, progress: vectors[:, :2])
    workspace.result(layouts.layout_job(workspace), workspace.state().corpus)
    return workspace


def fetched_late(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    page.wait_for_timeout(SEVERAL_POLLS_MS)
    answer = page.request.get(started.value.url)
    expect(answer).to_be_ok()
    return answer.body()


def test_every_kind_of_download_can_be_fetched_late(page, workspace):
    page.goto("/export?project=tickets")
    expect(page.get_by_text("Up to date")).to_be_visible()
    page.get_by_role("button", name="Export table").click()
    table = fetched_late(page, "Download table")
    (kept,) = earlier_exports(workspace)
    assert table == kept.path.read_bytes()

    page.reload()
    expect(page.get_by_text("Up to date")).to_be_visible()
    page.get_by_text(kept.path.name).click()
    assert fetched_late(page, "Download") == table
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("Your exports")).to_be_hidden()
    assert not kept.path.exists()

    page.goto("/map?project=tickets")
    expect(page.get_by_role("combobox", name="Colour")).to_have_value("Colour by prediction")
    page.get_by_role("button", name="Options").click()
    assert b"ticket 0x29" in fetched_late(page, "Save as a web page")
