"""Giving checks back to training."""

import streamlit as st

from pages.common.messages import then_rerun
from pages.common.session import commands
from semisup_core.assessment.releasing import CheckCount
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.wording import counted


def warn_of_too_many_checks(project: Live, state: State) -> None:
    if CheckCount(state).starves_training:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning("Most of your labels are checks, which the model never learns from.")
            offer_release(project, state)


def offer_release(project: Live, state: State) -> None:
    if CheckCount(state).n_checks and st.button("Release checks into training"):
        _confirm_release(project)


@st.dialog("Release checks into training")
def _confirm_release(project: Live) -> None:
    count = CheckCount(project.state())
    st.markdown(
        f"The project has {counted(count.n_checks, 'check')}. One label in five would make "
        f"{count.usual:,}. A released check is never drawn again, unless you undo this "
        "under History."
    )
    keep = st.number_input("Checks to keep", 0, count.n_checks, count.usual)
    st.caption(count.effect_of_keeping(keep))
    n = count.n_checks - keep
    # Keyed by the number, so that a click which arrives with a change to it does nothing.
    if st.button(f"Release {counted(n, 'check')}", f"release-{n}", type="primary", disabled=not n):
        with then_rerun():
            commands(project).release_checks(keep)
