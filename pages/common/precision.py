"""The precision that a model is to keep to. Compare and Export share the choice."""

import streamlit as st

PRECISIONS = (0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)


def choose_precision(question: str) -> float:
    return st.select_slider(
        question,
        PRECISIONS,
        0.9,
        format_func="{:.0%}".format,
        key="precision",
        persist_state="session",
    )
