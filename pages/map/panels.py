"""The panel beside the map: one open text, or the texts that are lassoed or found."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, cast

import numpy as np
import streamlit as st

from pages.common.columns import describe_filter
from pages.common.messages import class_chip, plain, then_rerun
from pages.common.picker import offer_bulk_label, pick_label
from pages.common.question import kind_of
from pages.common.session import commands
from pages.map.focus import Desk, Focus
from semisup_core.arrays import Ints
from semisup_core.documents import Document, has_cells
from semisup_core.figures import figure
from semisup_core.labeling.bulk import queueable
from semisup_core.labeling.cards import typical_of
from semisup_core.map.colouring import predicted_classes
from semisup_core.map.regions import distinctive_words
from semisup_core.map.scene import MAX_POINTS, clipped, predicted_counts
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import NONE
from semisup_core.wording import counted, shortened

COLUMNS = (7, 3)
"""The widths of a map and of its panel."""
TEXT_CHARACTERS = 5_000
NEIGHBOUR_CHARACTERS = 110
WORDS = 8
CLASSES = 3
HANDFUL = 6
HANDFUL_CHARACTERS = 160


def show_heading(title: str, on_close: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.subheader(title, anchor=False, width="stretch")
        st.button("Close", on_click=on_close, type="tertiary", icon=":material/close:")


def show_words(words: Iterable[str]) -> None:
    if chips := "".join(f"<bdi>{escape(word)}</bdi>" for word in words):
        st.html(f'<div class="map-words">{chips}</div>')


def quoted(text: str) -> str:
    """HTML for `st.html`."""
    return f'<div class="map-text" dir="auto">{escape(text)}</div>'


def show_document(desk: Desk, row: int) -> None:
    space = desk.scene.space
    text = space.texts.documents[row]
    is_example = row < space.n_examples
    title = "Row" if has_cells(text) else "Text" if is_example else "Background passage"
    show_heading(title, lambda: desk.focus.open(None))
    if has_cells(text):
        state = desk.scene.state
        st.html(figure(text, typical_of(state, int(state.by_row.classes[row]))))
    else:
        st.html(quoted(shortened(text, TEXT_CHARACTERS)))
    if is_example and desk.scene.state.whole.by_row.unanswered[row]:
        st.caption("This is a check, so it shows no prediction. Answer it on the Label screen.")
    elif is_example:
        _show_labeling(desk, row, text)
    _show_neighbours(desk, row)


def _show_labeling(desk: Desk, row: int, text: Document) -> None:
    state, fit = desk.scene.state, desk.fit
    facts = []
    if state.row_label_name(row):
        chip = class_chip(state.classes.by_id[int(state.by_row.classes[row])])
        facts.append(f"Labeled {chip} <small>({state.by_row.how(row)})</small>")
    predicted = int(predicted_classes(state, fit)[row]) if fit else NONE
    if fit and predicted != NONE:
        chip = class_chip(state.classes.by_id[predicted])
        facts.append(f"Predicted {chip} <small>({fit.scores.confidences[row]:.0%})</small>")
    if facts:
        st.html("<br>".join(facts))

    position = int(state.corpus.positions_of_rows(row))
    key = f"map-class-{state.corpus.ids[position]}"
    beside: dict[str, Any] = {"predicted": predicted, "suggested": predicted != NONE}
    if not state.by_row.held_out[row]:
        pick_label(desk.project, state.whole, position, key, ask_first=True, **beside)
    if st.button("Explain", icon=":material/lightbulb:", width="stretch"):
        kind_of(desk.project).explain(text)


def _show_neighbours(desk: Desk, row: int) -> None:
    state, texts = desk.scene.state, desk.scene.space.texts.documents
    rows, similarities = desk.neighbours(row)
    noun = desk.scene.space.noun
    st.caption(
        f"Nearest {noun}s, by similarity" if len(rows) else f"No other {noun} is like this one."
    )
    with st.container(key="map-neighbours", gap="xsmall"):
        for other, similarity in zip(rows.tolist(), similarities.tolist(), strict=True):
            name = state.whole.row_label_name(other)
            words = plain(clipped(texts[other], NEIGHBOUR_CHARACTERS))
            label = f" :gray-badge[{plain(name)}]" if name else ""
            st.button(
                f":gray[{similarity:.2f}] {words}{label}",
                key=f"map-neighbour-{other}",
                on_click=desk.focus.open,
                args=(other,),
                type="tertiary",
            )


def show_selection(desk: Desk, rows: Ints) -> None:
    focus, scene = desk.focus, desk.scene
    if len(desk.found_in_background):
        _show_passages(desk, desk.found_in_background)
        return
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
    _show_shares(counts, kind_of(desk.project).is_in_view)
    has_majority = bool(counts) and 2 * counts[0][1] > len(rows)
    _show_actions(desk, rows, counts[0][0].id if has_majority else None)
    _show_handful(desk, rows)


def _show_passages(desk: Desk, rows: Ints) -> None:
    show_heading("Only in the background", desk.focus.clear)
    st.caption(
        "No labeled or unlabeled text has that, but it is in "
        f"{counted(len(rows), 'background passage')}. Click one to see its nearest texts."
    )
    with st.container(key="map-neighbours", gap="xsmall"):
        for row in rows[:HANDFUL].tolist():
            st.button(
                plain(clipped(desk.scene.space.texts.documents[row], HANDFUL_CHARACTERS)),
                key=f"map-passage-{row}",
                on_click=desk.focus.open,
                args=(row,),
                type="tertiary",
            )


def _show_shares(counts: list[tuple[Class, int]], is_in_view: Callable[[Class], bool]) -> None:
    total = sum(count for _, count in counts)
    bars = "".join(
        f'{class_chip(entry)}<span><i style="width: {count / total:.1%}; '
        f'background: {entry.colour}"></i></span><small>{count / total:.0%}</small>'
        for entry, count in counts[:CLASSES]
        if is_in_view(entry)
    )
    if bars:
        st.html(f'<small class="map-note">Predicted</small><div class="map-shares">{bars}</div>')


def _show_actions(desk: Desk, rows: Ints, likeliest: int | None) -> None:
    project, focus, state = desk.project, desk.focus, desk.scene.state.whole
    kind = kind_of(project)
    ticked = np.setdiff1d(rows, list(focus.exceptions), assume_unique=True)
    offer_bulk_label(
        project,
        state,
        ticked,
        f"map-label-{focus.version}-{kind.key}",
        likeliest=kind.class_to_offer(likeliest),
        on_done=focus.clear,
    )
    ticked = ticked[queueable(state.by_row)[ticked]]
    # Keyed by the rows, so that a click which arrives with a change to them does nothing.
    key = f"map-queue-{hash(ticked.tobytes())}"
    if st.button(
        f"Send {len(ticked):,} to the queue", key, disabled=not len(ticked), width="stretch"
    ):
        with then_rerun():
            commands(project).send_to_queue(state.corpus.ids_of_rows(ticked))
            focus.clear()


def _show_handful(desk: Desk, rows: Ints) -> None:
    """Pages through the rows in a random order, so that any of them can be unticked."""
    focus, texts = desk.focus, desk.scene.space.texts.documents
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
                plain(clipped(texts[row], HANDFUL_CHARACTERS)),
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
