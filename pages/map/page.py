"""The Map screen, and the choices above it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.common.columns import choose_filter, groups_or_question
from pages.common.question import kind_of
from pages.common.session import project_with_texts
from pages.common.waiting import follow, follow_changes
from pages.map.focus import Desk, focus_on
from pages.map.sulu_view import show_sulu
from pages.map.views import show_both_spaces, show_texts
from semisup_core.map.colouring import Colouring, by_confidence, by_label, by_prediction, by_role
from semisup_core.map.layouts import newest_layout
from semisup_core.map.scene import Scene, map_page
from semisup_core.models.fit import Fit
from semisup_core.project.screens import MapScreen, SideColumns
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

CHOSEN = "map_colouring"

VIEWS = {"Texts": show_texts, "SULU's blends": show_sulu, "Two spaces": show_both_spaces}


def choose_colouring(
    project: Live, state: State, fit: Fit | None, top: DeltaGenerator
) -> Colouring:
    """Until the user chooses, colour by prediction as soon as there is one."""
    ways: dict[str, Callable[[], Colouring]] = {}
    if fit:
        ways["Colour by prediction"] = partial(by_prediction, state, fit)
        ways["Colour by confidence"] = partial(by_confidence, state, fit)
    ways["Colour by label"] = partial(by_label, state)
    ways["Colour by role"] = partial(by_role, state)
    columns = {}
    for column, colouring in MapScreen(project).column_colourings(state.corpus).items():
        way = f"Colour by column: {column}"
        ways[way], columns[way] = colouring, column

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
    with top:  # A question about the dates goes under the controls.
        if way in columns and not groups_or_question(project, columns[way], "map_dates"):
            way = best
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


st.html(Path(__file__).with_name("style.css"))
project = project_with_texts()
state = project.state()
job = MapScreen(project).layout_job()
focus = focus_on(state.corpus.key)
follow_changes(project, state)

waiting = newest_layout(project, job).value is None
with st.container(key=None if waiting else "map-watchers"):
    layout = follow(lambda: newest_layout(project, job), quiet=not waiting)
    space = project.space().value
    if layout is None or space is None or project.state().corpus is not state.corpus:
        st.stop()
    watchers, noun = st.container(), space.noun

top = st.container()
with top.container(horizontal=True, vertical_alignment="center", key="map-controls"):
    view = st.segmented_control(
        "View",
        [name for name in VIEWS if space.has_words or VIEWS[name] is not show_both_spaces],
        default="Texts",
        format_func=lambda name: name.replace("Text", noun.title()),
        required=True,
        key="map_view",
        persist_state="session",
        label_visibility="collapsed",
    )
    project = kind_of(project).choose_class_in_view()
    if (state := project.state()).corpus.key != focus.corpus_key:
        st.rerun()
    with watchers:
        fit = follow(lambda: project.fit("auto"), quiet=True)
    colouring = choose_colouring(project, state, fit, top)
    query = st.text_input(  # Closing a selection makes a new box: see "Polling" in the docs.
        "Search",
        focus.query,
        key=f"map_search-{focus.corpus_key}-{focus.n_cleared}",
        placeholder=f"Search the {noun}s",
        icon=":material/search:",
        label_visibility="collapsed",
        disabled=VIEWS[view] is show_sulu,
    )
    within = choose_filter(project)
    options = st.popover("Options", icon=":material/tune:", key="map_options", on_change="rerun")

with options:
    scene = Scene(state, space, layout, colouring)
    background, words = choose_layers(scene)
    scene = replace(scene, background=background, words=words)

desk = Desk(project, scene, fit, focus)
focus.search(scene, query.strip())
focus.narrow(within, SideColumns(project).passing(within, state.corpus))
shown = VIEWS[view](desk)

if options.open:  # The page is slow to make, so it comes last, and only when it may be wanted.
    with options:
        offer_download(project, shown)
