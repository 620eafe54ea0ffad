"""The leanest labeling screen that shortcut buttons allow: it saves and fits nothing."""

import streamlit as st


def advance() -> None:
    st.session_state["document"] += 1


@st.fragment
def desk() -> None:
    st.text(f"Document {st.session_state.setdefault('document', 0)}")
    for key in "1234567890":
        st.button(f"Class {key}", shortcut=key, on_click=advance)


desk()
