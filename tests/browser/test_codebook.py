from playwright.sync_api import expect

from semisup_core import Project
from tests.browser.screens import open_desk, wait_until_saved


def test_a_definition_outlasts_a_change_elsewhere_and_is_read_at_the_desk(page, project):
    elsewhere = Project(project.workspace)
    elsewhere.describe("billing", parent="Money")
    page.goto("/codebook?project=tickets")
    expect(page.locator(".codebook-node").last).to_contain_text("predicted")
    page.get_by_role("button", name="Edit").last.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("What to leave out").fill("<b>Parcels</b>")
    elsewhere.describe("another")
    expect(page.locator(".codebook-node").first).to_contain_text("another")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()

    desk = open_desk(page.context)
    desk.keyboard.type("money")
    expect(desk.locator("#definition")).to_have_text("billing: Leave out: <b>Parcels</b>")
    desk.keyboard.press("Enter")
    expect(desk.locator("#last")).to_contain_text("billing")
    wait_until_saved(desk)
    assert [*elsewhere.labels().values()].count("billing") == 3
