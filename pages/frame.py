"""Navigation, and what every screen shares."""

from contextlib import suppress

import streamlit as st

from pages.common.activity import show_activity, show_annotator
from pages.common.components import component
from pages.common.messages import reporting_errors
from pages.common.outbox import show_courier
from pages.common.session import SCREENS, current_project, member, team
from semisup_core.errors import SemisupError
from semisup_core.locations import APP_FOLDER
from semisup_core.project import Live

_watch_for_signing_out = component("signed_out", APP_FOLDER / "pages" / "common" / "signed_out.js")


def show_app() -> None:
    st.set_page_config(page_icon="🏷️", layout="wide")
    st.html(APP_FOLDER / "pages" / "common" / "style.css")
    with reporting_errors():
        is_owner, project = member().is_owner, None
        with suppress(SemisupError):  # The screen says why it has no project.
            project = current_project()
        titles = [title for title in SCREENS if title != "Team" or _has_annotators(project)]
        # No icons: Streamlit would make them the tab's icon too, and fetch that from Google.
        screens = [
            st.Page(SCREENS[title].path, title=title, url_path=title.lower())
            for title in (titles if is_owner else ["Label"])
        ]
        screen = st.navigation(screens, position="top")
        st.set_page_config(page_title=f"{screen.title} · Semisup")

        with st.container(key="activity"), reporting_errors():
            if team():
                _watch_for_signing_out(key="signed_out")
            if screen.title != "Label":
                show_courier()
            if not is_owner:
                show_annotator(project)
            elif project:
                show_activity(project, named=screen.title != "Data")  # Its title is the name.
        screen.run()


def _has_annotators(project: Live | None) -> bool:
    with suppress(SemisupError):
        return bool(team() or (project and len(project.state().log.annotators) > 1))
    return False
