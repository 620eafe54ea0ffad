import json
import time

import pytest
from streamlit.testing.v1 import AppTest

from pages.map.focus import FOCUS
from semisup_core import Project
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE
from semisup_core.map import layouts
from semisup_core.map.umap_layout import quick_places
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv(PROJECTS_VARIABLE, str(tmp_path))
    monkeypatch.setattr(layouts, "umap_places", lambda *given, progress: quick_places(*given))
    return Project.create(tmp_path / "texts")


def open_map(project, *, snapshot=False):
    """With the layouts cached, which spares the app its worker processes."""
    workspace = Workspace(project.path)
    state = workspace.state()
    for labeled_after in {None, len(state.log) if snapshot else None}:
        workspace.results.get(layouts.layout_job(workspace, labeled_after), state.corpus)
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60)
    app.session_state["project"] = "texts"
    return showing(app.run().switch_page("pages/map/page.py"), "close together")


def showing(app, wanted, view=None):
    for _ in range(300):
        if view:
            app.session_state["map_view"] = view
        assert not app.run().exception
        if wanted in words_on(app):
            return app
        time.sleep(0.05)
    pytest.fail(f"{wanted!r} is not in {words_on(app)!r}")


def words_on(app):
    written = [part.value for part in (*app.markdown, *app.caption, *app.info, *app.subheader)]
    return " ".join([*written, *(part.proto.body for part in app.get("html")), str(looks(app))])


def looks(app):
    sent = [json.loads(part.proto.json or "{}") for part in app.get("bidi_component")]
    return [data["look"] for data in sent if "look" in data]


@pytest.mark.parametrize("label", [None, "horse"])
def test_three_texts_and_too_few_labels_give_a_map_and_a_next_step(project, label):
    project.label(project.add(["a donkey", "a cat", "???"])[0], label)
    app = open_map(project)
    assert len(looks(app)[0]["codes"]) == 3
    showing(app, "at least two classes", "SULU's blends")
    showing(app, "at least two classes", "Two spaces")
    app.text_input[0].set_value("zebra")
    showing(app, "0 texts found", "Texts")


def test_a_search_marks_the_same_texts_in_both_spaces_until_the_labels_move_on(project):
    project.add(["donkey hoof", "cat fur"], "labeled", ["horse", "cat"])
    ids = project.add(["mule and donkey", "mule", "cat purr"])
    app = showing(open_map(project, snapshot=True), "knows: 1 (20%)", "Two spaces")
    app.text_input[0].set_value("mule")
    without, with_background = looks(showing(app, "2 texts found", "Two spaces"))
    assert without["lit"] == with_background["lit"] == [2, 3]
    assert without["layout"] != with_background["layout"]

    project.label(ids[0], "horse")
    showing(app, "changed since this snapshot", "Two spaces")
    assert looks(app)[0]["layout"] == without["layout"]


def test_an_open_check_shows_no_prediction(project, tickets):
    texts, labels = tickets(12)
    project.add(texts[:6], "labeled", labels[:6])
    ids = project.add(texts[6:])
    Commands(Workspace(project.path)).show_check(ids[0])
    app = open_map(project)
    app.session_state[FOCUS].open(7)
    showing(app, "Predicted <span")
    app.session_state[FOCUS].open(6)
    assert "Predicted <span" not in words_on(showing(app, "This is a check"))


def test_the_walk_names_the_rule_and_the_text_that_stopped_it(project):
    project.add(["hoof hay barn", "hoof hay milk", "fur purr"], "labeled", ["horse", "cow", "cat"])
    project.add(["fur purr kitten", "barn milk", "kitten"])
    app = showing(open_map(project), "of 3 blended", "SULU's blends")
    app.session_state[FOCUS].walk_from(0, step=1)
    words = words_on(showing(app, "Stopped by rule 2", "SULU's blends"))
    assert ">hoof hay milk<" in words


def test_a_word_that_only_the_background_has_is_found_and_marked_there(project):
    project.add(["donkey hoof", "cat fur"], "labeled", ["horse", "cat"])
    project.add(["a cat has fur", "a mule is half donkey", "Mules have a hoof"], "background")
    app = open_map(project)
    app.text_input[0].set_value("mule")
    (mark,) = looks(showing(app, "it is in 2 background passages"))[0]["marks"]
    assert mark["texts"] == ["a mule is half donkey", "Mules have a hoof"]
    app.button(key=f"map-passage-{mark['rows'][0]}").click()
    showing(app, "Background passage")
    app.text_input[0].set_value("donkey")
    assert looks(showing(app, "1 text found"))[0]["marks"] == []


def test_colouring_by_dates_that_read_two_ways_asks_which_is_meant(project, tmp_path):
    (path := tmp_path / "a.csv").write_text("text,sent\na cat,01/02/2024\na dog,03/02/2024\n")
    project.add(path)
    app = open_map(project)
    app.selectbox[0].select("Colour by column: sent")
    showing(app, "which day is").button(key="map_dates-sent-True").click()
    groups = looks(showing(app, "2024-02-01"))[0]["groups"]
    assert [group["name"] for group in groups if group["count"]] == ["2024-02-01", "2024-02-03"]
