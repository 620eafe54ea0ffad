"""The labels so far: all of them, and those that the model doubts."""

import numpy as np
import streamlit as st

from pages.common.changes import show_changes
from pages.common.question import kind_of
from pages.common.session import member, team
from pages.common.waiting import follow
from pages.label.documents import show_documents
from semisup_core.labeling.history import doubted_labels, history_filters, newest_first
from semisup_core.runtime.live import Live
from semisup_core.store.events import NONE
from semisup_core.store.log import shown_name
from semisup_core.store.state import State
from semisup_core.wording import counted


def show_history(project: Live, state: State) -> None:
    whole, names = state, {each.id: each.name for each in state.classes.by_name}
    with st.container(horizontal=True):
        whose = _choose_annotator(whole)
        state = whole.of(whose) if whose else whole
        filters = history_filters(state)
        kind = st.selectbox(
            "Show",
            filters,
            key="history_kind",
            label_visibility="collapsed",
            persist_state="session",
        )
        name = st.selectbox(
            "Class",
            names.values(),
            index=None,
            key="history_class",
            placeholder="Any class",
            label_visibility="collapsed",
            persist_state="session",
        )
    is_wanted = state.corpus.is_example
    if name:
        is_wanted = is_wanted & state.has_class(state.classes.id_of(name))
    counts = {title: int((is_wanted & shown).sum()) for title, shown in filters.items()}
    others = (f"{title}: {n:,}" for title, n in counts.items() if n and title != kind)
    positions = newest_first(state)
    positions = positions[(is_wanted & filters[kind])[positions]]
    copies = f", as {counted(len(positions), 'text')}" * (0 < len(positions) < counts[kind])
    st.markdown(
        " · ".join([f"**{kind}: {counts[kind]:,}**{copies}", *map(":gray[{}]".format, others)])
    )
    show_changes(project)
    if len(positions):
        # A change is made to one's own label or to the project's, and never to another's vote.
        shown = state if whose == member().name else whole
        show_documents(project, shown, positions, f"{whose}-{kind}-{name}")
    else:
        st.info("Nothing here yet. What you do in the queue shows up here.", icon=":material/info:")


def _choose_annotator(state: State) -> str:
    """Return whose work is to be listed, or "" for everyone's. Only an owner has the choice."""
    own = member().name
    others = sorted({*state.log.annotators} - {own})
    if not (member().is_owner and others):
        return own if team() else ""
    titles = {own: "Mine", "": "Everyone's"} | {name: f"By {shown_name(name)}" for name in others}
    return st.selectbox(
        "Whose",
        titles,
        0 if team() else 1,
        titles.__getitem__,
        key="history_annotator",
        label_visibility="collapsed",
        persist_state="session",
    )


def show_review(project: Live, state: State) -> None:
    st.caption("Labels that your other labels speak against, most doubted first. You may be right.")
    question = kind_of(project).choose_class_in_view()
    doubts = follow(lambda: question.derive("doubts", doubted_labels))
    if doubts is None:
        return
    asked = question.state()
    likelier = {
        at: asked.classes.name(class_id)
        for at, class_id in doubts.items()
        if class_id in asked.classes.by_id and asked.labels.classes[at] not in (NONE, class_id)
    }
    show_changes(project)
    if likelier:
        show_documents(question, state, np.array(list(likelier)), "review", likelier)
    else:
        st.success("The model doubts none of your labels.", icon=":material/check:")
