"""The Explain screen: why a text gets its class."""

from collections.abc import Callable

import streamlit as st

from pages.common.messages import reporting_errors
from pages.common.question import kind_of
from pages.common.session import METHOD_TO_EXPLAIN, project_with_texts
from pages.explain import tabs
from pages.explain.choosing import TAB, choose_text
from semisup_core.documents import has_cells, text_of
from semisup_core.explanation.explaining import refuse_open_check
from semisup_core.methods.table import METHODS
from semisup_core.space.text.passages import is_long

project = project_with_texts()

# One line, so that the bridge fits on a laptop's screen beneath the neighbours.
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Explain", width="content", anchor=False)
    text = choose_text(project)
    method = st.selectbox(
        "Method",
        METHODS,
        format_func=lambda name: f"Method: {METHODS[name].title}",
        key=METHOD_TO_EXPLAIN,
        persist_state="session",
        label_visibility="collapsed",
        width=250,
    )

state = project.state()
refuse_open_check(state, text)
extra = "background" if state.corpus.passages else "unlabeled text"
project = kind_of(project).choose_class_to_explain(method, text)
status = tabs.show_answer(project, method, text)
# The tabs stay while another method is fitted. Otherwise the open one would be forgotten.
if has_cells(text):
    with reporting_errors():
        tabs.show_reasons(project, status.value, text)
elif status.error is None and project.space().value is not None:
    views: dict[str, Callable[[], None]] = {
        f"What the {extra} changes": lambda: tabs.show_contrast(project, text_of(text)),
        "Why this answer": lambda: tabs.show_reasons(project, status.value, text),
        "Nearest words": lambda: tabs.show_near_words(project, text_of(text)),
        "Your own “mule” cases": lambda: tabs.show_cases(project),
    }
    first = "Why this answer" if is_long(text_of(text)) else None
    drawn = st.tabs([*views], default=first, key=TAB, on_change="rerun")
    for tab, show in zip(drawn, views.values(), strict=True):
        if tab.open:
            with tab, reporting_errors():
                show()
