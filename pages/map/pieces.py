"""Pieces that the map's panels share."""

from collections.abc import Callable, Iterable
from html import escape

import streamlit as st

from semisup_core.store.state import State

COLUMNS = (7, 3)
"""The widths of a map and of its panel."""


def show_heading(title: str, on_close: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.subheader(title, anchor=False, width="stretch")
        st.button("Close", on_click=on_close, type="tertiary", icon=":material/close:")


def show_words(words: Iterable[str]) -> None:
    if chips := "".join(f"<bdi>{escape(word)}</bdi>" for word in words):
        st.html(f'<div class="map-words">{chips}</div>')


def quoted(text: str) -> str:
    """HTML for `st.html`."""
    return f'<div class="map-text" dir="auto">{escape(text)}</div>'


def choose_class(state: State, key: str, default: str | None) -> str | None:
    names = sorted((entry.name for entry in state.classes.by_id.values()), key=str.casefold)
    return st.selectbox(
        "Class",
        names,
        index=names.index(default) if default in names else None,
        key=key,
        placeholder="Choose a class, or type a new one",
        accept_new_options=True,
        label_visibility="collapsed",
    )
