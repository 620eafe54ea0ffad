"""Which project a tab has open, and moving between screens."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from semisup_core.locations import projects_folder
from semisup_core.project.library import Library
from semisup_core.runtime.live import Live

PROJECT = "project"
TEXT_TO_EXPLAIN = "text_to_explain"


class Screen(NamedTuple):
    path: str
    icon: str


SCREENS = {
    "Data": Screen("pages/data/page.py", ":material/database:"),
    "Label": Screen("pages/label/page.py", ":material/keyboard:"),
    "Map": Screen("pages/map/page.py", ":material/scatter_plot:"),
    "Compare": Screen("pages/compare/page.py", ":material/monitoring:"),
    "Explain": Screen("pages/explain/page.py", ":material/lightbulb:"),
    "Export": Screen("pages/export/page.py", ":material/download:"),
}


@st.cache_resource(show_spinner=False)
def _library(folder: Path) -> Library:
    return Library(folder)


def library() -> Library:
    return _library(projects_folder())


def current_project() -> Live | None:
    """The tab's project. It stands in the address, so a refresh or a restart keeps it."""
    wanted = st.session_state.get(PROJECT) or st.query_params.get(PROJECT)
    name = wanted if wanted in library().names() else library().last_opened()
    if name is None:
        return None
    st.session_state[PROJECT] = name
    if st.query_params.get(PROJECT) != name:
        st.query_params[PROJECT] = name
    return library().open(name)


def open_project(name: str) -> None:
    """Switch this tab to a project, and forget what its screens remembered of the last one."""
    library().open(name)
    library().set_last_opened(name)
    st.session_state.clear()
    st.session_state[PROJECT] = name


def project_with_texts() -> Live:
    """The open project. Where there is none, or it is empty, say what to do and stop."""
    project = current_project()
    if project is None or not project.workspace.state().corpus.examples:
        st.info(
            "This project has no texts yet." if project else "No project is open yet.",
            icon=":material/info:",
        )
        link_to("Data", "Add your texts" if project else "Create a project or open a sample")
        st.stop()
    return project


def link_to(screen: str, label: str) -> None:
    st.page_link(SCREENS[screen].path, label=label, icon=SCREENS[screen].icon)


def go_to_explain(text: str) -> None:
    st.session_state[TEXT_TO_EXPLAIN] = text
    st.switch_page(SCREENS["Explain"].path)
