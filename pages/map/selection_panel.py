"""The panel for lassoed or found texts: what they are, and labeling them in one go."""

from typing import cast

import numpy as np
import streamlit as st

from pages.common.bulk import offer_bulk_label
from pages.common.columns import describe_filter
from pages.common.messages import class_chip, plain, reporting_errors
from pages.common.session import commands
from pages.map.focus import Desk, Focus
from pages.map.pieces import show_heading, show_words
from semisup_core.arrays import Ints
from semisup_core.map import MAX_POINTS, clipped, distinctive_words, predicted_counts, queueable
from semisup_core.project import Class
from semisup_core.wording import counted

WORDS = 8
CLASSES = 3
HANDFUL = 6
CHARACTERS = 160


def show_selection(desk: Desk, rows: Ints) -> None:
    focus, scene = desk.focus, desk.scene
    how = "found" if focus.lassoed is None else "selected"
    show_heading(f"{counted(len(rows), scene.space.noun)} {how}", focus.clear)
    describe_filter(focus.within)
    if focus.lassoed is not None and focus.matches is not None:
        st.caption("Those inside the lasso that match your search.")
    if n_hidden := len(cast(Ints, focus.picked)) - len(rows):
        st.caption(f"That leaves out {n_hidden:,} in groups that the legend hides.")
    if not len(rows):
        st.caption("Try other words." if focus.query else "Drag around some points.")
        return
    if scene.space.n_examples > MAX_POINTS:
        st.caption("That counts those that are not drawn, too.")
    show_words(distinctive_words(scene.space, rows, WORDS))
    counts = predicted_counts(scene.state, desk.fit, rows) if desk.fit else []
    _show_shares(counts, scene.state.asked_class)
    has_majority = bool(counts) and 2 * counts[0][1] > len(rows)
    _show_actions(desk, rows, counts[0][0].id if has_majority else None)
    _show_handful(desk, rows)


def _show_shares(counts: list[tuple[Class, int]], only: int | None) -> None:
    total = sum(count for _, count in counts)
    bars = "".join(
        f'{class_chip(entry)}<span><i style="width: {count / total:.1%}; '
        f'background: {entry.colour}"></i></span><small>{count / total:.0%}</small>'
        for entry, count in counts[:CLASSES]
        if only in (None, entry.id)
    )
    if bars:
        st.html(f'<small class="map-note">Predicted</small><div class="map-shares">{bars}</div>')


def _show_actions(desk: Desk, rows: Ints, likeliest: int | None) -> None:
    project, focus, state = desk.project, desk.focus, desk.scene.state.whole
    if state.multi_label:
        likeliest = desk.scene.state.asked_class
    ticked = np.setdiff1d(rows, list(focus.exceptions), assume_unique=True)
    offer_bulk_label(
        project,
        state,
        ticked,
        f"map-label-{focus.version}-{desk.scene.state.asked_class}",
        likeliest=likeliest,
        on_done=focus.clear,
    )
    ticked = ticked[queueable(state.by_row)[ticked]]
    # Keyed by the rows, so that a click which arrives with a change to them does nothing.
    key = f"map-queue-{hash(ticked.tobytes())}"
    if st.button(
        f"Send {len(ticked):,} to the queue", key, disabled=not len(ticked), width="stretch"
    ):
        with reporting_errors():
            commands(project).send_to_queue(state.corpus.ids_of_rows(ticked))
            focus.clear()
            st.rerun()


def _show_handful(desk: Desk, rows: Ints) -> None:
    """Pages through the rows in a random order, so that any of them can be unticked."""
    focus, texts = desk.focus, desk.scene.space.texts.strings
    n_pages = -(-len(rows) // HANDFUL)
    start = focus.page % n_pages * HANDFUL
    handful = np.random.default_rng(0).permutation(rows)[start : start + HANDFUL].tolist()

    def turn(to: int) -> None:
        focus.page = to

    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        unticked = f" ({len(focus.exceptions):,} so far)" if focus.exceptions else ""
        st.caption(f"Untick exceptions{unticked}", width="stretch")
        if focus.page:
            st.button(
                "Back",
                key=f"map-back-{focus.page}",
                on_click=turn,
                args=(focus.page - 1,),
                type="tertiary",
            )
        if n_pages > 1:
            st.button(
                "Others",
                key=f"map-others-{focus.page}",
                on_click=turn,
                args=(focus.page + 1,),
                type="tertiary",
                icon=":material/shuffle:",
            )
    with st.container(key="map-handful", gap="xsmall"):
        for row in handful:
            key = f"map-tick-{focus.version}-{row}"
            st.checkbox(
                plain(clipped(texts[row], CHARACTERS)),
                value=row not in focus.exceptions,
                key=key,
                on_change=_tick,
                args=(focus, row, key),
            )


def _tick(focus: Focus, row: int, key: str) -> None:
    if st.session_state[key]:
        focus.exceptions.discard(row)
    else:
        focus.exceptions.add(row)
