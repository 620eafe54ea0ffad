"""The map screen."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from pages.common.columns import choose_filter
from pages.common.question import kind_of
from pages.common.session import project_with_texts
from pages.common.waiting import follow, follow_changes
from pages.map.controls import choose_colouring, choose_layers, offer_download
from pages.map.focus import Desk, focus_on
from pages.map.sulu_view import show_sulu
from pages.map.views import show_both_spaces, show_texts
from semisup_core.map.layouts import newest_layout
from semisup_core.map.scene import Scene
from semisup_core.project.screens import MapScreen, SideColumns

VIEWS = {"Texts": show_texts, "SULU's blends": show_sulu, "Two spaces": show_both_spaces}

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

with st.container(horizontal=True, vertical_alignment="center", key="map-controls"):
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
    colouring = choose_colouring(project, state, fit)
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
