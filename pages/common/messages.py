"""Showing users' text as text. Most of Streamlit's elements would read it as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from semisup_core.errors import SemisupError
from semisup_core.store.derived.classes import Class

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes, icons, links and arrows are found after escapes are undone, so need breaking up.
_STILL_FOUND = re.compile(r":(?=[\w+-]+:|//|material/)|www(?=\.)|@|(?<!\S)[-<>~](?=[-=>])", re.I)
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Markdown that shows `text` as it is."""
    joined = _STILL_FOUND.sub(rf"\g<0>{_WORD_JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def class_chip(entry: Class) -> str:
    """HTML for `st.html`: a class's name beside its colour."""
    style = f"--colour: {entry.colour}"
    return f'<span class="semisup-class" style="{style}">{escape(entry.name)}</span>'


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Show a failure that the user can mend. Fragments and callbacks need their own."""
    try:
        yield
    except SemisupError as error:
        st.error(plain(str(error)), icon=":material/error:")


@contextmanager
def then_rerun() -> Iterator[None]:
    """Make a change, and run the screen again to show it. A failure is shown instead."""
    with reporting_errors():
        yield
        st.rerun()
