"""The list of changes that can be undone. It comes from the log, so it outlasts a reload."""

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import commands, member
from semisup_core.labeling.changes import Change
from semisup_core.project.screens import LabelScreen
from semisup_core.runtime.live import Live

PAGE_SIZE = 10


def show_changes(project: Live, *, of_classes: bool = False) -> None:
    """Draw the newest change with its Undo, and a menu of the earlier ones."""
    key = f"earlier-{of_classes}"
    n = st.session_state.get(f"{key}-n", PAGE_SIZE) if st.session_state.get(key) else 1
    changes, total = LabelScreen(project).changes(member().name, n + 1, of_classes=of_classes)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="changes"):
        if changes:
            _show_change(project, changes[0])
        if total < 2:
            return
        menu = st.popover("Earlier", type="tertiary", key=key, on_change="rerun")
    if menu.open:
        with menu:
            for change in changes[1:]:
                with st.container(
                    horizontal=True, vertical_alignment="center", wrap=False, width=420
                ):
                    _show_change(project, change)
            if total > len(changes):
                more = {f"{key}-n": n + 5 * PAGE_SIZE}
                st.button("Show more", on_click=st.session_state.update, args=(more,))


def _show_change(project: Live, change: Change) -> None:
    def undo() -> None:
        with reporting_errors():
            commands(project).undo(change.uid)

    st.caption(plain(change.description), width="stretch")
    st.button("Undo", f"undo-{change.uid}", icon=":material/undo:", type="tertiary", on_click=undo)
