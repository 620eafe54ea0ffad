from playwright.sync_api import expect

from benchmarks.driving import choose
from semisup_core import Project, load_model
from semisup_core.project.simulating.play import n_simulated
from tests.browser.screens import visit


def test_play_pauses_where_it_started_and_explain_keeps_the_method(page, library, sample):
    page.goto(f"/compare?project={sample}")
    expect(page.locator(".semisup-headline")).to_be_visible()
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
    expect(page.locator(".semisup-headline")).to_contain_text("Baseline")
    page.get_by_role("tab", name="Classes and mistakes").click()
    page.get_by_role("button", name="Explain").first.click()
    expect(page.get_by_role("combobox", name="Method")).to_have_value("Method: Baseline")
    expect(page.get_by_role("region", name="Bridge")).to_be_visible()
    page.go_back()
    expect(page.locator(".semisup-headline")).to_contain_text("Baseline")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Classes and mistakes")


def test_from_a_precision_to_a_careful_model_and_a_new_class(page, project, tickets):
    own = Project(project.workspace)
    for document_id in own.suggest_checks(60):
        own.label(document_id, project.labels[document_id - 1])
    weather = [f"storm flood {word}" for word in ["rain", "hail", "wind", "snow", "fog", "ice"]]
    new = own.add([*tickets(20, seed=1)[0], *weather])[20:]

    page.goto("/results?project=tickets")
    expect(page.get_by_text("At least 90% of the answers are right")).to_be_visible()

    visit(page, "Export")
    page.get_by_text("Answer only when sure, or hand it over").click()
    page.get_by_text("Leave a text blank").click()
    expect(page.get_by_text("At least 90% of the answers are right")).to_be_visible()
    page.get_by_role("button", name="Export model").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download model").click()
    answers = load_model(download.value.path()).predict(["invoice charge refund card", "zebra"])
    assert answers.tolist() == ["billing", None]

    visit(page, "Data")
    page.get_by_role("button", name="Make it a class").first.click()
    expect(page.get_by_text("Made the class")).to_be_visible()
    assert {*own.table()["final_label"].loc[new]} == {"Storm flood"}
