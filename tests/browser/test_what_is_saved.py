"""At the desk, the class that is saved is the one that the user meant."""

import pytest
from playwright.sync_api import expect

from benchmarks.driving import pick_class
from semisup_core.inputs import table_of
from semisup_core.labeling import queue
from semisup_core.project.commands import Commands
from tests.browser.screens import (
    newest_change,
    on_card,
    open_desk,
    search,
    stored_labels,
    view,
    visit,
    wait_until_saved,
)


def type_class(page, name):
    document = on_card(page)
    page.keyboard.type(name)
    page.keyboard.press("Enter")
    return document


def test_a_name_inside_another_is_a_class_of_its_own(context, project):
    page = open_desk(context)
    typed = {type_class(page, name): name for name in ("irrelevant", "relevant", "not x", "x")}
    wait_until_saved(page)
    assert typed.items() <= stored_labels(project.workspace).items()


def test_names_typed_during_a_long_outage_are_saved_and_the_end_is_said(context, project, server):
    page = open_desk(context)
    server.kill()
    expect(page.locator("#problem")).to_contain_text("isn't answering")
    typed = {}
    for number in range(24):  # Streamlit's dialog comes after about five seconds.
        name = ["refund", "courier"][number % 2]
        typed[type_class(page, name)] = name
        page.wait_for_timeout(300)
    expect(page.get_by_role("dialog")).to_have_count(0)
    for _ in range(2 * queue.DEPTH):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#text")).to_contain_text("run out of documents")
    server.start()
    wait_until_saved(page)
    assert stored_labels(project.workspace) == project.imported | typed


def test_keys_meant_for_nothing_do_not_land_on_a_document_that_arrives(context, library):
    commands = Commands(library.open(library.create("tickets")).workspace)
    commands.add(table_of("first", ["one text", "two"], ["billing", None]), "labeled")
    page = open_desk(context)
    page.keyboard.press("1")
    expect(page.locator("#text")).to_contain_text("Nothing is waiting")
    # A busy page delays its timers, so each key says that it came 50 ms after the last.
    page.evaluate("""let time = performance.now();
      window.presses = setInterval(() => document.body.dispatchEvent(Object.defineProperty(
        new KeyboardEvent("keydown", { key: "1", code: "Digit1", bubbles: true }),
        "timeStamp", { value: time += 50 })), 50)""")
    commands.add(table_of("second", ["three"]), "unlabeled")
    expect(page.locator("#text")).to_have_text("three")
    page.wait_for_timeout(500)
    page.evaluate("clearInterval(presses)")
    assert (on_card(page), list(stored_labels(commands.workspace))) == (3, [1, 2])


def test_keys_outlast_a_deleted_class_and_a_key_for_it_is_refused(context, project, server):
    page = open_desk(context)
    server.kill()
    Commands(project.workspace).delete_class(0)
    lost = on_card(page)
    page.keyboard.press("1")
    server.start()
    expect(page.locator("#problem")).to_contain_text("class has been deleted")
    expect(page.locator("#saved")).to_have_text("1 not yet saved")
    expect(page.locator("#choices kbd")).to_have_text(["2", "3"])

    other = on_card(page)
    page.keyboard.press("3")
    assert on_card(page) == lost
    page.keyboard.press("2")
    wait_until_saved(page)
    assert {other: "login", lost: "delivery"}.items() <= stored_labels(project.workspace).items()


def test_keys_work_after_choosing_a_mode_and_after_erasing(context, project):
    page = open_desk(context)
    page.get_by_role("combobox", name="What to label").click()
    page.get_by_role("option", name="Checks only").click()
    expect(page.locator("#score")).to_contain_text("±5 points")
    expect(page.locator("#card.check:not(.empty)")).to_be_visible()
    first = on_card(page)
    page.keyboard.press("1")
    page.keyboard.type("x")
    page.keyboard.press("Backspace")
    second = on_card(page)
    page.keyboard.press("2")
    third = type_class(page, "/2nd")
    wait_until_saved(page)
    given = {first: "billing", second: "delivery", third: "2nd"}
    assert stored_labels(project.workspace) == project.imported | given


def test_an_input_method_keeps_its_digits_and_its_enter(context, project):
    page = open_desk(context)
    document, devtools = on_card(page), context.new_cdp_session(page)
    devtools.send("Input.imeSetComposition", {"text": "ti", "selectionStart": 2, "selectionEnd": 2})
    for key, code in [("1", "Digit1"), ("Enter", "Enter")]:
        event = {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
        devtools.send("Input.dispatchKeyEvent", event)
    devtools.send("Input.insertText", {"text": "体育"})
    assert on_card(page) == document
    page.keyboard.press("Enter")
    wait_until_saved(page)
    assert stored_labels(project.workspace) == project.imported | {document: "体育"}


def test_history_picks_as_the_desk_does_and_undo_then_leaves_no_label(context, project):
    page = open_desk(context)
    document = type_class(page, "Sci/Tech")
    type_class(page, "login")
    page.keyboard.press("ArrowLeft")
    wait_until_saved(page)
    view(page, "History")
    pick_class(page.locator(f".st-key-document-{document}"), "del")
    expect(newest_change(page)).to_contain_text("“delivery”")
    pick_class(page.locator(".st-key-document-1"), "Sci")
    expect(newest_change(page)).to_contain_text("“Sci/Tech”")

    view(page, "Queue")
    expect(page.locator("#last")).to_contain_text("Last: delivery")
    page.keyboard.press("ArrowLeft")
    assert on_card(page) == document
    wait_until_saved(page)
    assert stored_labels(project.workspace) == project.imported | {1: "Sci/Tech"}


def test_explain_does_not_give_away_the_check_on_screen(context, project):
    page = open_desk(context)
    page.get_by_role("combobox", name="What to label").click()
    page.get_by_role("option", name="Checks only").click()
    expect(page.locator("#card.check")).to_be_visible()
    text = page.locator("#text").inner_text()
    while not project.workspace.state().labels.asked.any():
        page.wait_for_timeout(100)
    visit(page, "Explain")
    page.get_by_role("textbox", name="Text to explain").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_text("its prediction stays hidden")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_count(0)


@pytest.mark.parametrize("typed", ["", "intent 7"])
def test_on_a_small_laptop_77_classes_leave_the_keys_and_matches_in_view(context, project, typed):
    for number in range(74):
        Commands(project.workspace).add_class(f"intent_{number}_with_a_long_name")
    page = open_desk(context)
    page.set_viewport_size({"width": 1366, "height": 650})
    page.keyboard.press("1")
    page.keyboard.type(typed)
    wanted = page.locator("#others button" if typed else "#choices button")
    for part in (page.locator("#text"), page.locator("#last"), wanted.first, wanted.last):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_a_name_is_saved_whole_and_on_one_text_whatever_it_begins_with(context, project):
    page = open_desk(context)
    names = ["2024 Olympics", "401k plans", "World news", "World", "1.5 stars", "1999"]
    typed = {type_class(page, name): name for name in names}
    typed[on_card(page)] = "billing"
    page.keyboard.press("1")
    typed[type_class(page, "log")] = "login"
    wait_until_saved(page)
    assert stored_labels(project.workspace) == project.imported | typed
    assert not project.workspace.state().labels.unsure.any()


@pytest.mark.parametrize("is_several", [False, True])
def test_digits_name_their_classes_and_begin_a_name_on_the_last_text(context, library, is_several):
    commands = Commands(library.open(library.create("tickets")).workspace)
    if is_several:
        commands.allow_several_classes()
    commands.add(table_of("two", ["one text", "another"]), "unlabeled")
    for name in "4312":
        commands.add_class(name)
    page = open_desk(context)
    first = type_class(page, "2")
    last = type_class(page, "2024 Olympics")
    if is_several:
        page.keyboard.press("Enter")
    wait_until_saved(page)
    assert stored_labels(commands.workspace) == {first: "2", last: "2024 Olympics"}


def test_changes_made_while_the_server_is_down_arrive_when_it_is_back(context, project, server):
    page = open_desk(context)
    view(page, "Search")
    search(page, "parcel")
    button = page.get_by_role("button", name="Label all")
    expect(button).to_be_visible()
    found = {at + 1 for at, text in enumerate(project.texts) if "parcel" in text.split()}
    changed = min(found - project.imported.keys())
    box = page.locator(f".st-key-document-{changed}")
    expect(box.get_by_role("combobox")).to_be_visible()
    pick_class(page, "late")
    server.kill()
    button.click()
    pick_class(box, "login")
    expect(box.get_by_role("combobox")).to_have_value("Not yet saved: login")
    server.start()
    expect(newest_change(page)).to_contain_text("“login”")
    expect(box.get_by_role("combobox")).to_have_value("login")
    expected = dict.fromkeys(found, "late") | project.imported | {changed: "login"}
    assert stored_labels(project.workspace) == expected


def test_what_a_setting_starts_is_told_in_sight_of_it(page, project, encoder_folder):
    (encoder_folder / "tokenizer.json").unlink()
    Commands(project.workspace).change_settings(encoder=str(encoder_folder))
    page.goto("/?project=tickets")
    expect(notice := page.get_by_text("goes on without the encoder")).to_be_visible()
    page.get_by_role("button", name="Delete project").hover()
    expect(notice).to_be_in_viewport()
