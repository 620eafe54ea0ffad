"""Working the screens as a user does, on a project of tickets whose map is known."""

import numpy as np
from playwright.sync_api import expect

CENTRES = {"billing": (-1, 0), "delivery": (1, 0), "login": (0, 1)}
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.3


def open_desk(context, name="tickets"):
    page = context.new_page()
    page.goto(f"/label?project={name}")
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    return page


def on_card(page):
    return int(page.locator("#card").get_attribute("data-document"))


def wait_until_saved(page):
    expect(page.locator("#saved")).to_have_text("✓ All saved")


def wait_until_still(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def visit(page, screen):
    page.get_by_role("link", name=screen, exact=True).click()


def view(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def search(page, query):
    page.get_by_role("textbox", name="Search").last.fill(query)
    page.keyboard.press("Enter")


def legend(page, name):
    return page.locator(".map-legend").get_by_role("button", name=name)


def newest_change(page):
    return page.locator(".st-key-changes")


def download(page, what, folder):
    page.get_by_role("button", name=f"Export {what}").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {what}").click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def stored_labels(workspace):
    state = workspace.state()
    return {int(state.corpus.ids[at]): state.label_name(at) for at in state.labeled}
