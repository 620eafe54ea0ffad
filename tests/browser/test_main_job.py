"""The whole job, as a user does it: upload, label, look, restart, export, predict."""

import subprocess
import sys

import pandas as pd
from playwright.sync_api import expect

from pages.data.contents import ROLES
from semisup_core.locations import APP_FOLDER
from tests.browser.screens import download, visit, wait_until_still

SAMPLE = APP_FOLDER / "sample_data" / "veterinary"


def test_from_three_files_to_a_model_that_predicts_the_same(page, server, tmp_path):
    page.goto("/")
    page.get_by_text("Start an empty project").click()
    page.get_by_label("Project name").fill("Animals")
    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_role("heading", name="Add texts")).to_be_visible()
    expect(page.get_by_text("Restore a backup")).to_be_hidden()
    uploader = page.locator("input[type=file]")
    for role in ("labeled", "unlabeled", "background"):
        file = SAMPLE / f"{role}.csv"
        uploader.set_input_files(file)
        adding = page.get_by_role("button", name=f"Add {len(pd.read_csv(file))} rows")
        expect(adding).to_be_visible()
        page.get_by_role("radio", name=role.capitalize(), exact=True).click()
        # The button is the role's own, so a click before it is drawn anew adds nothing.
        expect(page.get_by_text(ROLES[role])).to_have_count(2)
        wait_until_still(page)
        adding.click()
        expect(page.get_by_text(f"from {file.name}")).to_be_visible()
        expect(uploader).to_have_count(1)  # The used one stays, hidden, until the run ends.

    visit(page, "Label")
    answers = pd.read_csv(SAMPLE / "answers.csv").set_index("text")["label"]
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    typed = {}
    for _ in range(12):
        text = page.locator("#text").inner_text()
        typed[text] = answers[text]
        choice = page.locator("#choices button", has_text=typed[text])
        page.keyboard.press(choice.locator("kbd").inner_text())
    expect(page.locator("#progress")).to_have_text("97 of 578 labeled")

    visit(page, "Map")
    expect(page.locator(".js-plotly-plot canvas").first).to_be_visible()
    visit(page, "Compare")
    expect(page.get_by_role("rowheader", name="EM Learns")).to_be_visible()
    visit(page, "Explain")
    page.get_by_role("textbox", name="Text to explain").fill("british mule")
    page.keyboard.press("Enter")
    expect(page.get_by_text("donkey").first).to_be_visible()

    server.kill()
    server.start()
    page.goto("/label")
    expect(page.locator("#progress")).to_have_text("97 of 578 labeled")

    visit(page, "Export")
    model = download(page, "model", tmp_path)
    table = pd.read_csv(download(page, "table", tmp_path), keep_default_na=False)
    assert typed.items() <= dict(zip(table["text"], table["semisup_label"], strict=True)).items()

    table[["text"]].to_csv(tmp_path / "texts.csv", index=False)
    arguments = ["predict", model, "texts.csv", "--out=predicted.csv"]
    subprocess.run([sys.executable, "-m", "semisup_core", *arguments], cwd=tmp_path, check=True)
    columns = ["text", "predicted_label", "confidence"]
    predicted = pd.read_csv(tmp_path / "predicted.csv")
    pd.testing.assert_frame_equal(predicted[columns], table[columns], atol=2e-4)
