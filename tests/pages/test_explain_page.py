import json
import re
import time
from html import unescape

import pytest
from streamlit.testing.v1 import AppTest

from pages.common.session import TEXT_TO_EXPLAIN
from pages.explain import drawing
from pages.explain.choosing import TAB
from semisup_core import Project
from semisup_core.explanation.explaining import Pair, Reasons
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE
from semisup_core.runtime.workspace import Workspace

TABS = {
    "What the background changes": "Without the",
    "Why this answer": "The words that pushed",
    "Nearest words": "Without the",
    "Your own “mule” cases": "changes the answer",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv(PROJECTS_VARIABLE, str(tmp_path))
    return Project.create(tmp_path / "texts")


def words_on(app):
    sheets = [
        json.loads(part.proto.json or "{}").get("html", "") for part in app.get("bidi_component")
    ]
    written = [part.value for part in (*app.markdown, *app.caption, *app.info, *app.error)]
    return " ".join(unescape(re.sub("<[^>]*>", "", " ".join(sheets + written))).split())


def screen_showing(wanted, tmp_path, text, tab=None):
    workspace = Workspace(tmp_path / "texts")
    workspace.space(workspace.state().corpus)  # Spares the app a worker process.
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60)
    app.session_state["project"] = "texts"
    app.session_state[TEXT_TO_EXPLAIN] = text
    return wait_for(wanted, app.run().switch_page("pages/explain/page.py"), tab)


def wait_for(wanted, app, tab=None):
    for _ in range(300):
        if tab:
            app.session_state[TAB] = tab
        assert not app.run().exception
        if wanted in words_on(app):
            return app
        time.sleep(0.1)
    pytest.fail(f"{wanted!r} never came: {words_on(app)}")


def test_a_text_from_another_screen_is_explained(project, tickets, tmp_path):
    texts, labels = tickets(60)
    project.add(texts, "labeled", labels[:12] + [None] * 48)
    app = screen_showing("With the unlabeled text", tmp_path, "password\nlocked")
    assert app.text_input[0].value == "password locked"
    wait_for("Auto says login", app)  # The answer and the tabs are fitted apart.
    assert "its unlabeled texts play that part" in words_on(app)
    assert "Auto says delivery" in words_on(app.text_input[0].input("late parcel").run())
    assert "Type a text" in words_on(app.text_input[0].input("").run())


@pytest.mark.parametrize("text", ["red", "zzz"])
def test_every_tab_copes_with_three_texts(text, project, tmp_path):
    project.add(["red apple", "green leaf", "red leaf"], "labeled", ["fruit", "plant", None])
    for tab, wanted in TABS.items():
        screen_showing(wanted, tmp_path, text, tab)


def test_a_method_that_cannot_name_its_examples_has_them_weighed(project, tickets, tmp_path):
    texts, labels = tickets(60)
    project.add(texts, "labeled", labels[:12] + [None] * 48)
    app = screen_showing("Auto says", tmp_path, "late parcel", tab := "Why this answer")
    app.selectbox[0].select("baseline")
    wait_for("The closest labeled examples", app, tab)
    app.toggle[0].set_value(True)
    wait_for("lost by training again", app, tab)


def test_one_class_is_told_what_to_do(project, tmp_path):
    project.add(["red apple", "green leaf"], "labeled", ["fruit", None])
    screen_showing("at least two classes", tmp_path, "red")


def test_markup_in_texts_and_classes_stays_text(project, tmp_path):
    markup = '"><img src=x>'
    project.add([f"donkey {markup}", "cattle feed"], "labeled", [f"horse{markup}", "cow"])
    project.add([f"mule {markup} donkey", "mule donkey", "cattle milk", "milk feed"], "background")
    workspace = Workspace(tmp_path / "texts")
    fit, text = workspace.fit("auto"), f"mule {markup}"
    pair, reasons = Pair.fit(workspace, fit.state, fit.training.space), Reasons.of(fit, text)
    for html in (
        drawing.answer_html(fit, text),
        drawing.contrast_html(pair, text),
        drawing.contrast_html(pair, "mule"),
        drawing.reasons_html(reasons, reasons.examples),
        drawing.near_words_html(pair, "<img/neverseen"),
    ):
        assert "<img" not in html
        assert "&lt;" in html


def test_a_reload_keeps_the_text_though_the_address_does_not_hold_it(project, tmp_path):
    project.add(["red apple", "green leaf", "red leaf"], "labeled", ["fruit", "plant", None])
    app = screen_showing("Auto says", tmp_path, "red")
    app.text_input[0].input("confidential apple").run()
    assert "confidential" not in str(app.query_params)

    tab = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60)
    tab.session_state["project"] = "texts"
    tab.run().switch_page("pages/explain/page.py").run()
    assert tab.text_input[0].value == "confidential apple"
