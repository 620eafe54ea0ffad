"""The labels so far: all of them, and those that the model doubts."""

import numpy as np
import streamlit as st

from pages.common.waiting import follow
from pages.label.documents import class_names, show_documents, show_undo
from semisup_core.labeling.history import doubted_labels, newest_first
from semisup_core.runtime.live import Live
from semisup_core.store.log import Kind, Source


def show_history(project: Live) -> None:
    state = project.workspace.state()
    labels = state.labels
    kinds = {
        "All labels": labels.present,
        "Unsure": labels.unsure,
        "Skipped": labels.skipped,
        "Checks": labels.held_out,
        "Bulk labels": labels.sources == Source.BULK,
        "Imported labels": labels.sources == Source.IMPORTED,
    }
    with st.container(horizontal=True):
        kind = st.selectbox("Show", list(kinds), label_visibility="collapsed")
        name = st.selectbox(
            "Class",
            class_names(state),
            index=None,
            placeholder="Any class",
            label_visibility="collapsed",
        )
    positions = newest_first(state)
    positions = positions[kinds[kind][positions]]
    if name:
        positions = positions[labels.classes[positions] == state.classes.id_of(name)]
    show_undo(project, (Kind.LABEL,))
    if len(positions):
        show_documents(project, state, positions, f"{kind}-{name}")
    else:
        st.info("Nothing here yet. What you do in the queue shows up here.", icon=":material/info:")


def show_review(project: Live) -> None:
    st.caption("Labels that your other labels speak against, most doubted first. You may be right.")
    doubts = follow(lambda: project.derive("doubts", doubted_labels))
    if doubts is None:
        return
    state = project.workspace.state()
    likelier = {
        doubt.position: state.classes.name(doubt.likelier)
        for doubt in doubts
        if doubt.likelier in state.classes.by_id
        and state.labels.classes[doubt.position] != doubt.likelier
    }
    show_undo(project, (Kind.LABEL,))
    if likelier:
        show_documents(project, state, np.array(list(likelier)), "review", likelier)
    else:
        st.success("The model doubts none of your labels.", icon=":material/check:")
