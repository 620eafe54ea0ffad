"""SULU made visible: one pass's centroids, and how a neighbourhood grows and what ends it."""

from collections import Counter

import numpy as np
import streamlit as st

from pages.common.messages import class_chip
from pages.common.waiting import follow
from pages.map.canvas import show_canvas
from pages.map.focus import Desk
from pages.map.panels import COLUMNS, quoted, show_heading, show_words
from semisup_core.documents import has_cells
from semisup_core.figures import LINE, Beside, centroid, figure
from semisup_core.map.blends import Blends, blends_of, centroid_words, with_centroids, with_walk
from semisup_core.map.scene import Scene, clipped
from semisup_core.methods.sulu import MAX_NEIGHBOURS, SYNTHESIS_RATE
from semisup_core.methods.synthesis import SyntheticExample
from semisup_core.runtime.background import Status

LARGEST_SIZE = 50
WORDS = 8
CHARACTERS = 240
RULES = {
    "size": "reached their size",
    "other-class": "met another class",
    "border": "met the border with another class",
}


def show_sulu(desk: Desk) -> Scene:
    left, right = st.columns(COLUMNS)
    focus, scene = desk.focus, desk.scene
    with right, st.container(key="map-panel"):
        top = st.container(gap="xsmall")
        size = st.slider("Largest neighbourhood", 2, LARGEST_SIZE, MAX_NEIGHBOURS, key="map_size")
        rate = st.slider(
            "Synthesis rate", 0.0, 1.0, SYNTHESIS_RATE, 0.05, format="percent", key="map_rate"
        )
        st.button("Draw another pass", on_click=focus.next_pass, icon=":material/casino:")
        st.caption("These are the estimator's own centroids. The sliders change only this view.")

        def ask(settings: tuple[int, float, int] = (size, rate, focus.sulu_pass)) -> Status[Blends]:
            return desk.project.derive(
                "blends",
                lambda state, space: blends_of(state, space, *settings),
                settings=settings,
                quick=True,
            )

        with st.container(key="map-watchers-blends"):
            blends = follow(ask, quiet=True)
        with top:
            if blends is None:
                follow(ask)
            elif focus.seed is not None and focus.seed in blends.walks:
                step = min(focus.step, len(blends.walks[focus.seed].members))
                _show_walk(desk, blends, focus.seed, step)
                scene = with_walk(scene, blends, focus.seed, step)
            else:
                _show_pass(desk, blends)
                scene = with_centroids(scene, blends)

    def pick(row: int) -> None:
        if blends and row in blends.walks:
            focus.walk_from(row)

    with left:
        show_canvas("sulu", scene, on_open=pick)
    return scene


def _show_pass(desk: Desk, blends: Blends) -> None:
    texts, noun = desk.scene.space.texts.documents, desk.scene.space.noun
    st.subheader(f"{len(blends.made):,} of {len(blends.walks):,} blended", anchor=False)
    st.markdown(
        f"In each pass of training, SULU swaps some labeled {noun}s for a blend of the {noun} and "
        "its neighbours: their centroid."
    )
    rules: Counter[str] = Counter(blends.walks[seed].rule for seed in blends.made)
    if rules:
        st.caption(", ".join(f"{rules[rule]:,} {how}" for rule, how in RULES.items()) + ".")

    def pick() -> None:
        if (seed := st.session_state["map_seed"]) is not None:
            desk.focus.walk_from(seed)

    st.selectbox(
        f"Click a centroid or pick a labeled {noun} to step through it",
        # The longest walks have the most to show.
        sorted(blends.walks, key=lambda seed: -len(blends.walks[seed].members)),
        index=None,
        # The class comes first, since the list cuts off what is too long for it.
        format_func=lambda seed: f"{blends.class_of(seed).name}: {clipped(texts[seed], 60)}",
        key="map_seed",
        on_change=pick,
        placeholder=f"Pick a labeled {noun}",
    )


def _show_walk(desk: Desk, blends: Blends, seed: int, step: int) -> None:
    focus, space, walk = desk.focus, desk.scene.space, blends.walks[seed]
    last = len(walk.members)

    show_heading(f"Step {step + 1} of {last + 1}", lambda: focus.walk_from(None))
    with st.container(horizontal=True, gap="small"):
        for label, shortcut, to in (("Back", "Left", step - 1), ("Next", "Right", step + 1)):
            st.button(
                label,
                key=f"map-step-{to}-{label}",
                on_click=focus.walk_from,
                args=(seed, to),
                type="primary" if to > step else "secondary",
                disabled=not 0 <= to <= last,
                shortcut=shortcut,
                width="stretch",
            )
    st.html(_story(desk, blends, walk, step))
    if space.columns:
        members = [space.texts.documents[row] for row in walk.members[: step + 1]]
        beside = tuple(Beside("its members", LINE, member, faint=True) for member in members)
        st.html(figure(centroid(members), beside, blends.class_of(seed).colour))
    show_words(centroid_words(space, np.array(walk.members[: step + 1]), WORDS))
    if seed not in blends.made:
        st.caption("This pass shows the seed as it is. This is the blend that it would get.")


def _story(desk: Desk, blends: Blends, walk: SyntheticExample, step: int) -> str:
    """HTML that tells what happens at a step, and quotes the texts that it happens to."""

    def beat(note: str, row: int | None = None) -> str:
        text = "" if row is None else desk.scene.space.texts.documents[row]
        drawn = figure(text) if has_cells(text) else text and quoted(clipped(text, CHARACTERS))
        return f'<div class="map-beat">{note}</div>{drawn}'

    def chip(row: int) -> str:
        return class_chip(blends.class_of(row))

    if not step:
        event = ""
    elif step < len(walk.members):
        event = beat(f"<b>Neighbour {step} joins</b>, and the centroid moves", walk.members[step])
    elif walk.rival is None:
        event = beat(
            "<b>Stopped by rule 1: the size.</b> Each pass draws a size at random, and this "
            f"neighbourhood is full at {step} {desk.scene.space.noun}s."
        )
    elif walk.rule == "other-class":
        why = f"The next neighbour is labeled {chip(walk.rival)}"
        event = beat(f"<b>Stopped by rule 2: another class.</b> {why}", walk.stopped_by)
    else:
        why = "The next neighbour has no label"
        event = beat(f"<b>Stopped by rule 3: a border.</b> {why}", walk.stopped_by)
        event += beat(f"and its nearest label is {chip(walk.rival)}", walk.rival)
    seed = beat(f"The seed, labeled {chip(walk.seed)}", walk.seed)
    return (
        seed
        + event
        + beat("The centroid" if desk.scene.space.columns else "The centroid's top words")
    )
