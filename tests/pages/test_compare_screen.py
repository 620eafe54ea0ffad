import time

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from pages.compare import play
from semisup_core import Project
from semisup_core.assessment.holdout import best_holdout
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE
from semisup_core.project.commands import Commands
from semisup_core.project.screens import LabelScreen
from semisup_core.runtime.workspace import Workspace


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv(PROJECTS_VARIABLE, str(tmp_path))
    return Project.create(tmp_path / "tickets")


def settled(project, tab="Methods", screen="compare"):
    project.suggest(1)  # Builds the space here, which spares the screen a worker.
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60)
    app.session_state["project"] = "tickets"
    app.run().switch_page(f"pages/{screen}/page.py")
    for _ in range(200):
        app.session_state["compare_tab"] = tab
        assert not app.run().exception
        if not any("…" in caption.value for caption in app.caption):
            return app
        time.sleep(0.5)
    raise AssertionError("The screen never caught up.")


def test_with_one_class_it_asks_for_labels(project):
    project.add(["one text", "two texts", "three texts"], "labeled", ["a", None, None])
    assert "at least two classes" in settled(project).info[0].value


def test_with_nothing_to_measure_on_it_asks_for_checks(project):
    project.add(["one text", "two texts", "three texts"], "labeled", ["a", "b", None])
    app = settled(project)
    assert "random checks" in app.info[0].value
    app = settled(project, screen="results")
    assert list(app.dataframe[0].value.columns) == ["Class", "Share", "Rows labeled"]


def test_a_mistake_opens_its_documents_and_leads_to_explain(project, tickets):
    texts, labels = tickets(30)
    project.add(texts, "labeled", labels[:12] + [None] * 18)
    texts, labels = tickets(9, seed=1)
    project.add(texts, "test", ["<b>odd</b>", *labels[1:]])
    app = settled(project, "Classes and mistakes")
    cell = next(box for box in app.selectbox if str(box.key).startswith("compare_cell"))
    assert cell.options[0] == "<b>odd</b>, taken for billing"
    assert [text.value for text in app.text] == texts[:1]
    app.session_state["compare_tab"] = "Classes and mistakes"
    next(button for button in app.button if button.label == "Explain").click().run()
    assert texts[0] in [box.value for box in (*app.text_area, *app.text_input)]


def test_play_keeps_to_the_test_file_when_the_checks_outnumber_it(project, tickets, monkeypatch):
    texts, labels = tickets(40)
    ids = project.add(texts[:6], "labeled", labels[:6]) + project.add(texts[6:36])
    project.add(texts[36:], "test", labels[36:])
    monkeypatch.setattr(LabelScreen, "sample_annotator", lambda _: "an answer key")
    monkeypatch.setattr(play, "take_turn", lambda *_: None)
    app = settled(project)
    app.button(key="compare_play-False").click().run()
    workspace = Workspace(project.path)
    state = workspace.state()
    checks = state.corpus.ids[state.corpus.check_order[:8]].tolist()
    Commands(workspace).simulate(state, {one: labels[ids.index(one)] for one in checks}, checks)
    assert best_holdout(workspace.state()).basis == Basis.CHECKS
    (choice,) = (one for one in app.run().get("button_group") if one.label == "Measured on")
    assert choice.value == Basis.TEST


def test_weights_can_be_taken_off_again(project, tickets):
    texts, labels = tickets(30)
    weights = [3 if label == "billing" else 1 for label in labels]
    project.add(pd.DataFrame({"text": texts, "label": labels, "weight": weights}), "labeled")
    Commands(project._workspace).change_settings(weight="weight")
    app = settled(project, screen="results")
    assert app.dataframe[0].value["Share"].max() == pytest.approx(60)

    next(box for box in app.selectbox if box.label == "Weigh the rows by").select("").run()
    shares = settled(project, screen="results").dataframe[0].value["Share"]
    assert shares.tolist() == pytest.approx([100 / 3] * 3)
