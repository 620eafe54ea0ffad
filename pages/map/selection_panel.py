"""The panel for lassoed or found texts: what they are, and labeling them in one go."""

import numpy as np
import streamlit as st

from pages.common.messages import class_chip, plain, reporting_errors
from pages.map.focus import Desk, Focus
from pages.map.pieces import choose_class, show_heading, show_words
from semisup_core.arrays import Ints
from semisup_core.map.scene import MAX_POINTS, clipped
from semisup_core.map.selection import (
    label_rows,
    n_to_label,
    predicted_counts,
    queue_rows,
)
from semisup_core.palette import class_colour
from semisup_core.space.regions import distinctive_words
from semisup_core.store.classes import Class
from semisup_core.wording import counted

WORDS = 8
CLASSES = 3
HANDFUL = 6
CHARACTERS = 160


def show_selection(desk: Desk, rows: Ints) -> None:
    focus, scene = desk.focus, desk.scene
    how = "found" if focus.lassoed is None else "selected"
    show_heading(f"{counted(len(rows), 'text')} {how}", focus.clear)
    if focus.lassoed is not None and focus.matches is not None:
        st.caption("Those inside the lasso that match your search.")
    if not len(rows):
        st.caption("Try other words." if focus.query else "Drag around some points.")
        return
    if scene.space.n_examples > MAX_POINTS:
        st.caption("That counts the texts that are not drawn, too.")
    show_words(distinctive_words(scene.space, rows, WORDS))
    counts = predicted_counts(scene.state, desk.fit, rows) if desk.fit else []
    _show_shares(counts)
    has_majority = bool(counts) and 2 * counts[0][1] > len(rows)
    _show_actions(desk, rows, counts[0][0].name if has_majority else None)
    _show_handful(desk, rows)


def show_last_step(desk: Desk) -> None:
    focus = desk.focus
    if focus.last_step is None:
        return
    uid, outcome = focus.last_step

    def undo() -> None:
        with reporting_errors():
            with desk.project.workspace.store.editing() as editor:
                editor.undo(uid)
            focus.last_step = None

    with st.container(horizontal=True, vertical_alignment="center", key="map-last-step"):
        st.markdown(plain(outcome), width="stretch")
        st.button("Undo", on_click=undo, type="tertiary", icon=":material/undo:")


def _show_shares(counts: list[tuple[Class, int]]) -> None:
    total = sum(count for _, count in counts)
    bars = "".join(
        f'{class_chip(entry.id, entry.name)}<span><i style="width: {count / total:.1%}; '
        f'background: {class_colour(entry.id)}"></i></span><small>{count / total:.0%}</small>'
        for entry, count in counts[:CLASSES]
    )
    if bars:
        st.html(f'<small class="map-note">Predicted</small><div class="map-shares">{bars}</div>')


def _show_actions(desk: Desk, rows: Ints, likeliest: str | None) -> None:
    focus, state, workspace = desk.focus, desk.scene.state, desk.project.workspace
    version = focus.version
    class_key, overwrite_key = f"map-class-{version}", f"map-overwrite-{version}"

    # Callbacks read the widgets afresh: a click can arrive along with a change to them.
    # It can also arrive twice, when a poll is sent at the same moment, hence the versions.
    def ticked() -> Ints:
        return np.setdiff1d(rows, list(focus.exceptions), assume_unique=True)

    def label() -> None:
        if focus.version != version or not (name := st.session_state[class_key]):
            return
        overwrite = st.session_state.get(overwrite_key, False)
        with reporting_errors():
            step = label_rows(workspace, state, ticked(), name, overwrite=overwrite)
            kept = f" {step.n_kept:,} kept the label they had." if step.n_kept else ""
            outcome = f"Labeled {counted(step.n_changed, 'text')} as {name}.{kept}"
            focus.last_step = step.uid, outcome
            focus.clear()

    def queue() -> None:
        if focus.version != version:
            return
        with reporting_errors():
            step = queue_rows(workspace, state, ticked())
            kept = f" Left out {step.n_kept:,} labeled or kept as checks." if step.n_kept else ""
            outcome = f"Queued {counted(step.n_changed, 'text')} for the Label screen.{kept}"
            focus.last_step = step.uid, outcome
            focus.clear()

    name = choose_class(state, class_key, likeliest)
    overwrite = False
    if n_labeled := n_to_label(state, ticked(), overwrite=True) - n_to_label(state, ticked()):
        overwrite = st.checkbox(f"Also relabel the {n_labeled:,} with a label", key=overwrite_key)
    n = n_to_label(state, ticked(), overwrite=overwrite)
    with st.container(horizontal=True, gap="small"):
        st.button(
            f"Label {counted(n, 'text')}",
            key=f"map-label-{version}",
            on_click=label,
            type="primary",
            disabled=not (name and n),
            width="stretch",
        )
        st.button(
            "Send to queue",
            key=f"map-queue-{version}",
            on_click=queue,
            disabled=not len(ticked()),
            width="stretch",
        )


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
