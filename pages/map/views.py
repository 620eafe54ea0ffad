"""The map of the texts, alone or beside the map that the labeled texts give by themselves."""

import streamlit as st

from pages.common.changes import show_changes
from pages.common.waiting import follow
from pages.map.canvas import show_canvas
from pages.map.focus import Desk
from pages.map.panels import COLUMNS, show_document, show_selection
from semisup_core.map.layouts import Embedding, newest_layout, snapshot_is_stale
from semisup_core.map.scene import MAX_BACKGROUND_POINTS, MAX_POINTS, Scene
from semisup_core.project.screens import MapScreen
from semisup_core.wording import counted

SNAPSHOT = "map_snapshot"


def show_texts(desk: Desk) -> Scene:
    left, right = st.columns(COLUMNS)
    with left:
        scene = _show_map(desk, "texts", desk.scene.layout, background=desk.scene.background)
    with right, st.container(key="map-panel"):
        if not _show_focus(desk):
            _introduce(desk.scene)
    return scene


def show_both_spaces(desk: Desk) -> Scene:
    """The LSI paper's pair: the space of the labeled texts alone, and that of all the text."""
    project, state, space = desk.project, desk.scene.state, desk.scene.space

    def refresh() -> None:
        if SNAPSHOT in st.session_state:
            project.retry(MapScreen(project).layout_job(st.session_state[SNAPSHOT][1]))
        st.session_state[SNAPSHOT] = state.corpus.key, len(state.log)

    if st.session_state.get(SNAPSHOT, (None,))[0] != state.corpus.key:
        refresh()
    n_events = st.session_state[SNAPSHOT][1]
    job = MapScreen(project).layout_job(n_events)
    stale = snapshot_is_stale(state, n_events)
    if n_events != len(state.log) and newest_layout(project, job).error:
        refresh()  # There were too few labels then.
        st.rerun()

    left, right = st.container(key="map-pair").columns(2)
    with left:
        with st.container(horizontal=True, vertical_alignment="center", height=42, border=False):
            st.markdown("**Without background:** from your labeled texts alone", width="stretch")
            st.button(
                "Refresh",
                on_click=refresh,
                disabled=not stale,
                icon=":material/refresh:",
                help="This map is a snapshot of your labels. Refresh it when they have changed.",
            )
        with st.container(key="map-watchers-snapshot"):
            snapshot = follow(lambda: newest_layout(project, job), quiet=True)
        if snapshot:
            _show_map(desk, "without", snapshot, background=False)
            news = " Your labels have changed since this snapshot." if stale else ""
            st.caption(_known(snapshot, space.n_examples) + news)
        else:
            follow(lambda: newest_layout(project, job))
    with right:
        with st.container(horizontal=True, vertical_alignment="center", height=42, border=False):
            st.markdown("**With background:** from your unlabeled and background text too")
        scene = _show_map(desk, "with", desk.scene.layout, background=desk.scene.background)
        st.caption(_known(desk.scene.layout, space.n_examples))
    with st.container(width=720):
        if not _show_focus(desk):
            st.caption("Lasso, click or search, and the same texts are marked on both maps.")
    return scene


def _show_map(desk: Desk, slot: str, layout: Embedding, *, background: bool) -> Scene:
    scene = desk.focused_scene(layout, background=background)
    show_canvas(slot, scene, on_open=desk.focus.open, on_lasso=desk.focus.lasso, on_hide=desk.hide)
    return scene


def _show_focus(desk: Desk) -> bool:
    """Show the open document or else the selection, and say whether there was either."""
    focus = desk.focus
    show_changes(desk.project)
    if focus.opened is not None:
        show_document(desk, focus.opened)
    elif (rows := desk.selected) is not None:
        show_selection(desk, rows)
    return focus.opened is not None or desk.selected is not None


def _known(layout: Embedding, n_examples: int) -> str:
    if not layout.n_unknown:
        return "This space knows a word of every text."
    share = layout.n_unknown / n_examples
    return f"Texts with no word that this space knows: {layout.n_unknown:,} ({share:.0%})."


def _introduce(scene: Scene) -> None:
    n, noun = scene.space.n_examples, scene.space.noun
    st.subheader(counted(n, noun), anchor=False)
    alike = "Texts that use related words" if scene.space.has_words else "Rows that are alike"
    st.markdown(
        f"{alike} lie close together. Larger markers have a label.\n\n"
        ":material/lasso_select: **Drag** around a region to read and label it.\n\n"
        f":material/ads_click: **Click** a {noun} to open it with its neighbours.\n\n"
        ":material/zoom_in: **Scroll** to zoom in on finer regions."
    )
    if scene.layout.provisional:
        st.caption(
            "This layout is provisional. A finer one (UMAP) takes its place when it is ready, "
            "which takes minutes the first time. You can work here meanwhile."
        )
    if n > MAX_POINTS:
        st.caption(
            "The map draws a random sample, with every label that you typed. A lasso and a "
            f"search cover all the {noun}s, drawn or not."
        )
    if scene.background and len(scene.space.texts) - n > MAX_BACKGROUND_POINTS:
        st.caption(f"Of the background, a random {MAX_BACKGROUND_POINTS:,} passages are drawn.")
    if scene.state.corpus.n_rows < scene.state.corpus.is_example.sum():
        st.caption(f"Identical copies of a {noun} share one point, and one label.")
