"""The Codebook screen: the themes that the texts fall into, beside the classes made so far."""

from pathlib import Path

import streamlit as st

from pages.codebook.classes import show_classes
from pages.codebook.themes import show_themes
from pages.common.session import project_with_texts
from pages.common.waiting import follow_changes

project = project_with_texts()
state = project.state()
st.html(Path(__file__).with_name("style.css"))
themes, classes = st.columns([8, 6], gap="large")
with themes:
    show_themes(project, state)
with classes:
    show_classes(project, state)
follow_changes(project, state)
