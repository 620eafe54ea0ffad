import rispy
from playwright.sync_api import expect

from semisup_core import Project
from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload
from semisup_core.project.commands import Commands
from tests.browser.screens import on_card, visit, wait_until_saved


def test_references_are_screened_and_go_out_as_ris(page, library, tickets):
    titles = [f"{text} overdraft" if at < 4 else text for at, text in enumerate(tickets(12)[0])]
    ris = "".join(
        f"TY  - JOUR\nTI  - {title}\nAB  - <b>Study</b> {at}\nPY  - 2020\nT2  - Mail\nER  - \n"
        for at, title in enumerate(titles)
    )
    workspace = library.open(library.create("review")).workspace
    Commands(workspace).add(read_table(Upload("search.ris", ris.encode())), "unlabeled")
    workspace.space(workspace.state().corpus)

    page.goto("/label?project=review")
    expect(page.locator("#text .source")).to_have_text("2020 · Mail")
    page.get_by_role("combobox", name="What to label").click()
    page.get_by_role("option", name="Find one class").click()
    page.get_by_role("textbox", name="Words to look for").fill("the overdraft")
    page.get_by_role("button", name="Start finding").click()
    expect(page.locator("#text .title mark")).to_have_text("overdraft")
    expect(page.locator("#text .abstract")).to_contain_text("<b>Study</b>")
    for _ in titles:
        shown = on_card(page)
        page.keyboard.press("1" if shown <= 4 else "2")
        expect(page.locator("#card")).not_to_have_attribute("data-document", str(shown))
    wait_until_saved(page)
    expect(page.locator("#progress")).to_have_text("4 found in 12 read, of 12")
    expect(page.locator("#score")).to_have_text("All have been read.")

    visit(page, "Export")
    expect(page.get_by_text("screened 12, prioritised by active learning")).to_be_visible()
    page.get_by_role("button", name="Export RIS").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download RIS").click()
    notes = [entry["notes"] for entry in rispy.load(download.value.path(), encoding="utf-8")]
    assert notes == [["ASReview_relevant"]] * 4 + [["ASReview_irrelevant"]] * 8


def test_a_table_is_finished_a_page_at_a_time(page, project):
    own = Project(project.workspace)
    own.label_many({id_: project.labels[id_ - 1] for id_ in own.suggest(9)})
    own.progress()
    page.goto("/results?project=tickets")
    expect(page.locator(".semisup-headline").first).to_contain_text("too few random checks")
    visit(page, "Label")  # Its first card has a suggestion, now that there is a model.
    expect(page.locator("#accept")).to_be_enabled()

    page.locator("#several").click()
    rows = page.locator("#sheet button")
    expect(rows.nth(1)).to_be_visible()
    texts = rows.locator("span").all_inner_texts()
    ids = [project.texts.index(text) + 1 for text in texts]
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_text(texts[1])  # The exception comes alone.
    wait_until_saved(page)
    labels, right = own.labels(), project.labels[ids[0] - 1]
    assert [labels.get(id_) for id_ in ids] == [right, None, *[right] * (len(ids) - 2)]
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#progress")).to_have_text("15 of 90 labeled")

    visit(page, "Results")
    page.get_by_role("button", name="Read until 95% is right").click()
    expect(page.locator("#score")).to_contain_text("for 95%")
    while batch := own.suggest(30, finish=0.95):
        own.label_many({id_: project.labels[id_ - 1] for id_ in batch})
    expect(page.locator("#score.reached")).to_contain_text("You can stop: at least 95% right")
