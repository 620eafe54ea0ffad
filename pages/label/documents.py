"""A list of documents whose labels can be changed in place."""

from collections.abc import Mapping

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import go_to_explain
from semisup_core.arrays import Ints
from semisup_core.labeling.history import recent_changes
from semisup_core.runtime.live import Live
from semisup_core.store.log import Kind
from semisup_core.store.state import State

PAGE_SIZE = 15
EXCERPT = 400
LIKE = "more_like"
NO_LABEL = "— no label —"


def class_names(state: State) -> list[str]:
    return sorted((entry.name for entry in state.classes.by_id.values()), key=str.casefold)


def show_documents(
    project: Live, state: State, positions: Ints, name: str, doubts: Mapping[int, str] | None = None
) -> None:
    """`doubts` has, by position, the class that the model would give in place of the label."""
    n_pages = -(-len(positions) // PAGE_SIZE)
    rows = st.container(gap="xsmall")
    page = st.pagination(n_pages, key=f"page-{name}") if n_pages > 1 else 1
    names = class_names(state)
    for position in positions[(page - 1) * PAGE_SIZE : page * PAGE_SIZE].tolist():
        with rows.container(border=True):
            _show_document(project, state, position, names, (doubts or {}).get(position))


def show_undo(project: Live, kinds: tuple[Kind, ...], n: int = 1) -> None:
    for change in recent_changes(project.workspace, kinds, n):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(change.description), width="content")
            st.button(
                "Undo",
                key=f"undo-{change.uid}",
                icon=":material/undo:",
                type="tertiary",
                on_click=_undo,
                args=(project, change.uid),
            )


def _show_document(
    project: Live, state: State, position: int, names: list[str], doubt: str | None
) -> None:
    document_id, text = int(state.corpus.ids[position]), state.corpus.texts[position]
    label = state.label_name(position)
    reading, choosing = st.columns([5, 2], vertical_alignment="center")
    with reading.container(gap=None):
        st.text(text if len(text) <= EXCERPT else f"{text[:EXCERPT]}…")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_standing(state, position, doubt), width="content")
            if doubt:
                keep = (project, document_id, label)
                st.button("Keep mine", f"keep-{position}", None, _label, keep, type="tertiary")
            st.button(
                "More like this",
                key=f"like-{position}",
                type="tertiary",
                on_click=st.session_state.update,
                args=({LIKE: document_id, "label_view": "Search"},),
            )
            if st.button("Why?", key=f"why-{position}", type="tertiary"):
                go_to_explain(text)
    key = f"class-{document_id}-{label}"

    def relabel() -> None:
        chosen = st.session_state[key]
        if chosen != (label or NO_LABEL):
            _label(project, document_id, None if chosen == NO_LABEL else chosen)

    options = [NO_LABEL, *names]
    choosing.selectbox(
        "Class",
        options,
        options.index(label or NO_LABEL),
        key=key,
        accept_new_options=True,
        label_visibility="collapsed",
        on_change=relabel,
    )


def _standing(state: State, position: int, doubt: str | None) -> str:
    labels = state.labels
    if doubt:
        return f"The model would say **{plain(doubt)}**"
    if labels.unsure[position] or labels.skipped[position]:
        return "Unsure" if labels.unsure[position] else "Skipped"
    return (labels.how(position) or "unlabeled").capitalize()


def _label(project: Live, document_id: int, label: str | None) -> None:
    with reporting_errors(), project.workspace.store.editing() as editor:
        editor.label([document_id], label)


def _undo(project: Live, uid: str) -> None:
    with reporting_errors(), project.workspace.store.editing() as editor:
        editor.undo(uid)
