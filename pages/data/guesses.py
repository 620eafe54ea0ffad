"""Another model's guesses: from a column, or from an endpoint that the user names."""

import streamlit as st

from pages.common.endpoint import choose_endpoint
from pages.common.messages import plain, reporting_errors
from pages.common.session import commands
from semisup_core.labeling.guessing import Request
from semisup_core.project.guessing import RUNNING, Guessing
from semisup_core.project.screens import SideColumns
from semisup_core.runtime.live import Live
from semisup_core.store.state import State


def show_guesses(project: Live, state: State) -> None:
    if not (state.kind.takes_guesses and state.corpus.examples):
        return
    run = RUNNING.get(project.uid)
    panel = st.expander("Guesses from another model", key="guesses", on_change="rerun")
    if run and run.is_running:
        _follow(run)
        return
    if not panel.open:
        return
    with panel, reporting_errors():
        st.caption(
            "Guesses from a language model, an old classifier or rules never count as labels. "
            "Your labels show how far to trust them, and Compare scores them."
        )
        if run and run.error:
            st.warning(plain(run.error), icon=":material/warning:")
        _show_standing(project, state)
        _offer_column(project)
        _offer_endpoint(project, state)


def _show_standing(project: Live, state: State) -> None:
    if not len(state.guesses):
        return
    n_asked = int(state.guesses.asked(state.corpus.text_keys)[state.corpus.is_example].sum())
    n_usable = int((state.guessed[state.corpus.is_example] >= 0).sum())
    others = f" For {n_asked - n_usable:,} more, it names no class." * (n_asked > n_usable)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{n_usable:,} texts have a guess.**{others}", width="stretch")
        if st.button("Forget them", icon=":material/delete:", type="tertiary"):
            commands(project).forget_guesses()
            st.rerun()


def _offer_column(project: Live) -> None:
    if not (columns := SideColumns(project).names()):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox("From a column of your files", columns, None, width=320)
        if st.button("Use as guesses", f"guess-{column}", disabled=not column) and column:
            commands(project).guess_from_column(column)
            st.rerun()


def _offer_endpoint(project: Live, state: State) -> None:
    st.markdown("**Ask a language model** :gray[· any OpenAI-compatible endpoint]")
    *columns, most = st.columns([3, 2, 2, 2])
    limit = most.number_input("Texts at most", 1, None, 2_000, 500)
    if not (endpoint := choose_endpoint(columns)):
        return
    request = Request.of(state, limit)
    if not (n := len(request.waiting)):
        st.caption("Every text has been asked about already.")
        return
    st.caption(plain(request.in_words(endpoint)))
    # Keyed by what was agreed to, so that a click which arrives with a change sends nothing.
    if st.button(f"Send {n:,} to {plain(endpoint.host)}", f"send-{endpoint}-{n}", type="primary"):
        RUNNING[project.uid] = Guessing(commands(project), request, endpoint)
        st.rerun()


@st.fragment(run_every=1)
def _follow(run: Guessing) -> None:
    if not run.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.progress(run.n_done / run.n_texts, f"Asking: {run.n_done:,} of {run.n_texts:,}")
        st.button("Stop", on_click=run.stop)
