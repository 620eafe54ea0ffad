from playwright.sync_api import expect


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
