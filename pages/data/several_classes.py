"""Letting a project's documents have several classes: from the start, later, or for a file."""

import streamlit as st

from pages.common.messages import reporting_errors
from pages.common.session import commands
from semisup_core.runtime.live import Live


def offer_switch(project: Live) -> None:
    if project.state().multi_label:
        st.caption("A document can have several classes.")
    elif st.button(
        "Allow several classes for one document", type="tertiary", icon=":material/checklist:"
    ):
        _confirm_switch(project)


@st.dialog("Allow several classes?")
def _confirm_switch(project: Live) -> None:
    st.markdown(
        "A document can then have any number of classes, or none. Keys tick classes, and Enter "
        "saves them. Every label that you have stays, as that one class. **There is no way back.**"
    )
    if st.button("Allow several classes", type="primary"):
        with reporting_errors():
            commands(project).allow_several_classes()
            st.rerun()
