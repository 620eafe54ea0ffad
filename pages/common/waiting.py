"""Drawing a result that is worked out in the background."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import link_to
from semisup_core.errors import SemisupError
from semisup_core.project import Live, State, Status, TooFewLabelsError

T = TypeVar("T")

POLL_SECONDS = 0.7


def follow(ask: Callable[[], Status[T]], *, quiet: bool = False) -> T | None:
    """Return the newest result of `ask`, if any. The screen runs again when there is a newer.

    Unless `quiet`, one line here says what it is waiting for, or why there is no result.
    """
    shown = ask()

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        with reporting_errors():
            status = ask()
            if status.value is not shown.value or str(status.error) != str(shown.error):
                st.rerun()
            if not quiet:
                _describe(status)

    watch()
    return shown.value


def _describe(status: Status[object]) -> None:
    if isinstance(status.error, TooFewLabelsError):
        st.info(plain(str(status.error)), icon=":material/info:")
        link_to("Label", "Label some texts")
    elif status.error:
        st.warning(plain(str(status.error)), icon=":material/warning:")
    elif status.value is None:
        st.caption(f":material/hourglass_top: {plain(status.step)}…")
    elif status.behind:
        st.caption(f":material/sync: {plain(status.step)}…")
    else:
        st.caption(":material/check: Up to date")


def follow_changes(project: Live, drawn: State) -> None:
    """Run the screen again when another tab or program has changed the project."""

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        with suppress(SemisupError):  # The line above every screen says what is wrong.
            if project.workspace.state() is not drawn.whole:
                st.rerun()

    with st.container(key="unseen"):
        watch()
