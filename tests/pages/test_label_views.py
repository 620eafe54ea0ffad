import time

import pytest
from streamlit.testing.v1 import AppTest

from pages.label.documents import NO_LABEL
from semisup_core import Project
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE


@pytest.fixture
def project(tmp_path, tickets, monkeypatch):
    monkeypatch.setenv(PROJECTS_VARIABLE, str(tmp_path))
    project = Project.create(tmp_path / "tickets")
    texts, labels = tickets(90)
    project.add(texts, "labeled", labels[:30] + [None] * 60)
    project.suggest(1)
    return project


def view(name):
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60)
    app.session_state["project"] = "tickets"
    app.session_state["label_view"] = name
    app.run().switch_page("pages/label/page.py")
    app.session_state["label_view"] = name
    return app.run()


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_search_then_label_all_and_undo(project):
    before = project.labels()
    app = view("Search")
    app.text_input[0].input("Parcels").run()
    next(box for box in app.selectbox if box.label == "Class for all").select("delivery").run()
    press(app, "Label all")
    with_word = {id_ for id_ in range(1, 91) if "parcel" in project.text(id_)}
    assert project.labels() == dict.fromkeys(with_word, "delivery") | before
    press(app, "Undo")
    assert project.labels() == before


def test_more_like_this_finds_the_same_topic(project, tickets):
    app = view("History")
    press(app, "More like this")
    shown = [int(box.key.split("-")[1]) for box in app.selectbox if box.label == "Class"]
    topics = tickets(90)[1]
    assert len(shown) == 15 and 30 not in shown
    assert [topics[id_ - 1] for id_ in shown].count(topics[30 - 1]) >= 12


def test_history_changes_the_one_label_and_looking_changes_none(project):
    before = project.labels()
    app = view("History")
    app.selectbox(key="class-30-login").select("billing").run()
    app.selectbox(key="class-29-delivery").select(NO_LABEL).run()
    for other in ("Search", "Classes", "History"):
        app.session_state["label_view"] = other
        app.run()
    del before[29]
    assert project.labels() == before | {30: "billing"}


def test_review_puts_a_wrong_label_first_until_it_is_kept(project):
    project.label(40, "login")

    polls = iter(range(1_000))

    def doubted():
        assert next(polls, None) is not None, "The review never caught up."
        time.sleep(0.05)
        return [box.key for box in app.run().selectbox]

    app = view("Review")
    while not (keys := doubted()):
        assert not app.exception
    assert keys[0] == "class-40-login"
    press(app, "Keep mine")
    while "class-40-login" in doubted():
        assert not app.exception
    assert project.labels()[40] == "login"


def test_a_class_is_added_and_taken_back(project):
    app = view("Classes")
    app.text_input[0].input("praise")
    app.text_input[1].input("thanks lovely")
    press(app, "Add")
    assert "praise" in project.train().classes_
    press(app, "Undo")
    assert "praise" not in project.train().classes_
