"""Looking at a several-class project one class at a time."""

import streamlit as st

from pages.common.session import CLASS_IN_VIEW
from semisup_core.runtime.live import Live


def one_class_at_a_time(project: Live) -> Live:
    """Return the project as the question whether a chosen class applies.

    A one-class project is returned as it is, and nothing is drawn.
    """
    state = project.state()
    names = {entry.id: entry.name for entry in state.classes.by_name}
    if not state.multi_label:
        return project
    if not names:
        return project.about(0)
    chosen = st.session_state.get(CLASS_IN_VIEW)
    chosen = None if chosen is None else state.classes.current[min(chosen, state.classes.next_id)]
    current = int(chosen) if chosen is not None and chosen in names else next(iter(names))
    class_id = st.selectbox(
        "Class in view",
        list(names),
        list(names).index(current),
        lambda class_id: f"Class: {names[class_id]}",
        key=f"{CLASS_IN_VIEW}-{current}-{names[current]}",  # See "Polling" in the docs.
        label_visibility="collapsed",
        width=220,
    )
    if class_id != current:
        st.session_state[CLASS_IN_VIEW] = class_id
        st.rerun()
    return project.about(class_id)
