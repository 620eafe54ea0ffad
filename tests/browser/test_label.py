import time
from collections import Counter

import pytest
from playwright.sync_api import expect

from semisup_core import Project
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.store.events import Kind, Source
from tests.browser.screens import wait_until_saved

CLASSES = ["billing", "delivery", "login"]

# Notes what was on screen at each digit, before the desk has seen the key.
WITNESS = """
window.seen = [];
addEventListener("keydown", ({ key }) => {
  const hasCard = (element) => element.shadowRoot?.getElementById("card");
  const root = [...document.querySelectorAll("*")].find(hasCard);
  if (/^\\d$/.test(key)) seen.push([root.shadowRoot.getElementById("card").dataset.document, key]);
}, true);
"""


@pytest.fixture
def project(library, tickets):
    workspace = library.open(library.create("tickets")).workspace
    texts, labels = tickets(600)
    Commands(workspace).add(table_of("tickets", texts, labels[:3] + [None] * 597), "labeled")
    workspace.space(workspace.state().corpus)
    return workspace


def open_desk(context, name="tickets"):
    page = context.new_page()
    page.add_init_script(WITNESS)
    page.goto(f"/label?project={name}")
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    return page


def type_labels(pages, n, start=0):
    for number in range(start, start + n):
        for page in pages:
            page.keyboard.press(str(number % 3 + 1))
        time.sleep(0.03)


def seen_on(page):
    return [(int(document), CLASSES[int(key) - 1]) for document, key in page.evaluate("seen")]


def stored(workspace):
    state = workspace.state()
    events = state.log.events[state.log.where(Kind.LABEL)]
    return [
        (int(event["document"]), state.classes.name(state.classes.current[event["class_id"]]))
        for event in events[events["source"] != Source.IMPORTED]
    ]


def test_fast_typing_during_training_and_across_a_kill_stores_each_label_once(
    project, server, context
):
    page = open_desk(context)
    type_labels([page], 50)
    server.kill()
    type_labels([page], 50, start=50)
    expect(page.locator("#saved")).to_contain_text("not yet saved")
    expect(page.locator("#problem")).to_contain_text("isn't answering")
    server.start()
    wait_until_saved(page)

    seen = seen_on(page)
    assert len(dict(seen)) == 100
    assert stored(project) == seen
    assert 15 <= len(project.state().checks.answered) <= 25


def test_two_tabs_get_different_documents_and_lose_none(project, context):
    pages = [open_desk(context), open_desk(context)]
    type_labels(pages, 50)
    for page in pages:
        wait_until_saved(page)
    seen = seen_on(pages[0]) + seen_on(pages[1])
    assert len(dict(seen)) == 100
    assert Counter(stored(project)) == Counter(seen)


def test_a_closed_tabs_labels_arrive_after_a_merge_with_another_project_open(
    project, library, server, context
):
    page = open_desk(context)
    server.kill()
    type_labels([page], 9)
    seen = seen_on(page)
    page.close()
    Commands(project).merge_class(0, 1)
    other = library.open(library.create("other")).workspace
    server.start()

    page = context.new_page()
    page.goto("/?project=other")
    page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('outbox'))")
    assert stored(project) == [(id_, name.replace("billing", "delivery")) for id_, name in seen]
    assert len(other.state().log) == 0


def test_from_no_classes_with_undo_skip_and_a_refresh(library, tickets, context):
    workspace = library.open(library.create("fresh")).workspace
    Commands(workspace).add(table_of("tickets", tickets(60)[0]), "unlabeled")
    page = open_desk(context, "fresh")
    card = page.locator("#card")
    shown = []
    for typed, key in [
        ("refund", "Enter"),
        ("courier", "Enter"),
        ("", "1"),
        ("", "."),
        ("cou", "Enter"),
    ]:
        shown.append(int(card.get_attribute("data-document")))
        page.keyboard.type(typed)
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    wait_until_saved(page)
    expected = zip(shown, ["refund", "courier", "refund", None, "courier"], strict=True)
    assert stored(workspace) == [pair for pair in expected if pair[1]]
    assert workspace.state().labels.unsure.sum() == 1

    for document in shown[:1:-1]:
        page.keyboard.press("ArrowLeft")
        expect(card).to_have_attribute("data-document", str(document))
    page.keyboard.press("2")
    expect(card).to_have_attribute("data-document", str(shown[3]))
    wait_until_saved(page)
    assert stored(workspace)[2:] == [(shown[2], "courier")]
    assert not workspace.state().labels.unsure.any()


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


def test_a_definition_outlasts_a_change_elsewhere_and_is_read_at_the_desk(page, project):
    elsewhere = Project(project)
    elsewhere.describe("billing", parent="Money")
    with page.expect_websocket() as socket:
        page.goto("/codebook?project=tickets")
    expect(page.locator(".codebook-node").last).to_contain_text("predicted")
    page.get_by_role("button", name="Edit").last.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("What to leave out").fill("<b>Parcels</b>")
    elsewhere.describe("another")
    for _ in range(12):  # Polls, each of which finds the change.
        socket.value.wait_for_event("framesent")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()
    expect(page.locator(".codebook-node").first).to_contain_text("another")

    desk = open_desk(page.context)
    desk.keyboard.type("money")
    expect(desk.locator("#definition")).to_have_text("billing: Leave out: <b>Parcels</b>")
    desk.keyboard.press("Enter")
    expect(desk.locator("#last")).to_contain_text("billing")
    wait_until_saved(desk)
    assert [*elsewhere.labels().values()].count("billing") == 2
