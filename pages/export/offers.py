"""The things that can be exported, and those that have been. Each is made on a click."""

from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

import streamlit as st

from pages.common.changes import show_changes
from pages.common.columns import groups_or_question
from pages.common.messages import plain, reporting_errors, then_rerun
from pages.common.question import kind_of
from pages.common.session import choose_precision, commands, team
from pages.common.waiting import dialog
from semisup_core.errors import SemisupError
from semisup_core.files.writers.formats import CSV_FOR_SPREADSHEETS, FORMATS, GUARD
from semisup_core.labeling.finding.references import References
from semisup_core.labeling.reading_aids import needs_room
from semisup_core.limits import MIN_DOCUMENTS
from semisup_core.models.fit import Fit
from semisup_core.models.model_file import ONNX_SUFFIX
from semisup_core.project.commands import LABELED_TABLE
from semisup_core.project.screens import ExportScreen, SideColumns
from semisup_core.reporting.exports import MODEL_SUFFIX, TableOptions, write_votes
from semisup_core.reporting.packaging import (
    Edition,
    cost_of_sharing,
    curl_line,
    onnx_lines,
    python_lines,
)
from semisup_core.reporting.results import Breakdown
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

ROUND = "export_round"
TABLE_FORMATS = {kind.title: kind for kind in FORMATS} | {"CSV": CSV_FOR_SPREADSHEETS}

FULL_MODEL, ONNX_MODEL = "The full model", "ONNX: shareable, and runs without Semisup"
MODELS = {
    FULL_MODEL: "One file that classifies next month's texts exactly as the app does.",
    "Shareable: small, and with no rare word of your texts": (
        "A small file that imitates the app's model, so some of its answers differ."
    ),
    ONNX_MODEL: "A small imitation of the app's model for any program. Some answers differ.",
}

SHOWN = 30

PAGE_SIZE = 10


def offer_table(project: Live, method: str, level: int | None, fit: Fit | None) -> None:
    n_rows = int(project.state().corpus.is_example.sum())
    guesses = "the prediction and its confidence" if fit else "but no predictions yet"
    _heading(
        "Labeled table",
        f"All {n_rows:,} rows with your own columns, their label, how it was given, {guesses}.",
    )
    line = st.container(horizontal=True)
    every = st.checkbox("Add every class's probability", disabled=fit is None)
    passages = needs_room(corpus := project.state().corpus) and not corpus.has_passages
    passages = passages and st.checkbox("Add the passage that decides", disabled=fit is None)
    with line:
        title = st.selectbox("Format", TABLE_FORMATS, label_visibility="collapsed", width=190)
        kind = TABLE_FORMATS[title]
        options = TableOptions(kind_of(project).choose_label_shape(kind), every, passages, level)
        write = partial(ExportScreen(project).write_table, fit=fit, kind=kind, options=options)
        offer_file(
            project, "table", LABELED_TABLE, kind.suffix, write, (options, method, bool(fit))
        )
    if kind.guarded:
        st.caption(f'{GUARD} For a program, choose "CSV, raw".')


def offer_model(project: Live, fit: Fit | None) -> None:
    st.subheader("Model", anchor=False)
    summary, buttons = st.empty(), st.container(horizontal=True)
    if fit is None:
        summary.markdown(MODELS[FULL_MODEL])
        buttons.button("Export model", disabled=True)
        return

    with st.expander("Answer only when sure, or hand it over"):
        is_careful = st.checkbox("Leave a text blank unless the model is sure")
        precision = choose_precision("Answers that must be right") if is_careful else None
        takes_rows, kind, least = fit.training.space.columns is not None, FULL_MODEL, None
        if not takes_rows:
            kind = st.radio("Kind of model", MODELS, label_visibility="collapsed")
        if kind != FULL_MODEL:
            least = st.number_input("Texts that a word must be in", 2, None, MIN_DOCUMENTS)
        edition = Edition(precision, least, kind == ONNX_MODEL)
        for line in _terms(fit, edition):
            st.caption(plain(line))
    summary.markdown(MODELS[kind])

    def write(path: Path) -> None:
        ExportScreen(project).write_model(path, commands(project), fit, edition)

    with buttons:
        what = f"{fit.method.name}-shareable" if least else fit.method.name
        suffix = ONNX_SUFFIX if edition.portable else MODEL_SUFFIX
        made = offer_file(project, "model", what, suffix, write, edition)
        if st.button("Model card and how to use it", type="tertiary", icon=":material/code:"):
            with reporting_errors():
                card = ExportScreen(project).card(fit, edition)
                _show_card(card, made.name if made else f"model{suffix}", takes_rows)


def _terms(fit: Fit, edition: Edition) -> list[str]:
    """Return what the model promises, and what sharing it costs."""
    precision, min_documents, _ = edition
    try:
        with st.spinner("Measuring…") if precision or min_documents else nullcontext():
            promise = [edition.applied(fit).evidence.cut(precision)] if precision else []
            cost = [cost_of_sharing(fit, edition)] if min_documents else []
    except SemisupError as error:
        return [str(error)]
    return [*(cut.in_words for cut in promise), *cost]


@dialog("Model card", width="medium")
def _show_card(card: str, file_name: str, takes_rows: bool) -> None:
    command = f"semisup predict {file_name} new.csv --out classified.csv"
    ways = {
        "On the command line": (command, "bash"),
        "In Python": (python_lines(file_name, takes_rows), "python"),
        "As a server": (curl_line(file_name, takes_rows), "bash"),
    }
    if file_name.endswith(ONNX_SUFFIX):
        ways = {
            f"In {name}": (lines, name.lower()) for name, lines in onnx_lines(file_name).items()
        }
    st.code(card, language=None)
    for title, (lines, language) in ways.items():
        st.markdown(f"**{title}**")
        st.code(lines, language=language)


def offer_shares(project: Live, level: int | None, fit: Fit | None) -> None:
    _heading(
        "For colleagues",
        "The shares as a web page with the map, as slides with your pinned quotes, or as a "
        "workbook with the table and the codebook. Each contains texts of yours.",
    )
    if fit is None:
        st.button("Export report", disabled=True)
        return

    by, columns = [], SideColumns(project).names()
    questions = [one.state().question.name for one in project.in_use() if one is not project]
    if names := [*dict.fromkeys([*questions, *columns])]:
        by = st.multiselect(
            "Shares by", names, placeholder="Add shares by…", label_visibility="collapsed"
        )
    if not all(
        name in questions or groups_or_question(project, name, "report_dates") for name in by
    ):
        return

    wanted = Breakdown(by, level=level)
    write = partial(ExportScreen(project).write_shares, fit=fit, wanted=wanted)
    with st.container(horizontal=True):
        for thing, suffix in {"report": ".html", "slides": ".pptx", "workbook": ".xlsx"}.items():
            # A workbook's table can come back with corrections, as the labeled table can.
            what = LABELED_TABLE if thing == "workbook" else thing
            offer_file(project, thing, what, suffix, write, (fit.method.name, wanted))


def offer_backup(project: Live) -> None:
    _heading(
        "Backup",
        "Every text, label and model version, to keep or to move. Restore it under "
        "New project on the Data screen.",
    )
    offer_file(project, "backup", "backup", ".zip", ExportScreen(project).write_backup)


def offer_votes(project: Live, level: int | None) -> None:
    _heading(
        "Votes", "A CSV file with a row for each person's label of each document, and any ruling."
    )
    write = partial(write_votes, project.state().at_level(level))
    offer_file(project, "votes", "votes", ".csv", write, level)


def offer_documents(project: Live, level: int | None, fit: Fit | None) -> None:
    _heading("Documents", "A CSV file that counts the classes of each document's paragraphs.")
    write = partial(ExportScreen(project).write_roll_up, fit=fit, level=level)
    offer_file(project, "documents", "documents", ".csv", write, (level, fit and fit.method.name))


def _heading(title: str, summary: str) -> None:
    st.subheader(title, anchor=False)
    st.markdown(summary)


def offer_file(
    project: Live,
    thing: str,
    what: str,
    suffix: str,
    write: Callable[[Path], None],
    variant: object = None,
) -> Path | None:
    """A button that makes the file, and becomes its download until the project changes."""
    # In a team the project never stands still, so a download stays and says how old it is.
    now = project.settings(), *(one.state() for one in project.in_use())
    moment = st.session_state.get(ROUND) if team() else now
    made_from = moment, project.space().value, what, suffix, variant
    last: tuple[object, Path | None] = st.session_state.get(f"made-{thing}", (None, None))
    earlier, path = last
    if path and earlier == made_from and path.exists():
        download_button(path, f"Download {thing}", "primary")
        if team():
            again = {ROUND: st.session_state.get(ROUND, 0) + 1}
            at = datetime.fromtimestamp(path.stat().st_mtime)
            st.button(
                f"As of {at:%H:%M}. Start again",
                f"again-{thing}",
                on_click=st.session_state.update,
                args=(again,),
                type="tertiary",
            )
        return path
    if st.button(f"Export {thing}"):
        with then_rerun():
            with st.spinner("Writing…"):
                path = commands(project).export(what, suffix, write)
            st.session_state[f"made-{thing}"] = made_from, path
    return None


def download_button(path: Path, label: str, kind: Literal["primary", "secondary"]) -> None:
    st.download_button(
        label,
        path.read_bytes(),  # Not a callable: see "Polling" in docs/architecture.md.
        path.name,
        "application/octet-stream",
        key=f"download-{kind}-{path.name}",
        on_click="ignore",
        type=kind,
        icon=":material/download:",
    )


def show_earlier(project: Live) -> None:
    exports = ExportScreen(project).earlier()
    if not exports:
        return
    st.subheader("Your exports", anchor=False)
    st.caption(f"Kept in {plain(str(exports[0].parent))}")
    for path in exports[:SHOWN]:
        about = f"{datetime.fromtimestamp(path.stat().st_mtime):%d %B %Y, %H:%M} · {size_of(path)}"
        title = f"{plain(path.name)} :gray[· {about}]"
        row = st.expander(title, key=f"export-{path.name}", on_change="rerun")
        if row.open:  # So that listing the exports reads none of them.
            with row, st.container(horizontal=True):
                show_actions(path)
    if exports[SHOWN:]:
        st.caption(f"{len(exports) - SHOWN:,} older ones are in that folder.")


def show_actions(path: Path) -> None:
    download_button(path, "Download", "secondary")
    if st.button("Delete", f"delete-{path.name}", icon=":material/delete:"):
        _confirm_deletion(path)


@dialog("Delete this export?")
def _confirm_deletion(path: Path) -> None:
    st.text(path.name)
    if st.button("Delete for good", type="primary"):
        path.unlink(missing_ok=True)
        st.rerun()


def size_of(path: Path) -> str:
    size = path.stat().st_size
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"


def offer_review(project: Live, state: State) -> None:
    screen = ExportScreen(project)
    review, has_references = screen.review(state), screen.references(state.corpus).citations
    if not review and not (has_references and len(state.classes)):
        return
    with st.container(border=True):
        st.subheader("Screening", anchor=False)
        sizes = state.class_sizes(state.labeled)
        first = review.goal.class_id if review else min(sizes, key=sizes.__getitem__)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            class_id = st.selectbox(
                "The class that is included",
                sizes,
                [*sizes].index(first),
                state.classes.name,
                width=240,
            )
            review = screen.review(state, class_id)
            if review is None:
                return
            if has_references:
                offer_file(project, "RIS", "decisions", ".ris", review.write_ris, class_id)
                st.caption("Each reference once, for Zotero, EndNote or ASReview.")
        counts, methods = st.columns([2, 3], gap="large")
        rows = (f"| {title} | {n:,} |" for title, n in review.counts.items())
        counts.markdown("\n".join(["| For a PRISMA diagram | |", "|---|--:|", *rows]))
        with methods:
            st.caption("For a methods section")
            st.code(review.methods, language=None, wrap_lines=True)
        _show_duplicates(project, review.references)


def _show_duplicates(project: Live, references: References) -> None:
    pairs = [*references.duplicates.items()]
    if not (pairs or references.apart):
        return
    panel = st.expander("Duplicates that were merged", key="duplicates", on_change="rerun")
    if not panel.open:
        return
    with panel:
        st.caption("Only the record that is kept is read and exported, unless you part the two.")
        if references.apart:
            show_changes(project)
        listed = st.container()
        n_pages = -(-len(pairs) // PAGE_SIZE)
        page = st.pagination(n_pages, key=f"page-duplicates-{n_pages}") if n_pages > 1 else 1
        for copy, kept in pairs[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            with listed.container(border=True), reporting_errors():
                sides = zip(st.columns(2), ("Kept", "Its duplicate"), (kept, copy), strict=True)
                for column, title, id_ in sides:
                    one = references.citations[id_]
                    facts = " · ".join(filter(None, [one.authors, one.source, one.doi]))
                    column.markdown(f":gray[{title}]  \n**{plain(one.title or 'No title')}**")
                    with column.container(height=150, border=False, gap="xsmall"):
                        if facts:
                            st.caption(plain(facts))
                        st.text(one.abstract or "No abstract")
                if st.button("These are different papers", f"apart-{copy}"):
                    commands(project).keep_apart(copy)
                    st.rerun()
