"""A seeded walk over the screens. The store must end up holding just what they reported."""

import json
import os
import re
from random import Random

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from benchmarks.driving import pick_class
from benchmarks.map_driving import lasso
from semisup_core.cli import semisup
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from tests.browser.screens import (
    CENTRES,
    SQUARE,
    newest_change,
    on_card,
    open_desk,
    search,
    stored_labels,
    view,
    visit,
    wait_until_saved,
)

SEEDS = range(int(os.environ.get("SEMISUP_WALKS", 1)))


class Walk:
    """`steps` has each labeling that the screens reported: its documents, class and whether bulk.

    A class is known by the first name that it had, and `names` says what it is called now.
    """

    def __init__(self, context, server, project, rng):
        self.context, self.server, self.project, self.rng = context, server, project, rng
        self.page = open_desk(context)
        self.steps = [([id_], name, False) for id_, name in project.imported.items()]
        self.names = {name: name for name in CENTRES}

    def labels(self):
        last = {id_: (name, bulk) for ids, name, bulk in self.steps for id_ in ids}
        return {id_: (self.names[name], bulk) for id_, (name, bulk) in last.items()}

    def some_class(self):
        return self.rng.choice(sorted(set(self.names.values())))

    def report(self, ids, name, bulk=False):
        self.steps.append((ids, next(old for old, now in self.names.items() if now == name), bulk))

    def go(self, name):
        if "/label" not in self.page.url:  # A click would draw the desk anew, at some later moment.
            visit(self.page, "Label")
        view(self.page, name)
        if name == "Queue":
            expect(self.page.locator("#card:not(.empty)")).to_be_visible()
            expect(self.page.locator("#choices button")).to_have_count(len({*self.names.values()}))

    def press_keys(self, page):
        for _ in range(self.rng.randint(2, 4)):
            expect(page.locator("#choices button").first).to_be_visible()
            button = self.rng.choice(page.locator("#choices button").all())
            self.report([on_card(page)], button.locator(".name").inner_text())
            page.keyboard.press(button.locator("kbd").inner_text())

    def label(self):
        self.go("Queue")
        self.press_keys(self.page)
        if self.rng.random() < 0.5:
            self.page.keyboard.press("ArrowLeft")
            assert [on_card(self.page)] == self.steps.pop()[0]
        wait_until_saved(self.page)

    def label_all(self, ids):
        ids = [id_ for id_ in ids if self.labels().get(id_, (None, True))[1]]
        name = self.some_class()
        button = self.page.get_by_role("button", name=f"Label all {len(ids)}", exact=True)
        expect(button).to_be_visible()
        if all(self.labels().get(id_) == (name, True) for id_ in ids):
            return
        pick_class(self.page, name)
        button.dblclick()
        expect(newest_change(self.page)).to_contain_text(re.compile(f" {len(ids)} doc.* “{name}”"))
        self.report(ids, name, bulk=True)

    def search(self):
        self.go("Search")
        words = self.rng.sample(self.rng.choice(self.project.texts).split()[:4], 2)
        search(self.page, " ".join(f'"{word}"' for word in words))
        texts = self.project.texts
        ids = [at + 1 for at, text in enumerate(texts) if set(words) <= set(text.split())]
        expect(self.page.locator(f".st-key-document-{ids[0]}")).to_be_visible()
        self.label_all(ids)

    def lasso(self):
        visit(self.page, "Map")
        topic = self.rng.choice(list(CENTRES))
        expect(self.page.locator(".map-legend")).to_contain_text("Predicted")
        lasso(self.page, SQUARE + CENTRES[topic])
        self.label_all([at + 1 for at, name in enumerate(self.project.labels) if name == topic])
        self.undo(here=True)

    def undo(self, *, here=False):
        if len(self.steps) > len(self.project.imported):
            here or self.go("History")
            button = newest_change(self.page).locator("[class*=st-key-undo-]").first
            expect(newest_change(self.page)).to_contain_text(f" {len(self.steps.pop()[0])} doc")
            (key,) = re.findall(r"st-key-undo-\S+", button.get_attribute("class"))
            button.get_by_role("button").click()
            expect(self.page.locator(f".{key}")).to_have_count(0)

    def edit_a_class(self):
        visit(self.page, "Codebook")
        old, others = self.some_class(), sorted(set(self.names.values()))
        self.page.get_by_role("button", name="Edit").nth(others.index(old)).click()
        dialog, others = self.page.get_by_role("dialog"), [name for name in others if name != old]
        if len(others) > 1 and self.rng.random() < 0.5:
            dialog.get_by_role("tab", name="Merge or delete").click()
            dialog.get_by_role("combobox", name="Merge into").click()
            self.page.get_by_role("option", name=(new := others[0])).click()
            dialog.get_by_role("button", name="Merge", disabled=False).click()
        else:
            dialog.get_by_label("Name", exact=True).fill(new := f"{old}x")
            dialog.get_by_role("button", name="Save").click()
        expect(dialog).to_be_hidden()
        self.names = {first: new if now == old else now for first, now in self.names.items()}

    def reload(self):
        self.page.reload()

    def second_tab(self):
        other = open_desk(self.context)
        self.press_keys(other)
        wait_until_saved(other)
        other.close()

    def restart(self):
        self.go("Queue")
        self.server.kill()
        self.press_keys(self.page)
        self.server.start()
        wait_until_saved(self.page)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_store_and_the_command_agree_with_the_screens(context, server, project, tickets, seed):
    Commands(project.workspace).add(table_of("test", *tickets(60, seed=1)), "test")
    rng = Random(seed)
    walk = Walk(context, server, project, rng)
    moves = [walk.label, walk.search, walk.lasso, walk.undo, walk.edit_a_class, walk.second_tab]
    for move in rng.sample([*moves, *moves, walk.reload, walk.restart], 14):
        move()
        found = stored_labels(project.workspace)
        assert found == {id_: name for id_, (name, _) in walk.labels().items()}, move.__name__

    page = walk.page
    visit(page, "Compare")
    flags = [f"--project={project.workspace.folder}", "--json"]
    printed = json.loads(CliRunner().invoke(semisup, ["compare", *flags]).stdout)
    expect(page.locator(".semisup-headline")).to_contain_text(f"Measured on {printed['n']} ")
    accuracies = [re.compile(f"^{method['accuracy']:.1%}") for method in printed["methods"]]
    expect(page.locator(".compare-table td:first-of-type")).to_have_text(accuracies)
    reasons = [finding["reason"] for finding in printed["questions"].values()]
    expect(page.locator(".compare-finding small")).to_have_text(reasons)
