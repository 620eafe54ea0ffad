"""The Map screen. Its layouts are cached beforehand, so that no test waits for UMAP."""

import re
from base64 import b64decode

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.driving import choose, pick_class
from benchmarks.map_driving import drawn, lasso, on_screen, ranges
from semisup_core.methods.sulu import synthetic_examples
from semisup_core.store.events import Source
from tests.browser.screens import CENTRES, legend

AROUND_BILLING = np.array([(-1.27, -0.27), (-0.6, -0.27), (-0.6, 0.35), (-1.27, 0.35)])


@pytest.fixture
def screen(page, project):
    page.goto("/map?project=tickets")
    expect(legend(page, "billing")).to_contain_text("30")  # The predictions are in.
    return page


def bulk_labeled(workspace):
    return np.flatnonzero(workspace.state().labels.sources == Source.BULK).tolist()


def test_lasso_label_in_bulk_and_undo_without_losing_the_zoom(screen, project):
    page, workspace = screen, project.workspace
    frames = []
    devtools = page.context.new_cdp_session(page)
    devtools.on("Network.webSocketFrameReceived", lambda frame: frames.append(frame["response"]))
    devtools.send("Network.enable")

    lasso(page, AROUND_BILLING)
    expect(page.get_by_role("heading", name="30 texts selected")).to_be_visible()
    expect(page.locator(".map-words")).to_contain_text("invoice")
    expect(page.locator(".map-shares")).to_have_text("billing100%")
    handful = page.locator(".st-key-map-handful").get_by_test_id("stCheckbox")
    unlabeled = re.compile("|".join(map(re.escape, project.texts[6:90])))
    shown = handful.filter(has_text=unlabeled).first.inner_text().strip()
    exception = project.texts.index(shown)
    page.get_by_text(shown, exact=True).click()
    expect(page.get_by_role("button", name="Label all 27")).to_be_enabled()

    whole = ranges(page)
    page.mouse.move(*on_screen(page, np.array([CENTRES["billing"]]))[0])
    page.mouse.wheel(0, -200)
    page.wait_for_function(
        "low => document.querySelector('.map-plot').layout.xaxis.range[1] < low", arg=whole[1, 0]
    )
    pick_class(page, "money")
    zoomed = ranges(page)

    page.get_by_role("button", name="Label all 27").click()
    expect(page.get_by_text("Labeled 27 documents “money”")).to_be_visible()
    assert bulk_labeled(workspace) == [row for row in range(6, 90, 3) if row != exception]
    assert workspace.state().label_name(0) == "billing"
    expect(legend(page, "money")).to_be_visible()  # The model has been retrained.
    assert ranges(page) == pytest.approx(zoomed)

    choose(page, "Colour", "Colour by role")
    expect(legend(page, "Labeled in bulk")).to_contain_text("27")
    page.get_by_role("button", name="Undo").click()
    expect(legend(page, "Unlabeled")).to_contain_text("84")
    assert bulk_labeled(workspace) == []
    assert ranges(page) == pytest.approx(zoomed)
    assert np.ptp(zoomed[:, 0]) < np.ptp(whole[:, 0])

    received = b"".join(b64decode(frame["payloadData"]) for frame in frames)
    assert b"Labeled in bulk" in received
    assert project.texts[-1].encode() not in received


def test_step_through_a_sulu_neighbourhood(screen, project):
    page = screen
    walks = synthetic_examples(project.workspace.fit("sulu").training, rate=1)
    walk = min((walk for walk in walks if len(walk.members) > 2), key=lambda w: len(w.members))
    centroid = "({ data }) => data.findLast(({ marker }) => marker?.symbol === 'diamond')"

    page.get_by_text("SULU's blends").click()
    expect(page.get_by_text("drawn at the mean of their members")).to_be_visible()
    page.get_by_placeholder("Pick a labeled text").click()
    page.get_by_role("option", name=project.texts[walk.seed][:50]).click()
    for step, row in enumerate(walk.members):
        expect(page.get_by_role("heading", name=f"Step {step + 1} of")).to_be_visible()
        expect(page.locator(".map-text").last).to_have_text(project.texts[row])
        mean = project.places[list(walk.members[: step + 1])].mean(axis=0).tolist()
        page.wait_for_function(
            f"""([x, y]) => {{
              const trace = ({centroid})(document.querySelector(".map-plot"));
              return Math.hypot(trace.x[0] - x, trace.y[0] - y) < 0.001;
            }}""",
            arg=mean,
        )
        page.get_by_role("button", name="Next").click()
    rule = ["size", "other-class", "border"].index(walk.rule) + 1
    expect(page.get_by_text(f"Stopped by rule {rule}")).to_be_visible()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_read_open_search_and_save(screen, project, tmp_path):
    page = screen

    def hover_reads_the_first_text():
        page.mouse.move(*on_screen(page, project.places[:1])[0], steps=2)
        expect(page.locator(".map-hover")).to_contain_text(project.texts[0])

    hover_reads_the_first_text()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".map-text")).to_have_text(project.texts[0])
    expect(page.locator(".st-key-map-neighbours").get_by_role("button")).to_have_count(8)

    page.get_by_label("Search").fill("refund")
    page.keyboard.press("Enter")
    n_found = sum("refund" in text for text in project.texts)
    expect(page.get_by_role("heading", name=f"{n_found} texts found")).to_be_visible()
    drawn(page)

    with page.expect_download() as picture:
        page.get_by_role("button", name="Save picture").click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")
    page.get_by_role("button", name="Options").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as a web page").click()
    saved.value.save_as(tmp_path / "map.html")

    page.goto("about:blank")
    page.context.set_offline(True)
    page.goto((tmp_path / "map.html").as_uri())
    expect(legend(page, "billing")).to_be_visible()
    hover_reads_the_first_text()
