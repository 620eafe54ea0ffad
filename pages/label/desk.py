"""The server's side of the keyboard desk: save what was pressed, and refill the tab's queue."""

from pathlib import Path

import streamlit as st

from pages.common.components import OUTBOX_SCRIPT, component, message_from
from pages.common.messages import reporting_errors
from pages.common.picker import FINDER_FILES
from pages.common.session import go_to_explain, library, member, team
from semisup_core.labeling.filters import Filter
from semisup_core.labeling.finding.goal import goal_of
from semisup_core.labeling.queue import Mode
from semisup_core.labeling.target import target_of
from semisup_core.project.delivery import receipt_for
from semisup_core.project.desk import desk_reply
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

MODE, USUAL_MODE = "label_mode", "usual_label_mode"
MODES = {
    Mode.MIXED: "Teach, with 1 check in 5",
    Mode.CHECKS: "Checks only",
    Mode.TEACH: "Teach only",
    Mode.FINISH: "Finish the table",
    Mode.FIND: "Find one class",
    Mode.DISPUTES: "Settle disputes",
}

_FILES = (
    "desk.html",
    "desk.css",
    "deck.js",
    "sheet.js",
    "keyboard.js",
    "run.js",
    "line.js",
    "reference.js",
    "note.js",
    "poller.js",
    "status.js",
    "desk.js",
    "multi_desk.js",
)
_desk = component(
    "desk", OUTBOX_SCRIPT, *FINDER_FILES, *(Path(__file__).with_name(name) for name in _FILES)
)


def choose_mode(state: State) -> Mode:
    usual = Mode.FIND if goal_of(state) else Mode.FINISH if target_of(state) else Mode.MIXED
    if not member().is_owner:
        return usual
    # The choice follows the project when it gets or drops a goal, and on a new visit.
    if st.session_state.get(USUAL_MODE, Mode.MIXED) != usual:
        st.session_state.update({USUAL_MODE: usual, MODE: usual})
    can_settle = team() or len(state.log.annotators) > 1
    return st.selectbox(
        "What to label",
        [mode for mode in MODES if can_settle or mode != Mode.DISPUTES],
        format_func=MODES.__getitem__,
        key=MODE,
        label_visibility="collapsed",
        filter_mode=None,
        width=230,
        persist_state="session",
    )


@st.fragment
def show_desk(project: Live, mode: Mode, within: Filter) -> None:
    with reporting_errors():
        key = f"desk-{project.uid}"
        message, question = message_from(key), project.state().question.id
        data = {
            "receipt": receipt_for(library(), message),
            "by": member().name,
            "team": bool(team()),
        }
        data |= desk_reply(library(), project.folder.name, mode, message, within, question)
        if data["project_uid"] != project.uid:
            st.rerun()  # Another project has taken its folder, and the screen says so.
        result = _desk(
            key=key, data=data, on_message_change=lambda: None, on_explain_change=lambda: None
        )
        if (document_id := result.get("explain")) and member().is_owner:
            corpus = project.state().corpus
            go_to_explain(corpus.texts[corpus.example_position(document_id)])
