"""The Data and Export screens, as a user goes through them."""

from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import choose
from semisup_core.files.reading import read_table

INPUTS = Path(__file__).parents[1] / "files" / "inputs"


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").last.set_input_files(file)


def download(page, thing, folder):
    press(page, f"Export {thing}")
    with page.expect_download() as started:
        press(page, f"Download {thing}")
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_from_an_empty_start_to_an_export_and_back(page, library, tmp_path):
    page.goto("/")
    press(page, "Create project")
    expect(page.get_by_text("A project needs a name")).to_be_visible()
    page.get_by_label("Project name").fill("Tickets")
    press(page, "Create project")
    expect(page.get_by_role("heading", name="Add texts")).to_be_visible()
    preview, counts = page.locator(".semisup-preview"), page.locator(".semisup-counts")

    upload(page, "broken.csv", (INPUTS / "unclosed-quote.csv").read_bytes())
    expect(page.get_by_role("alert")).to_contain_text("line 3")
    press(page, "Remove broken.csv")
    expect(page.get_by_role("alert")).to_have_count(0)

    mail = "Subject;Body;Team;Site\nCafé;I was charged twice;pay;north\nLink;It is dead;web;south\n"
    upload(page, "mail.csv", mail.encode("cp1252"))
    expect(page.get_by_text("2 rows, no labels")).to_be_visible()
    page.get_by_text("Doesn't look right?").click()
    choose(page, "Encoding", "windows-1251")
    expect(page.get_by_text("semicolon, windows-1251")).to_be_visible()
    choose(page, "Text column", "Subject")
    page.keyboard.press("Escape")
    expect(preview).to_contain_text("I was charged twice Cafй")
    page.get_by_role("radio", name="Labeled", exact=True).click()
    choose(page, "Label column", "Team")
    expect(preview).to_contain_text("web")
    press(page, "Add 2 rows")
    expect(counts).to_contain_text("2 labeled")

    expect(preview).to_have_count(0)  # The run has ended, and taken the used widgets with it.
    expect(page.locator("input[type=file]")).to_have_count(1)
    page.get_by_role("tab", name="Paste text").click()
    page.get_by_label("One text on each line").fill("Charged again, sadly\nDead link\nLate")
    press(page, "Preview")
    press(page, "Add 3 rows")
    expect(counts).to_contain_text("3 unlabeled")

    page.get_by_role("link", name="Export").click()
    expect(page.get_by_text("Up to date")).to_be_visible()
    choose(page, "Format", "Excel")
    rows = read_table(download(page, "table", tmp_path)).rows
    assert [row.label for row in rows] == ["pay", "web", None, None, None]
    assert [row.cells["predicted_label"] for row in rows[:2]] == ["pay", "web"]
    backup = download(page, "backup", tmp_path)
    expect(page.get_by_text(backup.name)).to_be_visible()

    page.get_by_role("link", name="Data").click()
    page.locator("summary", has_text="Pasted text").click()  # The import's banner names it too.
    press(page, "Remove")
    press(page, "Remove from project")
    expect(counts).to_contain_text("0 unlabeled")

    press(page, "New project")
    page.get_by_text("Restore a backup").click()
    upload(page, backup.name, backup.read_bytes())
    expect(counts).to_contain_text("3 unlabeled")
    assert sorted(library.names()) == ["tickets", "tickets-2"]

    press(page, "Delete project")
    press(page, "Delete for good")
    press(page, "Open another")
    press(page, "tickets")
    expect(counts).to_contain_text("0 unlabeled")
    assert library.names() == ["tickets"]
