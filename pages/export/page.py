"""The Export screen: the labeled table, the model, the shares and a backup."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.common.finishing import choose_level
from pages.common.messages import plain
from pages.common.session import project_with_texts
from pages.common.waiting import follow, follow_changes
from pages.export import offers
from pages.export.versions import show_versions
from semisup_core.methods.table import METHODS
from semisup_core.models.fit import Fit
from semisup_core.runtime.background import Status

project = project_with_texts()
state = project.state()
with st.container(horizontal_alignment="center"), st.container(width=1000):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Export", anchor=False, width="stretch")
        level = choose_level(state, "export_level")
        method = st.selectbox(
            "Predict with", METHODS, format_func=lambda name: METHODS[name].title, width=240
        )

    def newest_fit() -> Status[Fit]:
        """Return the fit, but none that lacks an encoder which is on its way."""
        status, space = project.fit(method), project.space()
        is_whole = status.value and not space.behind and status.value.training.space is space.value
        return status if is_whole else replace(status, value=None)

    offers.offer_review(project, state)
    top, bottom = st.columns(2, border=True), st.columns(2, border=True)
    with_fit = (
        partial(offers.offer_table, project, method, level),
        partial(offers.offer_model, project),
        partial(offers.offer_shares, project, level),
    )
    for card, offer in zip([*top, bottom[0]], with_fit, strict=True):
        with card:
            buttons = st.container()
            fit = follow(newest_fit)  # Beside each button, where the eye is.
            if failure := project.encoder_failure():
                st.warning(plain(failure), icon=":material/warning:")
            with buttons:
                offer(fit)
    with bottom[1]:
        offers.offer_backup(project)
    if state.corpus.has_passages:
        with st.container(border=True):
            offers.offer_documents(project, level, newest_fit().value)
    if len(state.log.annotators) > 1:
        with st.container(border=True):
            offers.offer_votes(project, level)
    show_versions(project, state)
    offers.show_earlier(project)
    follow_changes(project, state)
