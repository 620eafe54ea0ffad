"""Finding documents by words or by likeness, and labeling one or all of them."""

import numpy as np
import streamlit as st

from pages.common.changes import show_changes
from pages.common.columns import current_filter, describe_filter
from pages.common.messages import plain
from pages.common.picker import offer_bulk_label
from pages.common.waiting import follow
from pages.label.documents import LIKE, show_documents
from semisup_core.arrays import Bools, Ints
from semisup_core.codebook.proposals import predicted_as
from semisup_core.documents import shown
from semisup_core.labeling.filters import matching_rows, similar_rows
from semisup_core.project.screens import SideColumns
from semisup_core.runtime.live import Live
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.wording import counted


def show_search(project: Live, state: State) -> None:
    line = st.container(horizontal=True)
    query = line.text_input(
        "Search",
        key="label_search",
        persist_state="session",
        placeholder='Search for words or "whole words in quotes"',
        icon=":material/search:",
        label_visibility="collapsed",
        on_change=st.session_state.pop,
        args=(LIKE, None),
    )
    describe_filter(within := current_filter(project))
    passes = SideColumns(project).passing(within, state.corpus)
    with line:
        predicted = _choose_prediction(project, state)
    passes = passes if predicted is None else passes & predicted
    if st.session_state.get(LIKE) in state.corpus.ids:
        rows = _similar(project, state, st.session_state[LIKE], passes)
    elif query.strip():
        rows = matching_rows(state, project.space().value, query)
        rows = rows[passes[rows]]
    elif within or predicted is not None:
        rows = np.flatnonzero(passes)
    else:
        st.caption("Find texts that belong together, then label them one by one or all at once.")
        return
    if rows is None:
        return
    if not len(rows):
        st.info("No document matches. Try fewer or other words.", icon=":material/info:")
        return
    found, labeling = st.columns([2, 3])
    found.markdown(f"**{counted(len(rows), 'text')} found**")
    with labeling.container(gap="xsmall"):
        offer_bulk_label(project, state, rows, "label-all")
    show_changes(project)
    positions = state.corpus.positions_of_rows(rows)
    show_documents(project, state, positions, f"{query}-{st.session_state.get(LIKE)}-{len(rows)}")


def _choose_prediction(project: Live, state: State) -> Bools | None:
    """Return which rows are predicted as the chosen class, if one is."""
    if len(state.classes) < 2:
        return None
    name = st.selectbox(
        "Predicted class",
        [node.name for node in state.classes.in_tree_order],
        None,
        key="search_class",
        placeholder="Any predicted class",
        label_visibility="collapsed",
        width=240,
        persist_state="session",
    )
    if (class_id := state.classes.node_of(name or "")) == NONE:
        return None
    with st.container(key="unseen-prediction"):
        fit = follow(lambda: project.fit("auto"), quiet=True)
    if fit is None:
        st.caption("There are no predictions yet.", width="content")
        return np.zeros(state.corpus.n_rows, bool)
    return predicted_as(state, fit, class_id) & ~state.by_row.unanswered


def _similar(project: Live, state: State, document_id: int, passes: Bools) -> Ints | None:
    position = state.corpus.example_position(document_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Like “{plain(shown(state.corpus.texts[position])[:100])}”", width="stretch")
        n = st.selectbox(
            "How many",
            (15, 30, 100, 300),
            format_func="The nearest {}".format,
            label_visibility="collapsed",
            width=170,
            key="label_nearest",
            persist_state="session",
        )
        st.button("Clear", type="tertiary", on_click=st.session_state.pop, args=(LIKE, None))
    space = project.space().value or follow(project.space)
    if not space:
        return None
    rows, _ = similar_rows(space, int(state.corpus.rows[position]), len(passes))
    return rows[passes[rows]][:n]
