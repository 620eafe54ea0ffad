"""The Explain screen, on the case that the sample was made for."""

import re

from playwright.sync_api import expect


def click_first_row(page):
    table = page.get_by_test_id("stDataFrame").last
    expect(table.locator("canvas").first).to_be_visible()
    table.click(position={"x": 100, "y": 52})


def test_from_mule_to_donkey_and_on_to_other_texts(page, sample):
    page.goto(f"/explain?project={sample}")
    boxes = page.get_by_role("textbox", name="Text to explain")
    box = boxes.first  # Streamlit keeps a replaced one until the run ends.
    expect(box).to_have_value("british mule")
    expect(page.get_by_text("It was constructed to show")).to_be_visible()
    without, with_background = (
        page.get_by_role("region", name=f"{side} the background") for side in ("Without", "With")
    )
    expect(with_background.locator(".verdict")).to_have_text("horse")
    expect(without.locator(".verdict")).not_to_have_text("horse")

    bridge = page.get_by_role("region", name="Bridge")
    expect(bridge.get_by_role("button", pressed=True)).to_have_text(re.compile("mule – Donkey"))
    expect(bridge.get_by_text("stem: donkei")).to_be_visible()
    marked = " ".join(bridge.locator("blockquote:visible").first.locator("mark").all_inner_texts())
    assert {"mule", "donkey"} == {word.rstrip("s") for word in marked.lower().split()}

    other = with_background.get_by_role("button", pressed=False).first
    title = other.locator("span").first.inner_text()
    other.click()
    expect(bridge.get_by_role("heading")).to_contain_text(title[:30])

    page.get_by_role("button", name="Pick a document").click()
    page.get_by_role("dialog").get_by_label("Search").fill("hamster")
    page.keyboard.press("Enter")
    expect(page.get_by_text(re.compile(r"^\d\d? documents"))).to_be_visible()
    click_first_row(page)
    expect(box).to_have_value(re.compile("hamster", re.IGNORECASE))

    picked = box.input_value()
    page.get_by_role("tab", name="Your own").click()
    click_first_row(page)
    expect(box).not_to_have_value(picked)
    expect(box).not_to_be_empty()
    expect(boxes).to_have_count(1)
    expect(with_background).to_be_visible()
