"""The Play button: a sample's answer key labels, and the visitor watches."""

import streamlit as st

from pages.common.messages import reporting_errors
from pages.compare.controls import CHOSEN_BASIS
from semisup_core.assessment.holdout import Basis
from semisup_core.project.play import can_play, n_simulated, next_turn, play_turn, undo_play
from semisup_core.runtime.live import Live
from semisup_core.wording import counted

PLAYING = "compare_playing"
TURN_SECONDS = 2


def show_play(project: Live, basis: Basis | None) -> None:
    if not can_play(project.workspace):
        return
    state = project.workspace.state()
    finished = not len(state.open_rows)
    playing = st.session_state.get(PLAYING, False) and not finished
    st.session_state[PLAYING] = playing
    st.button(
        "Pause" if playing else "Play",
        icon=":material/pause:" if playing else ":material/play_arrow:",
        type="primary",
        disabled=finished,
        help="Every text has a label."
        if finished
        else "The sample's answer key labels for you. Its labels are marked as simulated.",
        on_click=_switch,
        args=(not playing, basis),
    )
    if count := n_simulated(state):
        st.button(
            f"Undo {counted(count, 'simulated label')}",
            icon=":material/undo:",
            key="compare_undo",
            on_click=_undo,
            args=(project,),
        )
    if playing:
        with st.container(key="compare_timer", width="content"):
            _take_turns(project)


@st.fragment(run_every=TURN_SECONDS)
def _take_turns(project: Live) -> None:
    with reporting_errors():
        turn = next_turn(project).value
        if turn is not None:
            play_turn(project.workspace, turn)
            next_turn(project)  # Asking starts it, so that it is ready by the next tick.


def _switch(playing: bool, basis: Basis | None) -> None:
    st.session_state[PLAYING] = playing
    if basis == Basis.TEST:
        # Or else the curves would jump over to the checks halfway.
        st.session_state[CHOSEN_BASIS] = basis


def _undo(project: Live) -> None:
    st.session_state[PLAYING] = False
    with reporting_errors():
        undo_play(project.workspace)
