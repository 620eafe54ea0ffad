"""Adding, describing, renaming, merging and deleting classes."""

import numpy as np
import streamlit as st

from pages.common.changes import show_changes
from pages.common.messages import class_chip, then_rerun
from pages.common.question import kind_of
from pages.common.session import commands
from semisup_core.runtime.live import Live
from semisup_core.store.derived.classes import Class
from semisup_core.store.state import State

PAGE_SIZE = 25
KEYWORDS_HELP = "Words that this class's texts use. They guide the model until it has examples."


def show_classes(project: Live, state: State) -> None:
    with st.form("new class", clear_on_submit=True):
        line = st.container(horizontal=True, vertical_alignment="bottom")
        name = line.text_input("New class", width=240)
        keywords = line.text_input("Description or keywords", help=KEYWORDS_HELP)
        if line.form_submit_button("Add", type="primary"):
            with then_rerun():
                commands(project).add_class(name, keywords)
    show_changes(project, of_classes=True)

    classes = state.classes.by_name
    if not classes:
        st.caption("No classes yet. Add them here, or just type their names as you label.")
    counts = state.class_sizes(np.flatnonzero(state.corpus.is_example))
    rows = st.container(gap="xsmall")
    n_pages = -(-len(classes) // PAGE_SIZE)
    page = st.pagination(n_pages, key="page-classes") if n_pages > 1 else 1
    for entry in classes[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
        chip, count, about, button = rows.columns([7, 2, 5, 1], vertical_alignment="center")
        chip.html(class_chip(entry))
        count.text(f"{counts[entry.id]:,} labeled")
        about.text(entry.keywords or "")
        if button.button("Edit", key=f"edit-{entry.id}", type="tertiary"):
            _edit(project, entry, [other for other in classes if other != entry], counts[entry.id])


@st.dialog("Edit class")
def _edit(project: Live, entry: Class, others: list[Class], n_labeled: int) -> None:
    with st.form("edit class", border=False):
        name = st.text_input("Name", entry.name)
        keywords = st.text_input(
            "Description or keywords", entry.keywords or "", help=KEYWORDS_HELP
        )
        if st.form_submit_button("Save", type="primary"):
            with then_rerun():
                commands(project).edit_class(entry.id, name, keywords)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target = st.selectbox(
            "Merge into", others, index=None, format_func=lambda other: other.name
        )
        if st.button("Merge", f"merge-{target and target.id}", disabled=not target) and target:
            with then_rerun():
                commands(project).merge_class(entry.id, target.id)
    st.caption(kind_of(project).on_deleting_a_class.format(n=n_labeled))
    if st.button("Delete", icon=":material/delete:"):
        with then_rerun():
            commands(project).delete_class(entry.id)
