import re
import time

import pytest
from streamlit.testing.v1 import AppTest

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


def listed(app):
    """The ids of the documents that have a class picker, in order."""
    keys = [re.search(r"class-(\d+)$", part.proto.id) for part in app.get("bidi_component")]
    return [int(key[1]) for key in keys if key]


def test_more_like_this_finds_the_same_topic(project, tickets):
    app = view("History")
    press(app, "More like this")
    shown = listed(app)
    topics = tickets(90)[1]
    assert len(shown) == 15 and 30 not in shown
    assert [topics[id_ - 1] for id_ in shown].count(topics[30 - 1]) >= 12


def test_history_counts_each_kind_and_looking_changes_nothing(project):
    project.label(40, "login")
    before = project.labels()
    app = view("History")
    assert app.markdown[0].value == "**All labels: 31** · :gray[Imported labels: 30]"
    for other in ("Search", "History"):
        app.session_state["label_view"] = other
        assert not app.run().exception
    assert project.labels() == before


def test_review_puts_a_wrong_label_first_until_it_is_kept(project):
    project.label(40, "login")

    polls = iter(range(1_000))

    def doubted():
        assert next(polls, None) is not None, "The review never caught up."
        time.sleep(0.05)
        return listed(app.run())

    app = view("Review")
    while not (keys := doubted()):
        assert not app.exception
    assert keys[0] == 40
    press(app, "Keep mine")
    while 40 in doubted():
        assert not app.exception
    assert project.labels()[40] == "login"


def test_search_filters_by_the_predicted_parent(project):
    for name in ("billing", "login"):
        project.describe(name, parent="Accounts")
    app, deadline = view("Search"), time.monotonic() + 60
    app.selectbox(key="search_class").select("Accounts").run()
    while not app.markdown and time.monotonic() < deadline:
        app.run()
    expected = project.table()["predicted_label"].isin(["billing", "login"]).sum()
    assert app.markdown[0].value == f"**{expected} texts found**"
