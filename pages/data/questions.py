"""Asking another question of the same rows."""

import streamlit as st

from pages.common.messages import plain, then_rerun
from pages.common.session import commands, open_question
from pages.common.waiting import dialog
from semisup_core.errors import SemisupError
from semisup_core.project.screens import SideColumns
from semisup_core.runtime.live import Live
from semisup_core.store.events import NONE
from semisup_core.store.questions import FIRST_QUESTION, Question
from semisup_core.store.state import State


def show_questions(project: Live) -> None:
    """Draw one quiet button until the project has a second question, and then the list."""
    states = [one.state() for one in project.in_use()]
    if len(states[0].questions) > 1:
        st.subheader("Questions", anchor=False)
        for state in states:
            with st.container(horizontal=True, vertical_alignment="center"):
                key = f"question-name-{state.question.id}-{state.question.name}"
                name = st.text_input(
                    "Name", state.question.name, 80, key, label_visibility="collapsed", width=220
                )
                st.caption(plain(_in_words(state)))
            if name.strip() != state.question.name:
                with then_rerun():
                    commands(project.for_question(state.question.id)).rename_question(name)
    if st.button("Ask another question", icon=":material/add_comment:", type="tertiary"):
        _ask_another(project.for_question(FIRST_QUESTION), states)


def _in_words(state: State) -> str:
    question, earlier = state.question, state.earlier
    parts = [f"About “{question.text_column}”" if question.text_column else "About the text"]
    if earlier and state.condition != NONE:
        parts.append(f"if {earlier.question.name} is {earlier.classes.name(state.condition)}")
    if question.codebook:
        parts.append(f"with the classes of {state.questions[question.codebook - 1].name}")
    return f"{', '.join(parts)}. {len(state.labeled):,} labeled."


@dialog("Ask another question")
def _ask_another(first: Live, states: list[State]) -> None:
    st.caption("Each text is read once, and its questions come in turn.")
    names = {state.question.id: state.question.name for state in states}
    if is_second := len(states[0].questions) == 1:
        texts = (one.layout.text_columns for one in first.imports() if one.holds_examples)
        usual = next((one[0] for one in texts if one and one[0] != "text"), "topic")
        names[FIRST_QUESTION] = st.text_input("What to call the present question", usual, 80)
    columns = SideColumns(first).names()
    about = {None: "The same text"} | {
        c: f"The column {SideColumns(first).titled(c)}" for c in columns
    }
    column = st.selectbox("The new one is about", [*about], format_func=about.__getitem__)
    name = st.text_input("Its name", column or "", 80, placeholder="Such as mood or reason")
    is_several = st.checkbox("A text can have several classes")
    with st.expander("More"):
        conditions = {
            (state.question.id, entry.id): f"{names[state.question.id]} is {entry.name}"
            for state in states
            for entry in state.classes.by_name
        }
        after = st.selectbox(
            "Ask it only if", conditions, None, conditions.__getitem__, placeholder="Always"
        )
        shared = st.selectbox(
            "Share the classes of", names, None, names.__getitem__, placeholder="It has its own"
        )
        labels = st.selectbox("Take labels from the column", columns, None, placeholder="None")
    if st.button("Add the question", type="primary"):
        with then_rerun():
            if not name.strip():
                raise SemisupError("A question needs a name. Type one.")
            if is_second:
                commands(first).rename_question(names[FIRST_QUESTION])
            question = Question(0, name.strip(), column, shared, *(after or (None, None)))
            commands(first).add_question(question, multi_label=is_several, label_column=labels)
            open_question(next(iter(names)))
