"""Tabs that are as they were left, on coming back from another screen."""

from collections.abc import Sequence
from typing import Any

import streamlit as st


def remembered_tabs(titles: list[str], key: str) -> Sequence[Any]:
    """Return the tabs. Only the one that is `open` need be filled."""
    session = st.session_state
    if key not in session:  # Streamlit drops a widget's state on a visit to another screen.
        session[f"{key}-first"] = session.get(f"{key}-last")
    first = session[f"{key}-first"] if session.get(f"{key}-first") in titles else None
    tabs = st.tabs(titles, default=first, key=key, on_change="rerun")
    session[f"{key}-last"] = session[key]
    return tabs
