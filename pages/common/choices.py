"""Choices that are as they were left, on coming back from another screen."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

PRECISIONS = (0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)


def remembered_tabs(titles: list[str], key: str) -> Sequence[Any]:
    """Return the tabs. Only the one that is `open` need be filled."""
    session = st.session_state
    if key not in session:  # Streamlit drops a widget's state on a visit to another screen.
        session[f"{key}-first"] = session.get(f"{key}-last")
    first = session[f"{key}-first"] if session.get(f"{key}-first") in titles else None
    tabs = st.tabs(titles, default=first, key=key, on_change="rerun")
    session[f"{key}-last"] = session[key]
    return tabs


def choose_precision(question: str) -> float:
    """Return the precision that a model is to keep to. Compare and Export share the choice."""
    return st.select_slider(
        question,
        PRECISIONS,
        0.9,
        format_func="{:.0%}".format,
        key="precision",
        persist_state="session",
    )
