"""The panel for one open text: its label, its prediction and its neighbours."""

import streamlit as st

from pages.common.messages import class_chip, plain, reporting_errors
from pages.common.session import go_to_explain
from pages.map.focus import Desk
from pages.map.pieces import choose_class, quoted, show_heading
from semisup_core.map.colouring import open_checks, predicted_classes
from semisup_core.map.scene import clipped
from semisup_core.map.selection import document_ids
from semisup_core.store.log import NONE, Source

CHARACTERS = 5_000
NEIGHBOUR_CHARACTERS = 110


def show_document(desk: Desk, row: int) -> None:
    space = desk.scene.space
    text = space.texts.strings[row]
    is_example = row < space.n_examples
    show_heading("Text" if is_example else "Background passage", lambda: desk.focus.open(None))
    st.html(quoted(text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]}…"))
    if is_example and open_checks(desk.scene.state)[row]:
        st.caption("This is a check, so it shows no prediction. Answer it on the Label screen.")
    elif is_example:
        _show_labeling(desk, row, text)
    _show_neighbours(desk, row)


def _show_labeling(desk: Desk, row: int, text: str) -> None:
    state, fit = desk.scene.state, desk.fit
    position = int(state.corpus.first_copies[row])
    facts = []
    if name := state.label_name(position):
        chip = class_chip(int(state.labels.classes[position]), name)
        facts.append(f"Labeled {chip} <small>({state.labels.how(position)})</small>")
    predicted = int(predicted_classes(state, fit)[row]) if fit else NONE
    if fit and predicted != NONE:
        chip = class_chip(predicted, state.classes.name(predicted))
        facts.append(f"Predicted {chip} <small>({fit.probabilities[row].max():.0%})</small>")
    if facts:
        st.html("<br>".join(facts))

    key = f"map-class-of-{row}-{len(state.log)}"

    def label() -> None:
        if not (chosen := st.session_state[key]):
            return
        # The prediction was in sight, so agreeing with it is no independent answer to a check.
        agrees = predicted != NONE and chosen == state.classes.name(predicted)
        source = Source.ACCEPTED if agrees else Source.TYPED
        st.session_state[key] = None  # So that a click which arrives twice makes one step.
        with reporting_errors():
            with desk.project.workspace.store.editing() as editor:
                uid = editor.label(document_ids(state, [row]), chosen, source)
            desk.focus.last_step = uid, f"Labeled 1 text as {chosen}."

    # With the prediction in sight, a check's answer may not be changed here.
    is_check = state.labels.held_out[position]
    chosen = None if is_check else choose_class(state, key, None)
    with st.container(horizontal=True, gap="small"):
        if not is_check:
            st.button(
                "Label", f"{key}-button", on_click=label, disabled=not chosen, width="stretch"
            )
        if st.button("Explain", icon=":material/lightbulb:", width="stretch"):
            go_to_explain(text)


def _show_neighbours(desk: Desk, row: int) -> None:
    state, texts = desk.scene.state, desk.scene.space.texts.strings
    rows, similarities = desk.neighbours(row)
    st.caption("Nearest texts, by similarity" if len(rows) else "No other text is like this one.")
    with st.container(key="map-neighbours", gap="xsmall"):
        for other, similarity in zip(rows.tolist(), similarities.tolist(), strict=True):
            name = state.label_name(int(state.corpus.first_copies[other]))
            words = plain(clipped(texts[other], NEIGHBOUR_CHARACTERS))
            label = f" :gray-badge[{plain(name)}]" if name else ""
            st.button(
                f":gray[{similarity:.2f}] {words}{label}",
                key=f"map-neighbour-{other}",
                on_click=desk.focus.open,
                args=(other,),
                type="tertiary",
            )
