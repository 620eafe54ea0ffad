"""Drawing results that are worked out in the background."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, ParamSpec, TypeVar

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import link_to, team
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

P = ParamSpec("P")
T = TypeVar("T")

POLL_SECONDS = 0.7
TEAM_SECONDS = 10
DIALOG_IS_OPEN = "dialog_is_open"
"""Each run of the whole screen clears it, and one follows a dismissal."""


def follow(ask: Callable[[], Status[T]], *, quiet: bool = False) -> T | None:
    """Return the newest result of `ask`, if any. The screen runs again when there is a newer.

    Unless `quiet`, one line here says what it is waiting for, or why there is no result.
    """
    first = iter([shown := ask()])  # To run again in mid-run would lose a click further down.

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        with reporting_errors():
            status = next(first, None) or ask()
            is_newer = status.value is not shown.value or str(status.error) != str(shown.error)
            if is_newer and DIALOG_IS_OPEN not in st.session_state:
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


def dialog(
    title: str, width: Literal["small", "medium", "large"] = "small"
) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Return a dialog that new results wait for, since showing one would close it."""

    def decorate(body: Callable[P, None]) -> Callable[P, None]:
        def show(*args: P.args, **kwargs: P.kwargs) -> None:
            st.session_state[DIALOG_IS_OPEN] = True
            st.dialog(title, width=width, on_dismiss="rerun")(body)(*args, **kwargs)

        return show

    return decorate


def follow_changes(project: Live, drawn: State) -> None:
    """Run the screen again when another tab or program has changed the project."""

    is_first = iter([True])

    # In a team there is always news, and a screen must stand still for long enough to be used.
    @st.fragment(run_every=TEAM_SECONDS if team() else POLL_SECONDS)
    def watch() -> None:
        if next(is_first, False) or DIALOG_IS_OPEN in st.session_state:
            return
        with suppress(SemisupError):  # The line above every screen says what is wrong.
            if project.state().whole is not drawn.whole:
                st.rerun()

    with st.container(key="unseen"):
        watch()


class Pieces:
    """Many results, followed with one timer and one line of status, which is the first one's."""

    def __init__(self) -> None:
        self._asks: list[Callable[[], Status[Any]]] = []
        self._drawn: list[Status[Any]] = []

    def add(self, ask: Callable[[], Status[T]]) -> Status[T]:
        self._asks.append(ask)
        self._drawn.append(status := ask())
        return status

    def follow(self) -> None:
        """Run the screen again as soon as any piece is newer than what was drawn."""
        first = iter([self._summary(self._drawn)])
        follow(lambda: next(first, None) or self._summary([ask() for ask in self._asks]))

    def _summary(self, statuses: list[Status[Any]]) -> Status[Any]:
        changed = any(
            new.value is not old.value or str(new.error) != str(old.error)
            for new, old in zip(statuses, self._drawn, strict=True)
        )
        return replace(
            statuses[0],
            value=statuses if changed else statuses[0].value,
            behind=any(status.behind for status in statuses),
        )
