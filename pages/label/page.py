"""The Label screen: the keyboard desk, and the ways to find and mend labels."""

import streamlit as st

from pages.common.columns import choose_filter, describe_filter
from pages.common.components import show_courier
from pages.common.session import member, project_with_texts
from pages.common.waiting import follow_changes
from pages.label.desk import choose_mode, show_desk
from pages.label.documents import VIEW
from pages.label.goals import ask_for_target, ask_what_to_find, offer_progress
from pages.label.history import show_history, show_review
from pages.label.search import show_search
from semisup_core.labeling.finding.goal import goal_of
from semisup_core.labeling.queue import Mode
from semisup_core.labeling.target import target_of

VIEWS = {
    "Search": show_search,
    "History": show_history,
    "Review": show_review,
}

project = project_with_texts()
state = project.state()
goals = {Mode.FIND: goal_of(state), Mode.FINISH: target_of(state)}
with st.container(horizontal_alignment="center"), st.container(width=900):
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = st.segmented_control(
            "View",
            ["Queue", *(VIEWS if member().is_owner else ["History"])],
            default="Queue",
            required=True,
            key=VIEW,
            label_visibility="collapsed",
            persist_state="session",
        )
        mode = None
        if view == "Search":
            choose_filter(project)
        if view == "Queue":
            with st.container(horizontal=True, width="content", vertical_alignment="center"):
                progress = st.container(width="content")
                columns = st.container(width="content")
                mode = choose_mode(state)
                with columns:
                    within = choose_filter(project, for_cards=True, filters=mode.takes_filter)
            if goals.get(mode):
                with progress:
                    offer_progress(project)
    if mode in goals and not goals[mode]:
        (ask_what_to_find if mode == Mode.FIND else ask_for_target)(project, state)
        show_courier()
    elif mode:
        with st.container():  # The desk would be rebuilt, mid-word, if a remark moved it down.
            checks = "Checks still come from all texts, or they would be no fair sample."
            describe_filter(within, checks if mode == Mode.MIXED else "")
        show_desk(project, mode, within)
    else:
        VIEWS[view if member().is_owner else "History"](project, state)
        show_courier()
        follow_changes(project, state)
