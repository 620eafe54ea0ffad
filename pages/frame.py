"""Navigation, and what every screen shares."""

from contextlib import suppress

import streamlit as st

from pages.common.activity import show_activity
from pages.common.messages import reporting_errors
from pages.common.outbox import show_courier
from pages.common.session import SCREENS, current_project
from semisup_core.errors import SemisupError
from semisup_core.locations import APP_FOLDER


def show_app() -> None:
    st.set_page_config(page_icon="🏷️", layout="wide")
    st.html(APP_FOLDER / "pages" / "common" / "style.css")

    # No icons: Streamlit would make them the tab's icon too, and fetch that from Google.
    screens = [
        st.Page(screen.path, title=title, url_path=title.lower())
        for title, screen in SCREENS.items()
    ]
    screen = st.navigation(screens, position="top")
    st.set_page_config(page_title=f"{screen.title} · Semisup")

    with st.container(key="activity"), reporting_errors():
        if screen.title != "Label":
            show_courier()
        with suppress(SemisupError):  # The screen says why it has no project.
            if project := current_project():
                show_activity(project, named=screen.title != "Data")  # Its title is the name.

    with reporting_errors():
        screen.run()
