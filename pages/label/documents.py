"""A list of documents whose labels can be changed in place."""

from collections.abc import Mapping

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.picker import pick_label
from pages.common.question import kind_of
from pages.common.session import commands, go_to_explain, member
from pages.common.waiting import dialog
from semisup_core.arrays import Ints
from semisup_core.documents import Document, has_cells, shown
from semisup_core.figures import figure
from semisup_core.runtime.live import Live
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.log import shown_name
from semisup_core.store.state import State
from semisup_core.wording import shortened

PAGE_SIZE = 15
EXCERPT = 400
LIKE = "more_like"
VIEW = "label_view"


def show_documents(
    project: Live, state: State, positions: Ints, name: str, doubts: Mapping[int, str] | None = None
) -> None:
    """`doubts` has, by position, the class that the model would give in place of the label."""
    n_pages = -(-len(positions) // PAGE_SIZE)
    rows = st.container(gap="xsmall")
    page = st.pagination(n_pages, key=f"page-{name}", persist_state="session") if n_pages > 1 else 1
    if member().is_owner:
        notes = notes_by_row(state, signed=len(state.log.annotators) > 1)
    else:
        notes = notes_by_row(state, member().name)
    for position in positions[(page - 1) * PAGE_SIZE : page * PAGE_SIZE].tolist():
        with rows.container(border=True, key=f"document-{state.corpus.ids[position]}"):
            _show_document(
                project,
                state,
                position,
                (doubts or {}).get(position),
                notes.get(int(state.corpus.rows[position])),
            )


def _show_document(
    project: Live, state: State, position: int, doubt: str | None, note: str | None
) -> None:
    document_id, text = int(state.corpus.ids[position]), state.corpus.texts[position]

    def keep() -> None:
        with reporting_errors():
            answer = kind_of(project).confirming(state.class_ids_of(position))
            commands(project).correct(document_id, answer, keep_key)

    reading, choosing = st.columns([5, 2], vertical_alignment="center")
    with reading.container(gap=None):
        if has_cells(text):
            st.html(figure(text), width=420)
        else:
            st.text(shortened(text, EXCERPT))
        if len(state.log.annotators) > 1 and not state.log.only:
            votes = state.votes_on(position).items()
            if said := [f"{shown_name(who)}: {state.shown(ids)}" for who, ids in votes]:
                st.caption(f":material/how_to_vote: {plain(' · '.join(said))}")
        if note:
            st.caption(f":material/sticky_note_2: {plain(note)}")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_standing(state, position, doubt), width="content")
            if doubt:
                # The key is the step's uid too, so that a click which arrives twice is one step.
                keep_key = f"keep-{document_id}-{len(state.log)}"
                st.button("Keep mine", keep_key, on_click=keep, type="tertiary")
            if member().is_owner:
                _offer_to_go_on(document_id, text)
            if st.button("Note", f"note-{document_id}", type="tertiary"):
                _edit_note(project, int(state.corpus.rows[position]), document_id, text)
    with choosing:
        pick_label(project, state, position, f"class-{document_id}", suggested=bool(doubt))


@dialog("Note")
def _edit_note(project: Live, row: int, document_id: int, text: Document) -> None:
    st.text(shown(text)[:EXCERPT])
    with st.form(f"noting-{document_id}", border=False), reporting_errors():
        own = notes_by_row(project.state(), member().name).get(row, "")
        note = st.text_input("Your note", own, label_visibility="collapsed")
        if st.form_submit_button("Save"):
            commands(project).note(document_id, note)
            st.rerun()


def _offer_to_go_on(document_id: int, text: Document) -> None:
    like = {LIKE: document_id, VIEW: "Search"}
    st.button(
        "More like this",
        f"like-{document_id}",
        on_click=st.session_state.update,
        args=(like,),
        type="tertiary",
    )
    if st.button("Why?", f"why-{document_id}", type="tertiary"):
        go_to_explain(text)


def _standing(state: State, position: int, doubt: str | None) -> str:
    labels = state.labels
    if doubt:
        return f"The model would say **{plain(doubt)}**"
    if labels.disputed[position]:
        return "Disputed"
    if labels.unsure[position] or labels.skipped[position]:
        return "Unsure" if labels.unsure[position] else "Skipped"
    return (state.how(position) or "unlabeled").capitalize()
