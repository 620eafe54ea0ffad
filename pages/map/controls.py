"""The choices above the map."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from semisup_core.map import (
    Colouring,
    Scene,
    by_column,
    by_confidence,
    by_label,
    by_prediction,
    by_role,
    map_page,
    uploaded_columns,
)
from semisup_core.project import Fit, Live, State

CHOSEN = "map_colouring"


def choose_colouring(project: Live, state: State, fit: Fit | None) -> Colouring:
    """Until the user chooses, colour by prediction as soon as there is one."""
    ways: dict[str, Callable[[], Colouring]] = {}
    if fit:
        ways["Colour by prediction"] = partial(by_prediction, state, fit)
        ways["Colour by confidence"] = partial(by_confidence, state, fit)
    ways["Colour by label"] = partial(by_label, state)
    ways["Colour by role"] = partial(by_role, state)
    for column in uploaded_columns(project.workspace):
        title = f"Colour by column: {column}"
        ways[title] = partial(by_column, project.workspace, state.corpus, column)

    best, chosen = next(iter(ways)), st.session_state.get(CHOSEN)
    current = chosen if chosen in ways else best
    way = st.selectbox(
        "Colour",
        list(ways),
        index=list(ways).index(current),
        key=f"map_colour-{best}",  # See "Polling" in docs/architecture.md.
        label_visibility="collapsed",
        width=240,
    )
    if way != current:
        st.session_state[CHOSEN] = way
    return ways[way]()


def choose_layers(scene: Scene) -> tuple[bool, bool]:
    """Whether to show the background, and the regions' words."""
    if not scene.space.has_words:
        return False, False
    has_background = len(scene.space.texts) > scene.space.n_examples
    background = st.toggle(
        "Show the background texts",
        key="map_background",
        disabled=not has_background,
        help=None if has_background else "This project has none. Add some on the Data screen.",
    )
    words = st.toggle("Show each region's words", value=True, key="map_words")
    return background and has_background, words


def offer_download(project: Live, scene: Scene) -> None:
    title = project.workspace.settings().name
    st.download_button(
        "Save as a web page",
        map_page(scene, title),  # Not a callable: see "Polling" in docs/architecture.md.
        "map.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
    )
    st.caption(
        f"One file that opens offline. It holds the start of each {scene.space.noun} on the map."
    )
