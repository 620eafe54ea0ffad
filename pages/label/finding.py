"""Choosing a class to find, and seeing how far the search has come."""

import streamlit as st

from pages.common.messages import plain, then_rerun
from pages.common.session import commands, member
from semisup_core.labeling.finding.goal import Goal, goal_of, last_goal
from semisup_core.labeling.finding.screening import progress_chart
from semisup_core.project.screens import LabelScreen
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

TARGETS = (0.8, 0.9, 0.95, 0.99)


def ask_what_to_find(project: Live, state: State) -> None:
    with st.container(border=True):
        st.subheader("Find one class", anchor=False)
        st.markdown(
            "Read the likeliest documents first, and stop when you have nearly all of them. "
            "One labeled example is enough to start from, and so are a few words."
        )
        _goal_form(project, state, last_goal(state), "Start finding")


def offer_progress(project: Live) -> None:
    if st.button("Progress", icon=":material/trending_up:", type="tertiary"):
        _show_progress(project)


@st.dialog("Progress", width="medium")
def _show_progress(project: Live) -> None:
    state = project.state()
    if (goal := goal_of(state)) is None:
        st.rerun()
    screening = LabelScreen(project).screening(state, goal.class_id)
    recall, name = screening.recall(goal.target), state.classes.name(goal.class_id)
    found = f"{recall.n_found:,} “{name}” in {recall.n_read:,} read, of {recall.n_total:,}."
    st.markdown(f"**{plain(found)}** {plain(str(recall))}")
    st.image(progress_chart(screening), width="stretch")
    if member().is_owner:
        with st.expander("Change the class, the words or the target"):
            _goal_form(project, state, goal, "Save")
            if st.button("Stop finding", type="tertiary"):
                with then_rerun():
                    commands(project).find(None)


def _goal_form(project: Live, state: State, goal: Goal | None, action: str) -> None:
    entries = {entry.name: entry for entry in state.classes.by_name}
    names = [*entries] or ["Relevant"]
    sizes = state.class_sizes(state.labeled)
    rarest = min(entries.values(), key=lambda entry: sizes[entry.id], default=None)
    first = state.classes.name(goal.class_id) if goal else rarest.name if rarest else names[0]
    name = st.selectbox("Class to find", names, names.index(first), accept_new_options=True)
    words = (entries[name].keywords or "") if name in entries else ""
    with st.form(f"goal-{name}", border=False):
        keywords = st.text_input(
            "Words to look for",
            words,
            placeholder="A few words or a sentence. They are marked in each text.",
        )
        target = st.selectbox(
            "How many of them to be sure of",
            TARGETS,
            TARGETS.index(goal.target if goal and goal.target in TARGETS else 0.95),
            format_func="{:.0%}".format,
            filter_mode=None,
        )
        if st.form_submit_button(action, type="primary"):
            with then_rerun():
                commands(project).find(name, keywords, target)
