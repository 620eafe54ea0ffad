"""The Data screen: choose a project, and bring texts into it."""

from pathlib import Path

import streamlit as st

from pages.common.session import current_project
from pages.data.adding import show_adding
from pages.data.contents import show_counts, show_imports
from pages.data.projects import show_heading, show_start
from pages.data.settings import show_settings

st.html(Path(__file__).with_name("data.css"))
project = current_project()
with st.container(horizontal_alignment="center"), st.container(width=1000):
    if project is None:
        st.title("Semisup", anchor=False)
        st.markdown("Label a few of your texts, and get every one of them classified.")
        show_start()
    else:
        show_heading(project)
        show_counts(project.workspace)
        show_adding(project.workspace)
        show_imports(project.workspace)
        show_settings(project)
