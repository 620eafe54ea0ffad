import pandas as pd
from playwright.sync_api import expect

from benchmarks.driving import choose
from semisup_core import Project
from tests.browser.screens import (
    on_card,
    open_desk,
    search,
    view,
    visit,
    wait_until_saved,
    wait_until_still,
)


def test_columns_on_the_card_a_filter_a_note_and_shares_over_time(context, library, tickets):
    texts, labels = tickets(90)
    regions, dates = ["<b>North", "South"] * 45, ["03/04/2025"] * 45 + ["03/05/2025"] * 45
    project = Project(library.open(library.create("tickets")).workspace)
    frame = pd.DataFrame({"text": texts, "region": regions, "opened": dates})
    project.add(frame, "labeled", labels[:9] + [None] * 81)
    project.label_many({id_: labels[id_ - 1] for id_ in project.suggest_checks(25)})
    project.train()  # Which builds the space sooner than the server's worker would.

    page = open_desk(context)
    page.get_by_role("button", name="Columns").click()
    choose(page, "Show on the card", "region")
    expect(page.locator("#cells")).to_contain_text("region")
    page.get_by_text("Show on the card").click()
    choose(page, "Filter by", "region")
    choose(page, "Keep", "<b>North")
    expect(page.get_by_text("Checks still come from all texts")).to_be_visible()
    expect(page.get_by_role("combobox", name="Keep")).to_be_visible()  # For a second value.
    page.mouse.click(30, 500)
    expect(page.get_by_role("dialog")).to_have_count(0)
    wait_until_still(page)  # The caption comes before the filtered cards.
    for _ in range(3):
        expect(page.locator("#cells")).to_have_text("region <b>North")
        noted = on_card(page)
        page.keyboard.type(",")
        page.keyboard.type(f"zebra{noted}x crosses. 1\n1")
    wait_until_saved(page)
    assert project.table().loc[noted, ["note", "semisup_label"]].tolist() == [
        f"zebra{noted}x crosses. 1",
        "billing",
    ]

    view(page, "Search")
    expect(page.get_by_text("45 texts found")).to_be_visible()
    search(page, "crosses")
    expect(page.get_by_text("3 texts found")).to_be_visible()

    visit(page, "Results")
    choose(page, "Shares by", "By opened")
    page.get_by_role("button", name="3 April 2025").click()
    expect(page.locator(".st-key-results_groups")).to_contain_text("2025-05-03")
    assert project.shares(by="opened")["group"][0] == "2025-04-03"

    visit(page, "Export")
    choose(page, "Shares by", "region")
    page.mouse.click(30, 500)
    page.get_by_role("button", name="Export report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    assert "Class shares by <bdi>region</bdi>" in download.value.path().read_text("utf-8")
