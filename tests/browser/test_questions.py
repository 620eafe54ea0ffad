from playwright.sync_api import expect

from semisup_core import Project
from tests.browser.screens import on_card, open_desk, wait_until_saved


def test_a_texts_questions_come_in_turn_and_one_undo_takes_them_back(context, project):
    own = Project(project.workspace)
    reason = own.question("reasons", multi_label=True, only_if=("label", "billing"))
    mood = own.question("mood")
    for question, name in ((reason, "fee"), (reason, "refund"), (mood, "calm")):
        question.describe(name)
    page = open_desk(context)
    asked, first = page.locator("#question"), on_card(page)
    expect(asked).to_have_text("label")
    page.keyboard.type("billing\n")
    expect(asked).to_have_text("reasons")
    page.keyboard.type("fee\nrefund\n\n")
    expect(asked).to_have_text("mood")
    page.keyboard.type("calm\nlogin\n")
    expect(asked).to_have_text("mood")  # The second text has no reasons.
    second = on_card(page)
    wait_until_saved(page)
    assert (own.labels()[first], own.labels()[second]) == ("billing", "login")
    assert (reason.labels(), mood.labels()) == ({first: ["fee", "refund"]}, {first: "calm"})

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#card")).to_have_attribute("data-document", str(first))
    expect(asked).to_have_text("label")
    wait_until_saved(page)
    assert (own.labels(), reason.labels(), mood.labels()) == (project.imported, {}, {})
