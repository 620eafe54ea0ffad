"""The server's side of the keyboard desk: save what was pressed, and refill the tab's queue."""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.common.components import component
from pages.common.messages import reporting_errors
from pages.common.outbox import OUTBOX_SCRIPT, message_from, receipt_for
from pages.common.session import go_to_explain
from pages.label.score import score_line
from semisup_core.labeling.queue import CHECK_EVERY, Card, Mode, Queue
from semisup_core.palette import class_colour
from semisup_core.runtime.live import Live

MODES = {
    Mode.MIXED: "Teach, with 1 check in 5",
    Mode.CHECKS: "Checks only",
    Mode.TEACH: "Teach only",
}

_FILES = ("desk.html", "desk.css", "deck.js", "finder.js", "desk.js")
_desk = component("desk", OUTBOX_SCRIPT, *(Path(__file__).with_name(name) for name in _FILES))


@st.cache_resource(show_spinner=False, hash_funcs={Live: id})
def _queue(project: Live) -> Queue:
    return Queue(project)


def choose_mode() -> Mode:
    # A widget's own state would be dropped on a visit to another view.
    modes = list(MODES)
    mode: Mode = st.selectbox(
        "What to label",
        modes,
        index=modes.index(st.session_state.get("last_mode", Mode.MIXED)),
        format_func=MODES.__getitem__,
        key="label_mode",
        label_visibility="collapsed",
        filter_mode=None,
        width=230,
    )
    st.session_state["last_mode"] = mode
    return mode


@st.fragment
def show_desk(project: Live, mode: Mode) -> None:
    key = f"desk-{project.uid}"
    message = message_from(key)
    receipt = receipt_for(message)
    with reporting_errors():
        state = project.workspace.state()
        data = {
            "project": project.workspace.folder.name,
            "project_uid": project.uid,
            "receipt": receipt,
            "check_every": CHECK_EVERY,
            "mode": mode,
            "classes": [
                {"label": entry.id, "name": entry.name, "colour": class_colour(entry.id)}
                | {"about": entry.keywords or ""}
                for entry in state.classes.by_id.values()
            ],
            "progress": f"{len(state.labeled):,} of {state.corpus.is_example.sum():,} labeled",
            "score": score_line(project, _queue(project).plan(), mode),
            **_cards(project, mode, message),
        }
        result = _desk(
            key=key, data=data, on_message_change=lambda: None, on_explain_change=lambda: None
        )
        if text := result.get("explain"):
            go_to_explain(text)


def _cards(project: Live, mode: Mode, message: dict[str, Any]) -> dict[str, Any]:
    """Nothing until the tab has said who it is. Texts that it already has are not sent again."""
    if "tab" not in message:
        return {}
    offer = _queue(project).offer(message["tab"], mode, message["holding"])
    has_text = set(message["has_text"])

    def sent(cards: list[Card]) -> list[dict[str, Any]]:
        return [vars(card) | ({"text": None} if card.id in has_text else {}) for card in cards]

    return {"documents": sent(offer.documents), "checks": sent(offer.checks)}
