import time

import pytest
from streamlit.testing.v1 import AppTest

from semisup_core import Project
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE


@pytest.fixture
def project(tmp_path, tickets, monkeypatch):
    monkeypatch.setenv(PROJECTS_VARIABLE, str(tmp_path))
    project = Project.create(tmp_path / "tickets")
    project.add(tickets(60)[0])
    project.themes()
    return project


def screen():
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60)
    app.session_state["project"] = "tickets"
    app.run().switch_page("pages/codebook/page.py").run()
    deadline = time.monotonic() + 60
    while any("Finding themes" in one.value or "…" in one.value for one in app.caption):
        assert time.monotonic() < deadline
        app.run()
    return app


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception and not app.error


def names(app):
    return [box for box in app.text_input if box.label == "Name of the theme"]


def test_a_theme_is_renamed_accepted_or_dismissed_with_one_undo_each(project):
    app = screen()
    first, second, third = (box.value for box in names(app))
    names(app)[0].input("<b>Mine</b>")
    app.button(key=f"accept-Accept-{hash((project.themes()[0].key,))}").click().run()
    press(app, "More")
    next(one for one in app.button if one.label == "More").click()  # AppTest has no fragment runs.
    press(app, "Dismiss")
    assert project.codebook()["name"].tolist() == ["<b>Mine</b>"]
    assert [box.value for box in names(app)] == [third]
    press(app, "Undo")
    assert [box.value for box in names(app)] == [second, third]
    press(app, "Undo")
    assert project.codebook().empty and names(app)[0].placeholder == first


def test_a_class_is_added_and_taken_back(project):
    project.label_many({1: "billing", 2: "delivery"})
    app = screen()
    next(box for box in app.text_input if box.label == "New class").input("praise")
    press(app, "Add class")
    assert "praise" in project.train().classes_
    press(app, "Undo")
    assert "praise" not in project.train().classes_


def test_only_the_theme_that_the_labels_missed_is_offered(project):
    project.label_many(
        {id_: ("billing", "delivery")[id_ % 3 - 1] for id_ in range(1, 31) if id_ % 3}
    )
    app = screen()
    (missed,) = (theme.name for theme in project.themes() if 3 in theme.ids)
    assert [box.value for box in names(app)] == [missed]
    assert any("Fits no class" in one.value for one in app.markdown)
