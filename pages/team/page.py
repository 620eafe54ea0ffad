"""The Team screen: the members, how their work is shared out, and how well they agree."""

import streamlit as st

from pages.common.session import project_with_texts, team
from pages.team.agreement import show_agreement, show_progress
from pages.team.members import show_members, show_overlap

project = project_with_texts()
with st.container(horizontal_alignment="center"), st.container(width=1000):
    st.title("Team", anchor=False)
    if members := team():
        show_members(project, members)
        show_overlap(project)
    show_progress(project)
    show_agreement(project)
