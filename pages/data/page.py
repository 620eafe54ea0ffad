"""The Data screen: choose a project, and bring texts into it."""

from pathlib import Path

import streamlit as st

from pages.common.session import current_project
from pages.data.adding import show_adding
from pages.data.contents import show_counts, show_imports
from pages.data.projects import show_heading, show_others, show_start
from pages.data.settings import show_settings
from semisup_core.errors import SemisupError

st.html(Path(__file__).with_name("data.css"))
try:
    project = current_project()
except SemisupError:
    project = None  # The line above every screen says why, and here lies the way to another.
with st.container(horizontal_alignment="center"), st.container(width=1000):
    if project is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title("Semisup", anchor=False, width="stretch")
            show_others(None)
        st.markdown("Label a few of your texts, and get every one of them classified.")
        show_start()
    else:
        show_heading(project)
        show_counts(project.workspace)
        show_adding(project.workspace)
        show_imports(project.workspace)
        show_settings(project)
