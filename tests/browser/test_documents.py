from playwright.sync_api import expect

from semisup_core import Project
from tests.browser.screens import open_desk, wait_until_saved

FILLER = "The parties met on the day that they had agreed, and read the minutes aloud. "
PLANTED = {
    "horse": "The horse was taken to the stable for hay and a new saddle.",
    "cat": "The cat was given a bowl of milk, and purred by the warm fire.",
}


def test_a_long_text_opens_at_its_deciding_passage_but_a_check_does_not(context, library):
    project = Project.open(library.folder / library.create("tickets"))
    names = [*PLANTED] * 10
    texts = [f"{FILLER * (60 + n)}{PLANTED[name]} {FILLER * 30}" for n, name in enumerate(names)]
    project.add(texts, "labeled", names[:4] + [None] * 16)
    project.train()

    page = open_desk(context)
    # The first card may have come before the model.
    expect(page.locator("#score")).to_have_text("Accuracy shows once there are checks")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#last")).to_contain_text("Skipped")
    wait_until_saved(page)
    passage = page.locator("#text .passage.current")
    expect(passage).to_contain_text(" was ")
    expect(passage).to_be_in_viewport()
    page.keyboard.press("End")
    expect(passage).not_to_be_in_viewport()

    page.get_by_role("combobox", name="What to label").click()
    page.get_by_role("option", name="Checks only").click()
    expect(page.locator("#card.check")).to_be_visible()
    expect(page.locator("#text .passage")).to_have_count(0)
