"""Finding documents by words or by likeness, and labeling one or all of them."""

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.waiting import follow
from pages.label.documents import LIKE, class_names, show_documents, show_undo
from semisup_core.arrays import Ints
from semisup_core.labeling.search import matching_rows, similar_rows
from semisup_core.runtime.live import Live
from semisup_core.store.log import Kind
from semisup_core.store.state import State


def show_search(project: Live) -> None:
    state = project.workspace.state()
    query = st.text_input(
        "Search",
        placeholder='Search for words or a "whole phrase"',
        icon=":material/search:",
        label_visibility="collapsed",
        on_change=st.session_state.pop,
        args=(LIKE, None),
    )
    if st.session_state.get(LIKE) in state.corpus.ids:
        rows = _similar(project, state, st.session_state[LIKE])
    elif query.strip():
        rows = matching_rows(state, project.space().value, query)
    else:
        st.caption("Find texts that belong together, then label them one by one or all at once.")
        return
    if rows is None:
        return
    if not len(rows):
        st.info("No document matches. Try fewer or other words.", icon=":material/info:")
        return
    positions = state.corpus.first_copies[rows]
    _offer_bulk_label(project, state, positions)
    show_undo(project, (Kind.LABEL,))
    show_documents(project, state, positions, f"{query}-{st.session_state.get(LIKE)}-{len(rows)}")


def _similar(project: Live, state: State, document_id: int) -> Ints | None:
    position = state.corpus.example_position(document_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Like “{plain(state.corpus.texts[position][:100])}”", width="stretch")
        n = st.selectbox(
            "How many",
            (15, 30, 100, 300),
            format_func="The nearest {}".format,
            label_visibility="collapsed",
            width=170,
        )
        st.button("Clear", type="tertiary", on_click=st.session_state.pop, args=(LIKE, None))
    space = project.space().value or follow(project.space)
    return similar_rows(space, int(state.corpus.rows[position]), n)[0] if space else None


def _offer_bulk_label(project: Live, state: State, positions: Ints) -> None:
    n_kept = int(state.labels.protected[positions].sum())
    n_open = len(positions) - n_kept
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = f", of which {n_kept:,} keep the label they have" if n_kept else ""
        st.markdown(f"**{len(positions):,} found**{kept}", width="stretch")
        label = st.selectbox(
            "Class for all",
            class_names(state),
            index=None,
            placeholder="Class for all",
            accept_new_options=True,
            label_visibility="collapsed",
            width=230,
        )
        st.button(
            f"Label all {n_open:,}",
            type="primary",
            disabled=not (label and n_open),
            on_click=_label_all,
            args=(project, state.corpus.ids[positions].tolist(), label),
        )


def _label_all(project: Live, document_ids: list[int], label: str) -> None:
    with reporting_errors(), project.workspace.store.editing() as editor:
        editor.label_in_bulk(document_ids, label)
