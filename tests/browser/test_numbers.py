"""A file of numbers, from upload to a model that gives the app's answers."""

import pandas as pd
from playwright.sync_api import expect

from semisup_core import load_model
from semisup_core.locations import APP_FOLDER
from semisup_core.store.encoding import MARK
from tests.browser.screens import on_card, visit, wait_until_saved
from tests.browser.test_main_job import download


def test_from_a_numeric_file_to_a_model_that_predicts_the_same(page, tmp_path):
    beats = pd.read_csv(APP_FOLDER / "sample_data" / "heartbeats" / "answers.csv")[:150]
    file = tmp_path / "beats.csv"
    beats.assign(label=beats["label"][:20]).to_csv(file, sep=";", decimal=",", index=False)
    page.goto("/")
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_role("heading", name="beats")).to_be_visible()
    expect(page.get_by_text("Restore a backup")).to_be_hidden()
    expect(page.get_by_text("and more as numbers")).to_be_visible()
    page.get_by_role("button", name="Add 150 rows").click()
    expect(page.get_by_text("from beats.csv")).to_be_visible()

    visit(page, "Label")
    for _ in range(4):
        expect(page.locator("#text").get_by_alt_text("A line of t1 to t60")).to_be_visible()
        choice = page.locator("#choices button", has_text=beats["label"][on_card(page) - 1])
        page.keyboard.press(choice.locator("kbd").inner_text())
    expect(page.locator("#progress")).to_have_text("24 of 150 labeled")
    wait_until_saved(page)

    visit(page, "Explain")
    expect(page.get_by_role("heading", name="What pushed")).to_be_visible()
    expect(page.get_by_text(MARK)).to_have_count(0)

    visit(page, "Export")
    model = load_model(download(page, "model", tmp_path))
    table = pd.read_csv(download(page, "table", tmp_path))
    assert [*model.predict(beats)] == [*table["predicted_label"]]
    assert abs(model.predict_proba(beats).max(axis=1) - table["confidence"]).max() < 2e-4
    assert (table["predicted_label"] == beats["label"]).mean() > 0.8
