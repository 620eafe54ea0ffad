"""Texts and classes that look like HTML, Markdown or formulas show as typed everywhere."""

import re
from pathlib import Path

from playwright.sync_api import expect

from semisup_core.files.reading import read_table
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands

MARKUP_FILE = Path(__file__).parents[1] / "files" / "inputs" / "markup.csv"
MARKUP = read_table(MARKUP_FILE)
TEXTS = [row.text for row in MARKUP.rows]
CLASSES = [row.label for row in MARKUP.rows]
RENDERED = 'img[src="x"], img[src="logo.png"], .katex, b:text-is("sheet"), strong:text-is("web")'


def shows_as_typed(page, strings):
    for string in strings:
        # Markdown is kept from finding its own codes by an invisible word joiner.
        typed = re.compile("\u2060?".join(map(re.escape, string)).replace("/", r"\/"))
        expect(page.get_by_text(typed).filter(visible=True).first).to_be_visible()
    assert page.locator(RENDERED).count() == 0


def test_markup_stays_text_on_every_screen_and_in_the_report(page, library, tickets, tmp_path):
    workspace = library.open(library.create("<b>sheet</b> **web**")).workspace
    Commands(workspace).add(table_of("![logo](logo.png)", tickets(30)[0]), "unlabeled")
    Commands(workspace).add(table_of("test", [f"{text} too" for text in TEXTS], CLASSES), "test")
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    def visit(screen):
        page.get_by_role("link", name=screen, exact=True).click()

    page.goto(f"/?project={workspace.folder.name}")
    page.locator("input[type=file]").set_input_files(MARKUP_FILE)
    shows_as_typed(page, [*TEXTS, *CLASSES, "![logo](logo.png)", "<b>sheet</b> **web**"])
    page.get_by_role("button", name="Add 3 rows").click()
    expect(page.get_by_text("Added 3 rows")).to_be_visible()
    workspace.space(workspace.state().corpus)

    visit("Label")
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    shows_as_typed(page, CLASSES)

    visit("Results")
    shows_as_typed(page, CLASSES)

    visit("Explain")
    expect(page.get_by_role("heading", name="Explain")).to_be_visible()
    page.get_by_label("Text to explain").fill(TEXTS[1])
    page.keyboard.press("Enter")
    expect(page.get_by_role("tab", name="Why this answer")).to_be_visible()
    shows_as_typed(page, [TEXTS[1], CLASSES[1]])

    visit("Export")
    expect(page.get_by_text("Up to date").first).to_be_visible()
    page.get_by_role("button", name="Export report").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download report").click()
    started.value.save_as(report := tmp_path / "report.html")
    page.get_by_role("button", name="Model card").click()
    shows_as_typed(page, CLASSES)
    page.keyboard.press("Escape")

    visit("Map")
    expect(page.locator("canvas").first).to_be_attached()
    shows_as_typed(page, CLASSES)

    page.goto(report.as_uri())
    expect(page.locator("canvas").first).to_be_attached()
    shows_as_typed(page, [*TEXTS, *CLASSES])
    assert not [url for url in requested if url.endswith(("/x", "/logo.png"))]
