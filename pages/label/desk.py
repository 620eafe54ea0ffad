"""The server's side of the keyboard desk: save what was pressed, and refill the tab's queue."""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from pages.common.components import component
from pages.common.messages import reporting_errors
from pages.common.outbox import OUTBOX_SCRIPT, message_from, receipt_for
from pages.common.picker import FINDER_FILES, class_choices
from pages.common.session import commands, go_to_explain
from pages.label.score import score_line
from semisup_core.labeling import CHECK_EVERY, Card, Mode, Queue
from semisup_core.project import Live, State

MODES = {
    Mode.MIXED: "Teach, with 1 check in 5",
    Mode.CHECKS: "Checks only",
    Mode.TEACH: "Teach only",
}

_FILES = ("desk.html", "desk.css", "deck.js", "keyboard.js", "desk.js", "multi_desk.js")
_desk = component(
    "desk", OUTBOX_SCRIPT, *FINDER_FILES, *(Path(__file__).with_name(name) for name in _FILES)
)


@st.cache_resource(show_spinner=False, hash_funcs={Live: id})
def _queue(project: Live) -> Queue:
    return Queue(project)


def choose_mode() -> Mode:
    return st.selectbox(
        "What to label",
        list(MODES),
        format_func=MODES.__getitem__,
        key="label_mode",
        label_visibility="collapsed",
        filter_mode=None,
        width=230,
        persist_state="session",
    )


@st.fragment
def show_desk(project: Live, mode: Mode) -> None:
    with reporting_errors():
        _show_desk(project, mode)


def _show_desk(project: Live, mode: Mode) -> None:
    multi_label = project.state().multi_label
    key = f"desk-{project.uid}-{multi_label}"
    message = message_from(key)
    receipt = receipt_for(message)
    if check := message.get("check"):
        commands(project).show_check(check)
    state = project.workspace.state()
    data = {
        "project": project.workspace.folder.name,
        "project_uid": project.uid,
        "receipt": receipt,
        "check_every": CHECK_EVERY,
        "mode": mode,
        "multi_label": multi_label,
        "n_class_ids": state.classes.next_id,
        "classes": class_choices(state),
        "last": _outcome(state, message.get("last")),
        "progress": f"{len(state.labeled):,} of {state.corpus.is_example.sum():,} labeled",
        "score": score_line(project, _queue(project).plan(), mode),
        **_cards(project, mode, message),
    }
    result = _desk(
        key=key, data=data, on_message_change=lambda: None, on_explain_change=lambda: None
    )
    if text := result.get("explain"):
        go_to_explain(text)


def _outcome(state: State, document_id: int | None) -> dict[str, Any] | None:
    """Return how the tab's last document stands now. Another screen may have changed it."""
    (position,) = state.corpus.positions_of(np.array([document_id or 0]))
    if position < 0:
        return None
    labels = state.labels
    mark = "Skipped" if labels.skipped[position] else "Unsure" if labels.unsure[position] else None
    return {"id": document_id, "outcome": mark or state.label_name(position) or "No label"}


def _cards(project: Live, mode: Mode, message: dict[str, Any]) -> dict[str, Any]:
    """Return the offer, once the tab has said who it is, without the texts that it has."""
    if "tab" not in message:
        return {}
    offer = _queue(project).offer(message["tab"], mode, message["holding"])
    has_text = set(message["has_text"])

    def sent(cards: list[Card]) -> list[dict[str, Any]]:
        return [vars(card) | ({"text": None} if card.id in has_text else {}) for card in cards]

    return {"documents": sent(offer.documents), "checks": sent(offer.checks)}
