"""The Play button: a sample's answer key labels, and the visitor watches."""

import streamlit as st

from pages.common.messages import reporting_errors
from pages.common.session import commands
from pages.compare.summary import CHOSEN_BASIS
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.project.screens import LabelScreen
from semisup_core.project.simulating.play import SimulatedAnnotator, n_simulated, take_turn
from semisup_core.runtime.live import Live
from semisup_core.wording import counted

PLAYING = "compare_playing"
TURN_SECONDS = 2


def show_play(project: Live, basis: Basis | None) -> None:
    if not (annotator := LabelScreen(project).sample_annotator()):
        return
    state = project.state()
    finished = not len(state.open_rows)
    playing = st.session_state.get(PLAYING, False) and not finished
    st.session_state[PLAYING] = playing
    if playing:  # Its checks would soon outnumber the test file, and take its place in mid-race.
        st.session_state[CHOSEN_BASIS] = basis
    # The row ends at the right, so Play comes last and stays under the pointer.
    with st.container(width="content", key="compare_undoing"):
        if count := n_simulated(state):
            st.button(
                f"Undo {counted(count, 'simulated label')}",
                icon=":material/undo:",
                key="undo-simulated",
                disabled=playing,
                on_click=_undo,
                args=(project,),
            )
    st.button(
        "Pause" if playing else "Play",
        key=f"compare_play-{playing}",
        icon=":material/pause:" if playing else ":material/play_arrow:",
        type="primary",
        width=100,
        disabled=finished,
        help="Every text has a label."
        if finished
        else "The sample's answer key labels for you. Its labels are marked as simulated.",
        on_click=st.session_state.update,
        args=({PLAYING: not playing},),
    )
    if playing:
        with st.container(key="compare_timer", width="content"):
            _take_turns(project, annotator)


@st.fragment(run_every=TURN_SECONDS)
def _take_turns(project: Live, annotator: SimulatedAnnotator) -> None:
    with reporting_errors():
        take_turn(project, annotator)


def _undo(project: Live) -> None:
    with reporting_errors():
        commands(project).undo_simulated()
