import pandas as pd
import pyreadstat
from playwright.sync_api import expect
from pptx import Presentation

from benchmarks.driving import choose
from semisup_core import Project
from semisup_core.locations import APP_FOLDER
from tests.browser.screens import (
    download,
    on_card,
    open_desk,
    visit,
    wait_until_saved,
    wait_until_still,
)

ASKED = {"text": "Why did you come?", "liked": "What do you like?", "change": "What is amiss?"}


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


def test_from_an_spss_file_to_slides(page, library, tmp_path):
    key = pd.read_csv(APP_FOLDER / "sample_data" / "survey" / "answers.csv").dropna()
    key = key[key["change_labels"] != "(none)"].head(60)
    survey = key.assign(text=key["visit"], label=key["visit_label"][:30])
    survey = survey[["age", "weight", *ASKED, "label"]]
    pyreadstat.write_sav(survey, tmp_path / "survey.sav", column_labels=ASKED)

    project = Project(library.open(library.create("survey")).workspace)
    page.goto("/?project=survey")
    page.locator("input[type=file]").set_input_files(tmp_path / "survey.sav")
    expect(page.get_by_role("button", name="Add 60 rows")).to_be_visible()
    wait_until_still(page)
    page.get_by_role("button", name="Add 60 rows").click()
    expect(page.get_by_text("from survey.sav")).to_be_visible()
    for column in ("liked", "change"):
        page.reload()  # So that no run for the last change can close the dialog.
        page.get_by_role("button", name="Ask another question").click()
        choose(page, "The new one is about", f"The column {column}: {ASKED[column]}")
        expect(page.get_by_role("textbox", name="Its name")).to_have_value(column)
        wait_until_still(page)
        page.get_by_role("button", name="Add the question").click()
        expect(page.get_by_text(f"About “{column}”")).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)

    project.question("change").allow_several_classes()
    for name, answers in (
        ("liked", key["liked_label"]),
        ("change", key["change_labels"].str.split("|")),
    ):
        project.question(name).label_many(dict(enumerate(answers[:30], 1)))
    project.train()  # Which builds the spaces sooner than the server's worker would.
    visit(page, "Label")
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    document = on_card(page)
    expect(page.locator("#question")).to_have_text("topic")
    page.keyboard.type("studying\n")
    expect(page.locator("#question")).to_have_text("liked")
    wait_until_saved(page)
    assert project.labels()[document] == "studying"

    visit(page, "Export")
    expect(page.get_by_role("button", name="Export slides")).to_be_visible()
    wait_until_still(page)
    choose(page, "Shares by", "age")
    page.keyboard.press("Escape")
    wait_until_still(page)
    slides = Presentation(download(page, "slides", tmp_path)).slides
    titles = [slide.shapes.title.text for slide in slides][1:]
    assert titles == [f"{title}{by}" for title in ASKED.values() for by in ("", ", by age")]
