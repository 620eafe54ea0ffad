"""The Export screen: the labeled table, the model, a report and a backup."""

import streamlit as st

from pages.common.session import project_with_texts
from pages.common.waiting import follow
from pages.export.earlier import show_earlier
from pages.export.offers import offer_backup, offer_model, offer_report, offer_table
from semisup_core.methods.table import METHODS

project = project_with_texts()
with st.container(horizontal_alignment="center"), st.container(width=1000):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Export", anchor=False, width="stretch")
        method = st.selectbox(
            "Predict with", METHODS, format_func=lambda name: METHODS[name].title, width=240
        )
    fit = follow(lambda: project.fit(method))

    top, bottom = st.columns(2, border=True), st.columns(2, border=True)
    with top[0]:
        offer_table(project, method, fit)
    with top[1]:
        offer_model(project, fit)
    with bottom[0]:
        offer_report(project, fit)
    with bottom[1]:
        offer_backup(project)
    show_earlier(project.workspace)
