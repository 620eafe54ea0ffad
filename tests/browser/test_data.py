"""The Data and Export screens, as a user goes through them."""

from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import choose
from semisup_core.files.reading import read_table
from semisup_core.project.commands import Commands
from tests.browser.screens import wait_until_still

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
    page.get_by_text("Start an empty project").click()
    press(page, "Create project")
    expect(page.get_by_text("A project needs a name")).to_be_visible()
    page.get_by_label("Project name").fill("Tickets")
    press(page, "Create project")
    expect(page.get_by_role("heading", name="Add texts")).to_be_visible()
    preview, counts = page.locator(".semisup-preview"), page.locator(".semisup-counts")
    expect(page.get_by_role("checkbox", name="the encoder")).to_be_checked()
    page.get_by_text("Use a ready-made language model").click()
    expect(page.get_by_role("combobox", name="Encoder")).to_have_count(0)
    wait_until_still(page)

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
    expect(page.get_by_text("Up to date").first).to_be_visible()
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


def test_a_file_added_again_says_what_is_new_and_its_removal_what_goes(page, project):
    page.goto("/?project=tickets")
    rows = [
        f"{text},{label}" for text, label in zip(project.texts[:8], project.labels, strict=False)
    ]
    upload(page, "more.csv", "\n".join(["text,label", *rows, "a new text,login"]).encode())
    expect(page.get_by_text("1 new, 2 changed, 6 already here")).to_be_visible()
    press(page, "Add 9 rows")
    expect(page.locator(".semisup-counts")).to_contain_text("9 labeled")

    Commands(project.workspace).label([20, 21], "login")
    expect(page.locator(".semisup-counts")).to_contain_text("11 labeled")
    page.locator("summary", has_text="90 rows").click()
    page.get_by_role("button", name="Remove").last.click()
    expect(page.get_by_role("dialog")).to_contain_text("takes 82 rows")
    expect(page.get_by_role("dialog")).to_contain_text("You gave those rows 2 labels")
    page.keyboard.press("Escape")

    page.get_by_label("Project name").fill("Renamed")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Renamed")).to_be_visible()


def test_a_previewed_file_never_lands_in_another_project(page, project, library):
    library.set_last_opened(other := library.create("other"))
    page.goto("/?project=tickets")
    upload(page, "more.csv", b"text\nthe parcel is late\nthe bill is wrong\n")
    adding = page.get_by_role("button", name="Add 2 rows")
    adding.hover()
    library.delete("tickets")
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text("has been deleted or moved")).to_be_visible()
    assert library.open(other).workspace.imports() == []


def test_export_waits_for_the_encoder_and_says_when_it_failed(page, project, encoder_folder):
    workspace = project.workspace
    Commands(workspace).change_settings(encoder=str(encoder_folder))
    entry = workspace.results.path(workspace.space_job(), workspace.state().corpus)
    exporting = page.get_by_role("button", name="Export model")
    with workspace.results.cache.building(entry):  # Holds the worker up.
        page.goto("/export?project=tickets")
        expect(page.get_by_role("button", name="Export backup")).to_be_visible()
        page.wait_for_timeout(3000)
        expect(exporting).to_be_disabled()
        expect(page.get_by_text("Up to date")).to_have_count(0)
        (encoder_folder / "tokenizer.json").unlink()
    expect(exporting).to_be_enabled()
    card = page.get_by_test_id("stColumn").filter(has=exporting)
    expect(card).to_contain_text("without the encoder")
    press(page, "Turn the encoder off")
    expect(page.get_by_text("without the encoder")).to_have_count(0)
    assert workspace.settings().encoder is None


def test_the_preview_asks_which_column_is_the_label_and_only_once(page, library):
    def upload(month):
        rows = (f"Answer {n} of {month} about the flight,{'AB'[n % 2]}" for n in range(8))
        content = "\n".join(["text,Team", *rows]).encode()
        file = {"name": f"{month}.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").last.set_input_files(file)

    library.create("survey")
    page.goto("/?project=survey")
    question = page.get_by_role("radiogroup", name="Does a column hold the classes")
    upload("May")
    expect(page.get_by_text("8 rows, no labels")).to_be_visible()
    question.get_by_text("Team").click()
    expect(page.get_by_text("8 rows, 8 labeled with 2 classes")).to_be_visible()
    page.get_by_role("button", name="Add 8 rows").click()
    expect(page.locator(".semisup-counts")).to_contain_text("8 labeled")

    expect(page.locator(".semisup-preview")).to_have_count(0)
    expect(page.locator("input[type=file]")).to_have_count(1)
    upload("June")
    expect(page.get_by_text("Read as May.csv was")).to_be_visible()
    expect(page.get_by_text("8 rows, 8 labeled with 2 classes")).to_be_visible()
    expect(question).to_have_count(0)
