"""The panel for one open text: its label, its prediction and its neighbours."""

import streamlit as st

from pages.common.messages import class_chip, plain
from pages.common.picker import change_of, pick_class, pick_label
from pages.common.session import go_to_explain
from pages.map.focus import Desk
from pages.map.pieces import quoted, show_heading
from semisup_core.documents import has_cells
from semisup_core.figures import figure
from semisup_core.map import NONE, clipped, predicted_classes, typical_of

CHARACTERS = 5_000
NEIGHBOUR_CHARACTERS = 110


def show_document(desk: Desk, row: int) -> None:
    space = desk.scene.space
    text = space.texts.strings[row]
    is_example = row < space.n_examples
    title = "Row" if has_cells(text) else "Text" if is_example else "Background passage"
    show_heading(title, lambda: desk.focus.open(None))
    if has_cells(text):
        state = desk.scene.state
        st.html(figure(text, typical_of(state, int(state.by_row.classes[row]))))
    else:
        st.html(quoted(text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]}…"))
    if is_example and desk.scene.state.whole.by_row.unanswered[row]:
        st.caption("This is a check, so it shows no prediction. Answer it on the Label screen.")
    elif is_example:
        _show_labeling(desk, row, text)
    _show_neighbours(desk, row)


def _show_labeling(desk: Desk, row: int, text: str) -> None:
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
    beside = {"predicted": predicted, "suggested": predicted != NONE}
    if state.whole.multi_label and not state.by_row.held_out[row]:
        pick_label(desk.project, state.whole, position, key, **beside)
    elif not state.by_row.held_out[row]:
        pick_class(desk.project, state, key, change_of(state, position, **beside), button="Label")
    if st.button("Explain", icon=":material/lightbulb:", width="stretch"):
        go_to_explain(text, class_id=state.asked_class)


def _show_neighbours(desk: Desk, row: int) -> None:
    state, texts = desk.scene.state, desk.scene.space.texts.strings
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
