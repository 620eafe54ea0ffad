"""Which text is explained: a typed one, or a document picked from a table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.common.session import TEXT_TO_EXPLAIN, member
from pages.common.waiting import dialog
from semisup_core.arrays import Ints
from semisup_core.documents import Document, has_cells, shown
from semisup_core.labeling.filters import matching_rows
from semisup_core.project.samples import SAMPLES, Sample
from semisup_core.runtime.live import Live
from semisup_core.space.text.passages import is_long
from semisup_core.wording import counted, shortened

BOX_NUMBER = "explain-box-number"
LAST_TYPED = "explain-last-typed"
TAB = "explain-tab"
MOST_KEPT = 200
LISTED = 500
CELL_CHARACTERS = 300


def choose_text(project: Live) -> Document:
    """The box and its picker. The text is there on coming back, and after a reload.

    It stays out of the address, since addresses end up in logs and histories.
    """
    session = st.session_state
    kept = _kept(member().name, project.folder / project.uid, project.state().question.id)
    if TEXT_TO_EXPLAIN not in session:
        session[TEXT_TO_EXPLAIN] = kept[0] if kept else _first_text(project)
    text = _show_box(project)
    kept[:] = [text]
    return text


@st.cache_resource(max_entries=MOST_KEPT, show_spinner=False)
def _kept(member_name: str, project: Path, question: int) -> list[Document]:
    """Return the place in the server's memory for the text that a member last explained."""
    return []


def _show_box(project: Live) -> Document:
    session = st.session_state
    if project.state().corpus.has_features:
        if not has_cells(session[TEXT_TO_EXPLAIN]):
            session[TEXT_TO_EXPLAIN] = _first_text(project)
        if st.button("Pick a row", icon=":material/search:"):
            _pick_document(project)
        row: Document = session[TEXT_TO_EXPLAIN]
        return row
    if has_cells(session[TEXT_TO_EXPLAIN]):  # It is of the project that was open before.
        session[TEXT_TO_EXPLAIN] = _first_text(project)
    if session[TEXT_TO_EXPLAIN] != session.get(LAST_TYPED):
        session[BOX_NUMBER] = session.get(BOX_NUMBER, 0) + 1
        session[LAST_TYPED] = session[TEXT_TO_EXPLAIN]
    # The box has one line. A long text keeps its paragraphs and pages until that is changed.
    whole = session[TEXT_TO_EXPLAIN]
    line = " ".join(whole.split())
    line = shortened(line, CELL_CHARACTERS) if is_long(whole) else line
    text = st.text_input(
        "Text to explain",
        line,
        key=f"explain-box-{session[BOX_NUMBER]}",  # See "Polling" in docs/architecture.md.
        label_visibility="collapsed",
        placeholder="Type a text and press Enter",
        autocomplete="off",
    )
    text = whole if text == line else text
    session[TEXT_TO_EXPLAIN] = session[LAST_TYPED] = text
    if st.button("Pick a document", icon=":material/search:"):
        _pick_document(project)
    return text if text is whole else text.strip()


def offer_texts(
    texts: Sequence[Document], columns: dict[str, list[Any]], **options: Any
) -> Document | None:
    """A table of texts. Returns the one whose row has just been clicked."""
    frame = pd.DataFrame({"Text": [shown(text)[:CELL_CHARACTERS] for text in texts], **columns})
    table = st.dataframe(
        frame,
        hide_index=True,
        placeholder="",
        column_config={"Text": st.column_config.TextColumn(width="large")},
        on_select="rerun",
        selection_mode="single-cell",
        **options,
    )
    cells = table["selection"]["cells"]
    return texts[cells[0][0]] if cells else None


def sample_of(project: Live) -> Sample | None:
    return SAMPLES.get(project.settings().sample or "")


def _first_text(project: Live) -> Document:
    if (sample := sample_of(project)) and sample.example:
        return sample.example
    state = project.state()
    return state.corpus.examples[next(iter(state.open_rows), 0)]


@dialog("Pick a document", width="large")
def _pick_document(project: Live) -> None:
    state = project.state()
    corpus = state.corpus
    query = st.text_input("Search", placeholder="Words, or a “quoted phrase”", autocomplete="off")
    rows: Ints = np.arange(len(corpus.examples))
    if query.strip():
        rows = matching_rows(state, project.space().value, query)
    if not len(rows):
        st.caption("No document has all of those words. Try fewer.")
        return
    more = f", of which these are the first {LISTED}" if len(rows) > LISTED else ""
    st.caption(f"{counted(len(rows), 'document')}{more}. Click one to explain it.")
    positions = corpus.positions_of_rows(rows[:LISTED]).tolist()
    texts = [corpus.texts[position] for position in positions]
    if picked := offer_texts(texts, {"Label": [*map(state.label_name, positions)]}):
        st.session_state[TEXT_TO_EXPLAIN] = picked
        st.rerun()
