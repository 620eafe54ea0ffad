"""Which dialog is open. It is remembered, or a result from the background would close it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from pages.common.messages import plain, then_rerun

F = TypeVar("F", bound=Callable[..., None])

OPEN = "codebook_dialog"


def opener(label: str, key: str) -> bool:
    """Draw a button, and return whether the dialog that it opens is to be drawn."""
    st.button(label, key, type="tertiary", on_click=st.session_state.update, args=({OPEN: key},))
    return bool(st.session_state.get(OPEN) == key)


def dialog(title: str) -> Callable[[F], F]:
    return st.dialog(plain(title), width="medium", on_dismiss=close)


def close() -> None:
    st.session_state.pop(OPEN, None)


@contextmanager
def then_close() -> Iterator[None]:
    """Like `then_rerun`, and close any dialog once the change is made."""
    with then_rerun():
        yield
        close()
