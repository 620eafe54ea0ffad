from playwright.sync_api import expect

from benchmarks.driving import choose
from semisup_core.project.play import n_simulated


def test_play_pauses_where_it_started_and_explain_keeps_the_method(page, library, sample):
    page.goto(f"/compare?project={sample}")
    expect(page.locator(".compare-headline")).to_be_visible()
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="simulated label")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert n_simulated(library.open(sample).workspace.state()) >= 5

    page.set_viewport_size({"width": 860, "height": 850})
    page.wait_for_function(
        """() => {
          const box = (name) => document.querySelector(name)?.getBoundingClientRect();
          return box(".st-key-compare_curves")?.top >= box(".compare-table")?.bottom;
        }"""
    )

    choose(page, "Method", "Baseline")
    expect(page.locator(".compare-headline")).to_contain_text("Baseline")
    page.get_by_role("tab", name="Classes and mistakes").click()
    page.get_by_role("button", name="Explain").first.click()
    expect(page.get_by_role("combobox", name="Method")).to_have_value("Method: Baseline")
    expect(page.get_by_role("region", name="Bridge")).to_be_visible()
    page.go_back()
    expect(page.locator(".compare-headline")).to_contain_text("Baseline")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Classes and mistakes")
