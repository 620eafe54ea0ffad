"""Pieces that the map's panels share."""

from collections.abc import Callable, Iterable
from html import escape

import streamlit as st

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
