"""Search, lasso and undo label exactly what was on screen, and once."""

import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.driving import pick_class
from benchmarks.map_driving import lasso
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.changes import recent_changes
from semisup_core.project.commands import Commands
from tests.browser.screens import (
    CENTRES,
    SQUARE,
    legend,
    newest_change,
    search,
    stored_labels,
    view,
    visit,
)


def n_steps(project):
    return recent_changes(project.workspace, of_classes=False, n=0)[1]


def with_word(project, word):
    return {at + 1 for at, text in enumerate(project.texts) if word in text.split()}


def open_map(page):
    page.goto("/map?project=tickets")
    expect(page.locator(".map-legend")).to_contain_text("Predicted")


def test_a_changed_query_labels_nothing_and_a_double_click_labels_once(page, project):
    page.goto("/label?project=tickets")
    view(page, "Search")
    search(page, "parcel")
    pick_class(page, "late")
    page.get_by_role("textbox", name="Search").fill("refund")
    page.get_by_role("button", name="Label all").click()
    expect(page.get_by_text("Nothing was labeled")).to_be_visible()
    assert n_steps(project) == 0

    found = with_word(project, "refund") - project.imported.keys()
    page.get_by_role("button", name=f"Label all {len(found)}").dblclick()
    expect(newest_change(page)).to_contain_text(f"Labeled {len(found)} documents “late”")
    assert stored_labels(project.workspace) == project.imported | dict.fromkeys(found, "late")
    assert n_steps(project) == 1

    page.get_by_role("button", name="Why?").first.click()
    expect(page.get_by_role("region", name="Bridge")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("textbox", name="Search")).to_have_value("refund")


def test_every_earlier_change_can_be_undone_and_a_double_click_undoes_one(page, project):
    for name in "abcdef":
        Commands(project.workspace).add_class(name)
    page.goto("/codebook?project=tickets")
    undo = newest_change(page).get_by_role("button", name="Undo")
    undo.hover()
    page.mouse.down()
    page.mouse.up()
    expect(newest_change(page)).to_contain_text("Added “e”")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Earlier").click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(5)
    page.get_by_role("button", name="Undo").last.click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(4)
    names = [entry.name for entry in project.workspace.state().classes.by_id.values()]
    assert names[3:] == list("bcde")


def test_a_selection_outlasts_another_screen_and_obeys_the_legend(page, project):
    open_map(page)
    search(page, "refund")
    found = with_word(project, "refund")
    expect(page.get_by_role("heading", name=f"{len(found)} texts found")).to_be_visible()
    legend(page, "billing").click(modifiers=["Shift"])
    n_billing = sum(project.labels[id_ - 1] == "billing" for id_ in found)
    expect(page.get_by_text(f"leaves out {n_billing} in groups")).to_be_visible()
    legend(page, "billing").click(modifiers=["Shift"])
    lasso(page, SQUARE + CENTRES["billing"])
    selected = page.get_by_role("heading", name=f"{n_billing} texts selected")
    expect(selected).to_be_visible()

    visit(page, "Export")
    expect(page.get_by_role("heading", name="Backup")).to_be_visible()
    visit(page, "Map")
    expect(selected).to_be_visible()
    expect(page.get_by_role("textbox", name="Search")).to_have_value("refund")


def test_a_lasso_counts_what_it_replaces_and_its_undo_outlasts_a_reload(page, project):
    earlier = list(range(7, 37, 3))
    Commands(project.workspace).label_in_bulk(plan_bulk(project.workspace.state(), earlier), 0)
    before = stored_labels(project.workspace)
    open_map(page)
    lasso(page, SQUARE + CENTRES["billing"])
    expect(page.get_by_text("It replaces 10 earlier labels")).to_be_visible()
    pick_class(page, "money")
    page.get_by_role("button", name="Label all 28").click()
    expect(newest_change(page)).to_contain_text("Labeled 28 documents “money”")
    page.reload()
    newest_change(page).get_by_role("button", name="Undo").click()
    expect(newest_change(page)).to_contain_text("Labeled 10 documents")
    assert stored_labels(project.workspace) == before


def test_the_map_and_compare_follow_a_class_edit_in_another_tab(context, project, tickets):
    Commands(project.workspace).label([*range(7, 40, 3)], "billing")  # These outweigh the checks.
    Commands(project.workspace).label(Commands(project.workspace).draw_checks(6), "login")
    on_map, on_compare = context.new_page(), context.new_page()
    on_map.goto("/map?project=tickets")
    expect(on_map.locator(".map-legend")).to_contain_text("Predicted")
    lasso(on_map, SQUARE + CENTRES["billing"])
    picker = on_map.get_by_role("combobox", name="Find or create a class")
    expect(picker).to_have_value("billing")
    on_compare.goto("/compare?project=tickets")
    on_compare.get_by_role("tab", name="Classes and mistakes").click()
    cell = on_compare.get_by_role("combobox", name="Documents of one cell")
    expect(cell).to_have_value(re.compile("^login"))

    Commands(project.workspace).edit_class(2, "access", "")
    Commands(project.workspace).delete_class(0)
    expect(cell).to_have_value(re.compile("^access"))
    expect(legend(on_map, "billing")).to_have_count(0)
    expect(picker).to_have_value("")
    expect(on_map.get_by_role("button", name="Label all")).to_be_disabled()
    assert np.isin(project.workspace.state().labels.classes, [-1, 1, 2]).all()
