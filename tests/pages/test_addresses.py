import pytest
from streamlit.commands import navigation
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest
from streamlit.web.server.app_discovery import discover_asgi_app

from semisup_core import Project
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE


@pytest.mark.parametrize("address", ["data", "team"])
def test_an_address_with_no_screen_of_its_own_leads_to_the_first(address, tmp_path, monkeypatch):
    monkeypatch.setenv(PROJECTS_VARIABLE, str(tmp_path))
    Project.create(tmp_path / "tickets")
    not_found, addresses, intend = [], [address], PagesManager.set_script_intent

    def arrive(manager, page_hash, name):
        intend(manager, page_hash, addresses.pop() if addresses else name)

    monkeypatch.setattr(PagesManager, "set_script_intent", arrive)
    monkeypatch.setattr(navigation, "send_page_not_found", not_found.append)
    app = AppTest.from_string("from pages.frame import show_app; show_app()", default_timeout=60)
    app.query_params["project"] = "tickets"
    assert not app.run().exception
    assert (addresses, not_found, app.title[0].value) == ([], [], "tickets")


def test_streamlit_run_does_not_take_the_pages_folder_for_its_own():
    assert discover_asgi_app(APP_FOLDER / "app.py").is_asgi_app
