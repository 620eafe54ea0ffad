"""The choices above the map."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from semisup_core.map.colouring import Colouring, by_confidence, by_label, by_prediction, by_role
from semisup_core.map.scene import Scene
from semisup_core.map.standalone import map_page
from semisup_core.models.fit import Fit
from semisup_core.project.screens import MapScreen
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

CHOSEN = "map_colouring"


def choose_colouring(project: Live, state: State, fit: Fit | None) -> Colouring:
    """Until the user chooses, colour by prediction as soon as there is one."""
    ways: dict[str, Callable[[], Colouring]] = {}
    if fit:
        ways["Colour by prediction"] = partial(by_prediction, state, fit)
        ways["Colour by confidence"] = partial(by_confidence, state, fit)
    ways["Colour by label"] = partial(by_label, state)
    ways["Colour by role"] = partial(by_role, state)
    for column, colouring in MapScreen(project).column_colourings(state.corpus).items():
        ways[f"Colour by column: {column}"] = colouring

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
    title = project.settings().name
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
