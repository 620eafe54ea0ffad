"""Dialogs that a result from the background doesn't close. Any run of the whole screen would."""

from collections.abc import Callable
from typing import Literal, ParamSpec

import streamlit as st

P = ParamSpec("P")

IS_OPEN = "dialog_is_open"
"""Each run of the whole screen clears it, and one follows a dismissal."""


def dialog(
    title: str, width: Literal["small", "medium", "large"] = "small"
) -> Callable[[Callable[P, None]], Callable[P, None]]:
    def decorate(body: Callable[P, None]) -> Callable[P, None]:
        def show(*args: P.args, **kwargs: P.kwargs) -> None:
            st.session_state[IS_OPEN] = True
            st.dialog(title, width=width, on_dismiss="rerun")(body)(*args, **kwargs)

        return show

    return decorate
