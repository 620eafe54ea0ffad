"""SULU made visible: one pass's centroids, and how a neighbourhood grows and what ends it."""

from collections import Counter

import numpy as np
import streamlit as st

from pages.common.messages import class_chip
from pages.common.waiting import follow
from pages.map.canvas import show_canvas
from pages.map.focus import Desk
from pages.map.pieces import COLUMNS, quoted, show_heading, show_words
from semisup_core.methods.sulu import MAX_NEIGHBOURS, SYNTHESIS_RATE
from semisup_core.project.background import Status
from semisup_core.project.map.blends import (
    Blends,
    blends_of,
    centroid_words,
    with_centroids,
    with_walk,
)
from semisup_core.project.map.scene import Scene, clipped

LARGEST_SIZE = 50
WORDS = 8
CHARACTERS = 240
RULES = {
    "size": "reached their size",
    "other-class": "met a text of another class",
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
        st.caption(
            "These are the estimator's own centroids. They are computed in the LSI space, and "
            "drawn at the mean of their members' places on the map. The sliders change only "
            "this view."
        )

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
    st.subheader(f"{len(blends.made):,} of {len(blends.walks):,} blended", anchor=False)
    st.markdown(
        "In each pass of training, SULU swaps some labeled texts for a blend of the text and its "
        "neighbours: their centroid."
    )
    rules = Counter(blends.walks[seed].rule for seed in blends.made)
    if rules:
        st.caption(", ".join(f"{rules[rule]:,} {how}" for rule, how in RULES.items()) + ".")
    texts, classes = desk.scene.space.texts.strings, blends.state.classes
    st.selectbox(
        "Click a centroid or pick a labeled text to step through it",
        # The longest walks have the most to show.
        sorted(blends.walks, key=lambda seed: -len(blends.walks[seed].members)),
        index=None,
        format_func=lambda seed: (
            f"{clipped(texts[seed], 60)} ({classes.name(blends.class_of(seed))})"
        ),
        key="map_seed",
        on_change=lambda: desk.focus.walk_from(st.session_state["map_seed"]),
        placeholder="Pick a labeled text",
    )


def _show_walk(desk: Desk, blends: Blends, seed: int, step: int) -> None:
    focus, space, walk = desk.focus, desk.scene.space, blends.walks[seed]
    last = len(walk.members)

    def text(row: int) -> str:
        return quoted(clipped(space.texts.strings[row], CHARACTERS))

    def chip(row: int) -> str:
        return class_chip(blends.class_of(row), blends.state.classes.name(blends.class_of(row)))

    def move(by: int) -> None:
        focus.step = min(max(min(focus.step, last) + by, 0), last)

    show_heading(f"Step {step + 1} of {last + 1}", lambda: focus.walk_from(None))
    with st.container(horizontal=True, gap="small"):
        st.button("Back", on_click=move, args=(-1,), disabled=not step, width="stretch")
        ended = step == last
        st.button("Next", on_click=move, args=(1,), disabled=ended, type="primary", width="stretch")
    story = [(f"The seed, labeled {chip(seed)}", text(seed))]
    if 0 < step < last:
        story.append(
            (f"<b>Neighbour {step} joins</b>, and the centroid moves", text(walk.members[step]))
        )
    elif ended and (walk.stopped_by is None or walk.rival is None):
        drawn = f"Each pass draws a size for it at random, and this one is full at {last} texts."
        story.append(("<b>Stopped by rule 1: the size is reached.</b>", f"<small>{drawn}</small>"))
    elif ended and walk.stopped_by is not None and walk.rival is not None:
        if walk.rule == "other-class":
            why = f"rule 2: another class.</b> The next neighbour is labeled {chip(walk.rival)}"
            story.append((f"<b>Stopped by {why}", text(walk.stopped_by)))
        else:
            why = "rule 3: a border.</b> The next neighbour has no label"
            story.append((f"<b>Stopped by {why}", text(walk.stopped_by)))
            story.append((f"Its nearest labeled text is {chip(walk.rival)}", text(walk.rival)))
    story.append(("The centroid's top words", ""))
    st.html("".join(f'<div class="map-beat">{note}</div>{body}' for note, body in story))
    show_words(centroid_words(space, np.array(walk.members[: step + 1]), WORDS))
    if seed not in blends.made:
        st.caption("This pass shows the text as it is. This is the blend that it would get.")
