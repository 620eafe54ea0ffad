"""A team's server, from the owner's link to a settled dispute."""

import time

import pytest
from playwright.sync_api import expect

from benchmarks.driving import TeamServer, pick_class
from semisup_core import Project
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.store.events import Kind, Source
from semisup_core.store.members import OWNER
from semisup_core.store.team import Team
from tests.browser.conftest import PATIENCE_MS
from tests.browser.screens import on_card, view, visit, wait_until_saved

CLASSES = ["billing", "delivery", "login"]


@pytest.fixture
def server(browser, tmp_path):
    with TeamServer(tmp_path / "projects") as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def workspace(library, tickets):
    workspace = library.open(library.create("tickets")).workspace
    texts, labels = tickets(700)
    Commands(workspace).add(table_of("tickets", texts, labels[:3] + [None] * 697), "labeled")
    workspace.space(workspace.state().corpus)
    library.set_last_opened("tickets")
    return workspace


@pytest.fixture
def join(browser):
    """Opens a link in a browser of its own, which lacks what plain HTTP lacks."""
    contexts = []

    def join(link):
        contexts.append(context := browser.new_context())
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script("delete Crypto.prototype.randomUUID")
        page = context.new_page()
        page.goto(link)
        return page

    yield join
    for context in contexts:
        context.close()


def link_for(server, workspace, name):
    return f"{server.url}/join/{Team(server.projects).invite(OWNER, name, [workspace.store.uid])}"


def at_desk(page):
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    return page


def test_three_members_label_across_a_kill_and_each_label_is_its_authors(server, workspace, join):
    Commands(workspace).change_settings(overlap_share="0.2")
    pages = {name: at_desk(join(link_for(server, workspace, name))) for name in "xyz"}
    typed = []
    for number in range(30):
        if number == 15:
            server.kill()
        for at, (name, page) in enumerate(pages.items()):
            typed.append((name, on_card(page), CLASSES[(number + at) % 3]))
            page.keyboard.press(str((number + at) % 3 + 1))
        time.sleep(0.03)
    server.start()
    for page in pages.values():
        wait_until_saved(page)
    state = workspace.state()
    events = state.log.events[state.log.where(Kind.LABEL)]
    stored = [
        (state.log.annotators[one["annotator"]], one["document"], CLASSES[one["class_id"]])
        for one in events[events["source"] != Source.IMPORTED]
    ]
    assert sorted(stored) == sorted(typed)
    assert 5 <= Project(workspace).agreement().n <= 15


def test_unsent_labels_wait_for_their_own_annotator(server, workspace, join):
    first, second = (link_for(server, workspace, name) for name in "xy")
    page = at_desk(join(first))
    page.route("**/desk/outbox", lambda route: route.abort())
    document = on_card(page)
    page.keyboard.press("2")
    page.goto(second)
    page.unroute("**/desk/outbox")
    other = on_card(at_desk(page))
    page.keyboard.press("1")
    wait_until_saved(page)
    assert {id_: votes for id_, votes in Project(workspace).votes().items() if id_ > 3} == {
        other: {"y": "billing"}
    }
    page.goto(first)
    wait_until_saved(at_desk(page))
    assert Project(workspace).votes()[document]["x"] == "delivery"


def test_the_owner_invites_settles_a_dispute_and_revokes(server, workspace, join):
    Project(workspace).describe("billing", "Invoices and refunds")
    Commands(workspace).change_settings(overlap_share="1")
    owner = join(server.owners_link)
    visit(owner, "Team")
    owner.get_by_label("Name of a new member").fill("x")
    owner.get_by_role("button", name="Make their link").click()
    member = at_desk(join(owner.locator("code").inner_text()))
    expect(member.locator("#choices")).to_contain_text("Invoices and refunds")
    expect(member.get_by_role("link", name="Export")).to_have_count(0)
    document = on_card(member)
    member.keyboard.type("new")
    expect(member.locator("#others button")).to_have_count(0)
    member.keyboard.press("Escape")
    member.keyboard.press("1")
    wait_until_saved(member)
    Project(workspace, "y").label(document, "login")
    view(member, "History")
    expect(member.get_by_role("combobox", name="Find or create a class")).to_have_value("billing")
    member.goto(f"{server.url}/export?project=tickets")
    at_desk(member)

    owner.get_by_role("button", name="Settle disputes").click()
    expect(owner.locator("#kind")).to_have_text("x: billing · y: login")
    owner.keyboard.press("2")
    expect(owner.locator("#text")).to_contain_text("no disputes")
    assert Project(workspace).labels()[document] == "delivery"
    view(owner, "History")
    pick_class(owner.locator(f".st-key-document-{document}"), "login")
    while Project(workspace).labels()[document] != "login":
        owner.wait_for_timeout(100)
    assert Project(workspace).votes()[document].keys() == {"x", "y"}

    visit(owner, "Team")
    expect(owner.get_by_text("Krippendorff's alpha")).to_be_visible()
    member.goto(server.url)
    view(member, "History")
    expect(member.get_by_role("combobox", name="Show")).to_be_visible()
    owner.get_by_role("button", name="Revoke").click()
    owner.get_by_role("button", name="Revoke for good").click()
    expect(member.get_by_text("not a member of the team")).to_be_visible()

    laptop = join(server.owners_link)
    expect(laptop.get_by_role("link", name="Team")).to_be_visible()
    owner.get_by_role("button", name="Sign out my other browsers").click()
    expect(laptop.get_by_text("not a member of the team")).to_be_visible()
    expect(owner.get_by_text("They are signed out")).to_be_visible()
