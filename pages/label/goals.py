"""Choosing a goal, which is a class to find or a table to finish, and seeing how near it is."""

import streamlit as st

from pages.common.finishing import choose_target, choose_target_level
from pages.common.messages import plain, then_rerun
from pages.common.session import SCREENS, commands, member
from pages.common.waiting import dialog, follow
from semisup_core.labeling.finding.goal import Goal, goal_of, last_goal
from semisup_core.labeling.finding.screening import progress_chart
from semisup_core.labeling.target import TARGETS
from semisup_core.project.screens import LabelScreen, ResultsScreen
from semisup_core.runtime.live import Live
from semisup_core.store.state import State


def ask_what_to_find(project: Live, state: State) -> None:
    with st.container(border=True):
        st.subheader("Find one class", anchor=False)
        st.markdown(
            "Read the likeliest documents first, and stop when you have nearly all of them. "
            "One labeled example is enough to start from, and so are a few words."
        )
        _goal_form(project, state, last_goal(state), "Start finding")


def ask_for_target(project: Live, state: State) -> None:
    with st.container(border=True):
        st.subheader("Finish the table", anchor=False)
        st.markdown(
            "Read the rows that the model is least sure of, with some random checks, and stop as "
            "soon as the whole table is as right as you need. The model labels the rest."
        )
        level = choose_target_level(state)
        with st.container(key="unseen-costs"):
            completions = follow(lambda: ResultsScreen(project).completions(level), quiet=True)
        choose_target(project, completions, level)


def offer_progress(project: Live) -> None:
    if goal_of(project.state()):
        if st.button("Progress", icon=":material/trending_up:", type="tertiary"):
            _show_progress(project)
    elif member().is_owner:
        st.page_link(SCREENS["Results"].path, label="Progress", icon=":material/trending_up:")


@dialog("Progress", width="medium")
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
