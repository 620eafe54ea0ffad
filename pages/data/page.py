"""The Data screen: choose a project, and bring texts into it."""

from pathlib import Path

import streamlit as st

from pages.common.messages import plain
from pages.common.session import current_project
from pages.common.waiting import follow_changes
from pages.data.adding import show_adding
from pages.data.contents import show_counts, show_imports, show_news, show_next_step
from pages.data.guesses import show_guesses
from pages.data.projects import (
    show_heading,
    show_language_advice,
    show_others,
    show_settings,
)
from pages.data.questions import show_questions
from pages.data.start import show_welcome
from semisup_core.errors import SemisupError
from semisup_core.importing.suitability import project_inputs
from semisup_core.store.questions import FIRST_QUESTION

st.html(Path(__file__).with_name("data.css"))
try:
    project = current_project()
except SemisupError as error:
    project = None  # Here lies the way to another.
    st.error(plain(str(error)), icon=":material/error:")
with st.container(horizontal_alignment="center"), st.container(width=1000):
    if project is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title("The best classifier from the fewest labels", anchor=False, width="stretch")
            show_others(None)
        show_welcome()
    else:
        show_heading(project)
        state = project.state()
        inputs = project_inputs(project.imports())
        has_text = not inputs or inputs.has_text
        show_counts(state, has_text=has_text)
        show_next_step(state, "text" if has_text else "row")
        show_language_advice(project)
        st.subheader("Add texts" if has_text else "Add rows", anchor=False)
        reader = project.for_question(FIRST_QUESTION) if state.question.text_column else project
        show_adding(reader, reader.state())
        show_news(project, state)
        show_imports(project)
        show_guesses(project, state)
        if state.corpus.examples or len(state.questions) > 1:
            show_questions(project)
        show_settings(project, has_text=has_text)
        follow_changes(project, state)
