"""The screens of a project in which a document can have several classes."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.driving import choose, pick_class
from benchmarks.map_driving import lasso
from semisup_core import Project
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.store.events import Kind, Source
from tests.browser.screens import (
    CENTRES,
    SQUARE,
    legend,
    newest_change,
    on_card,
    open_desk,
    view,
    visit,
    wait_until_saved,
)

CLASSES = ["billing", "delivery", "login"]

# Notes what was on screen at each Enter, before the desk has seen the key.
WITNESS = """
window.seen = [];
addEventListener("keydown", ({ key }) => {
  const hasCard = (element) => element.shadowRoot?.getElementById("card");
  const root = [...document.querySelectorAll("*")].find(hasCard)?.shadowRoot;
  if (key === "Enter") seen.push(Number(root.getElementById("card").dataset.document));
}, true);
"""


@pytest.fixture
def several(project):
    Commands(project.workspace).allow_several_classes()
    return project


def test_two_classes_each_typed_fast_across_a_kill_are_stored_once(
    library, tickets, server, context
):
    workspace = library.open(library.create("tickets")).workspace
    texts, labels = tickets(600)
    Commands(workspace).add(table_of("tickets", texts, labels[:3] + [None] * 597), "labeled")
    Commands(workspace).allow_several_classes()
    workspace.space(workspace.state().corpus)
    context.add_init_script(WITNESS)
    page, typed = open_desk(context), []
    for number in range(100):
        if number == 50:
            server.kill()
        digits = sorted([number % 3, (number + 1) % 3])
        typed.append([CLASSES[digit] for digit in digits])
        for key in [*(str(digit + 1) for digit in digits), "Enter"]:
            page.keyboard.press(key)
            time.sleep(0.03)
    server.start()
    wait_until_saved(page)

    seen, log = page.evaluate("seen"), workspace.state().log
    answers = log.events[log.where(Kind.LABEL)]
    assert answers["document"][answers["source"] != Source.IMPORTED].tolist() == seen
    stored = Project(workspace).labels()
    assert len(set(seen)) == 100 and [stored[document] for document in seen] == typed


def test_ticks_suggestions_none_and_undo_at_the_desk(context, several):
    several.workspace.fit("auto")
    page = open_desk(context)
    first = on_card(page)
    for key in "121":
        page.keyboard.press(key)
    page.keyboard.type("urgent")
    page.keyboard.press("Enter")
    expect(page.locator("#accept")).to_contain_text("Save delivery, urgent")
    page.keyboard.press("Enter")
    second = on_card(page)
    page.keyboard.press("Enter")
    expect(page.locator("#last")).to_contain_text("Last: None applies")
    wait_until_saved(page)
    stored = Project(several.workspace).labels()
    assert (stored[first], stored[second]) == (["delivery", "urgent"], [])

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#accept")).to_contain_text("Save delivery, urgent")
    wait_until_saved(page)
    assert Project(several.workspace).labels().keys() == several.imported.keys()

    view(page, "History")
    pick_class(page.locator(".st-key-document-1"), "login")
    expect(newest_change(page)).to_contain_text("“billing”, “login”")
    pick_class(page.locator(".st-key-document-1"), "bill")
    expect(newest_change(page)).to_contain_text("Labeled 1 document “login”")


def test_a_lasso_adds_one_class_and_every_screen_shows_a_class(page, several, tickets):
    texts, labels = tickets(30, seed=1)
    Commands(several.workspace).add(table_of("test", texts, labels), "test")
    page.goto("/map?project=tickets")
    expect(legend(page, "Not billing")).to_be_visible()
    choose(page, "Class in view", "Class: login")
    expect(page.locator(".map-legend")).to_contain_text("Not login")
    lasso(page, SQUARE + CENTRES["login"])
    page.get_by_role("button", name="Add to all 28").click()
    expect(newest_change(page)).to_contain_text("Added “login” to 28 documents")
    state = several.workspace.state()
    assert np.flatnonzero(state.partly_labeled).tolist() == list(range(8, 90, 3))
    assert state.answer_names(8) == (["login"], ["billing", "delivery"])
    page.get_by_text("SULU's blends").click()
    expect(page.get_by_text("drawn at the mean of their members")).to_be_visible()

    visit(page, "Results")
    expect(page.get_by_text("Classes that occur together")).to_be_visible()
    visit(page, "Compare")
    expect(page.locator(".semisup-headline")).to_contain_text("Micro-F1")
    page.get_by_role("tab", name="Classes and mistakes").click()
    expect(page.get_by_text("Given wrongly", exact=True)).to_be_visible()

    visit(page, "Explain")
    page.get_by_role("textbox", name="Text to explain").fill("parcel courier late driver")
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="Class in view").first).to_have_value(
        "Class: delivery"
    )
    expect(page.locator(".verdict").last).to_have_text("delivery")


def test_a_file_with_several_classes_is_offered_as_such(page, library):
    page.goto(f"/?project={library.create('fresh')}")
    rows = (
        '{"text": "late and dear", "labels": ["late", "price"]}\n{"text": "fine", "labels": []}\n'
    )
    file = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": rows.encode()}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("Read several classes for each row").click()
    expect(page.locator(".semisup-preview")).to_contain_text("late · price")
    expect(page.get_by_text("switches the project")).to_be_visible()
    page.get_by_role("button", name="Add 2 rows").click()
    expect(page.locator(".semisup-counts")).to_contain_text("2 labeled")
    assert Project(library.open("fresh").workspace).labels() == {1: ["late", "price"], 2: []}
