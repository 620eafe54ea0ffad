"""Adding texts: choose a file, see how it was read, and say what it is."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from html import escape
from typing import cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.common.messages import plain, then_rerun
from pages.common.session import commands, visit
from pages.data.contents import ROLES, news_in, show_notes, without_flags
from pages.data.overrides import choose_columns, choose_format, choose_reading, warn_of_switch
from semisup_core.documents import Document, has_cells, text_of
from semisup_core.errors import SemisupError
from semisup_core.figures import figure
from semisup_core.files.reading import outline
from semisup_core.files.table import Layout, ReadOptions, Row, Table, Upload
from semisup_core.importing.remembering import read_remembering
from semisup_core.importing.suitability import reading_for, suited_settings
from semisup_core.project.screens import DataScreen
from semisup_core.runtime.live import Live
from semisup_core.space.encoders import catalogue
from semisup_core.space.text.passages import is_long
from semisup_core.store.imported import Report
from semisup_core.store.state import NONE_APPLIES, State
from semisup_core.wording import counted, listed, shortened

BROUGHT = "brought"
"""The uploads that the project was made for, on the first screen."""
PREVIEW_ROWS = 5
MOST_OFFERED = 6
PREVIEW_CHARACTERS = 220
UNITS = {"file": "Each document", "paragraph": "Each paragraph"}


def show_adding(project: Live, state: State) -> None:
    # A new round has new widgets, which is the only way to empty an uploader.
    uploads, key = _choose_uploads(st.session_state.get("import_round", 0))
    if not uploads:
        st.session_state.pop("tables", None)
        _show_last_import()
        return

    with st.container(border=True):
        action = st.container(horizontal=True, vertical_alignment="center")
        preview, choices, corrections = (st.container() for _ in range(3))
    with corrections:
        options = choose_format(lambda options: _outline(uploads, key, options)[1], key)
    options = reading_for(project.imports(), options)
    options = choose_reading(state, partial(_read, uploads, key), options, key, preview)
    guess = _read(uploads, key, options)
    if options.text_per is None and (unit := _ask_for_unit(guess, key, preview)):
        guess = _read(uploads, key, options := replace(options, text_per=unit))
    if (label := _ask_for_label(guess, key, preview)) is not None:
        guess = _read(uploads, key, options := replace(options, label_column=label))
    with action:
        role = _choose_role(guess, key)
    if role == "background":
        options = replace(options, inputs=None, feature_columns=(), recall=None)
    with choices:
        chosen = choose_columns(*_outline(uploads, key, options), options, role, key)
    table = _read(uploads, key, chosen)
    if isinstance(table, SemisupError):
        preview.error(plain(without_flags(str(table))), icon=":material/error:")
        return
    report = _foreseen(project, table, role, (key, chosen, role, state))
    if isinstance(report, SemisupError):
        preview.error(plain(str(report)), icon=":material/error:")
        with preview:
            _show_preview(table, table.notes)
        return
    # Keyed by what was previewed, so that a click which arrives with a change adds nothing.
    title, shown = f"Add {counted(len(table.rows), 'row')}", hash((key, chosen, role))
    switch = warn_of_switch(state, table, role, preview)
    wanted = action.button(title, f"add-{shown}", type="primary")
    with preview:
        changes = {} if project.imports() else _suit_settings(project, table)
        if wanted:
            _add(project, table, role, changes, switch=switch)
        if report.added < report.read:
            st.info(
                f"Against what the project has: {news_in(report)}.", icon=":material/difference:"
            )
        _show_preview(table, report.notes)


def _ask_for_unit(guess: Table | SemisupError, key: str, place: DeltaGenerator) -> str | None:
    """Ask whether long documents are labeled whole, and return any unit other than the guess."""
    if not isinstance(guess, Table) or (usual := guess.layout.text_per) not in UNITS:
        return None
    if usual == "file" and not any(is_long(text_of(row.text)) for row in guess.rows):
        return None
    unit = place.radio(
        "What gets a label?",
        UNITS,
        [*UNITS].index(usual),
        UNITS.__getitem__,
        key=f"unit-{key}",
        horizontal=True,
    )
    return None if unit == usual else unit


def _ask_for_label(guess: Table | SemisupError, key: str, place: DeltaGenerator) -> str | None:
    """Ask about columns that look like classes but aren't headed so, and return the answer."""
    if not (isinstance(guess, Table) and guess.could_be_label) or guess.looks_multi_label:
        return None  # `choose_reading` asks about a file that seems to have several classes.
    columns = guess.could_be_label

    def shown(column: str) -> str:
        values = Counter(filter(None, (row.cells.get(column) for row in guess.rows[:1000])))
        examples = listed((value for value, _ in values.most_common()), most=3)
        return f"**{plain(column)}** :gray[{plain(examples)}]"

    return place.radio(
        "Does a column hold the classes that you want to predict?",
        ["", *columns[:MOST_OFFERED]],
        format_func=lambda column: shown(column) if column else "No, these rows have no labels yet",
        key=f"label-question-{key}-{hash(columns)}",
    )


def _foreseen(project: Live, table: Table, role: str, inputs: Hashable) -> Report | SemisupError:
    """Return what adding the table would do, or why it can't be added. The last is kept."""
    if st.session_state.get("foreseen", (None,))[0] != inputs:
        try:
            with st.spinner("Comparing with the project…"):
                st.session_state["foreseen"] = (
                    inputs,
                    DataScreen(project).preview(table, role),
                )
        except SemisupError as error:
            st.session_state["foreseen"] = inputs, error
    return cast(Report | SemisupError, st.session_state["foreseen"][1])


def _suit_settings(project: Live, first: Table) -> dict[str, str | None]:
    """Say how a project's first file will be read, and return those settings."""
    now = project.settings()
    suited, notes = suited_settings(now, first), []
    if suited.language != now.language:
        notes.append(f"These texts seem to be in {suited.language.title()}, and are read so.")
    if named := catalogue.NAMED.get(suited.encoder or ""):
        notes.append(f"Semisup will use the encoder {suited.encoder}, a ready-made language model.")
        if size := catalogue.megabytes_to_download(str(suited.encoder), named.extra):
            notes.append(
                f"It downloads {size} MB from Hugging Face, once, and sends none of your text. "
                "Offline, it goes on without."
            )
    if notes:
        st.caption(" ".join([*notes, "You can change that under Settings."]))
    return {} if suited == now else {"language": suited.language, "encoder": suited.encoder}


def _add(
    project: Live, table: Table, role: str, settings: dict[str, str | None], *, switch: bool
) -> None:
    with then_rerun(), st.spinner("Adding…"):
        if visitor := visit():
            visitor.check_room()
        if settings:
            commands(project).change_settings(**settings)
        _, report = commands(project).add(table, role, switch=switch)
        st.session_state.pop(BROUGHT, None)
        st.session_state["last_import"] = table.name, report
        st.session_state["import_round"] = st.session_state.get("import_round", 0) + 1


def _choose_uploads(round_: int) -> tuple[list[Upload], str]:
    """The files or else the pasted text, with a key that changes when they do."""
    if brought := st.session_state.get(BROUGHT):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/draft: {plain(listed(one.name for one in brought))}")
            st.button("Choose another", on_click=st.session_state.pop, args=(BROUGHT, None))
        return brought, BROUGHT
    from_files, from_clipboard = st.tabs(["Upload files", "Paste text"])
    files = from_files.file_uploader(
        "Tables (CSV, Excel, SPSS, Stata, JSON, Parquet), documents (PDF, Word, mail, web pages, "
        "plain text), references (RIS, PubMed, BibTeX, EndNote), a zip with a folder for each "
        "class, or an export from Label Studio, doccano, Prodigy or Argilla",
        accept_multiple_files=True,
        key=f"files-{round_}",
    )
    with from_clipboard, st.form(f"paste-{round_}", border=False):
        pasted = st.text_area("One text on each line, or cells copied from a spreadsheet")
        st.form_submit_button("Preview")
    if files:
        uploads = [Upload(file.name, file.getvalue()) for file in files]
        return uploads, str(hash(tuple(file.file_id for file in files)))
    uploads = [Upload("Pasted text", pasted.encode("utf-8-sig", "replace"))] if pasted else []
    return uploads, f"{round_}-{hash(pasted)}"


def _read(uploads: list[Upload], key: str, options: ReadOptions) -> Table | SemisupError:
    """The table, or why there is none. The last three are kept: the guess and the choices."""
    tables: dict[Hashable, Table | SemisupError] = st.session_state.setdefault("tables", {})
    table = tables.pop((key, options), None)
    if table is None:
        try:
            with st.spinner("Reading…"):
                table = read_remembering(uploads, options)
        except SemisupError as error:
            table = error
    st.session_state["tables"] = dict([*tables.items(), ((key, options), table)][-3:])
    return table


def _outline(
    uploads: list[Upload], key: str, options: ReadOptions
) -> tuple[tuple[str, ...], Layout]:
    """The columns and layout, as far as they are known even of a file that can't be read."""
    if isinstance(table := _read(uploads, key, options), Table):
        return table.columns, table.layout
    try:
        return outline(uploads, options)
    except SemisupError:
        return (), Layout()


def _choose_role(guess: Table | SemisupError, key: str) -> str:
    has_labels = isinstance(guess, SemisupError) or any(row.names is not None for row in guess.rows)
    role = st.segmented_control(
        "Add these as",
        list(ROLES),
        default="labeled" if has_labels else "unlabeled",
        required=True,
        label_visibility="collapsed",
        format_func=str.capitalize,
        key=f"role-{key}-{has_labels}",
    )
    st.caption(ROLES[role], width="stretch")
    return role


def _show_preview(table: Table, notes: list[str]) -> None:
    n_labeled = sum(row.names is not None for row in table.rows)
    classes = counted(len({name for row in table.rows for name in row.names or ()}), "class")
    labels = f", {n_labeled:,} labeled with {classes}" if n_labeled else ", no labels"
    st.markdown(
        f"**{counted(len(table.rows), 'row')}{labels}** :gray[· {plain(table.layout.describe())}]"
    )
    shown = {"id": table.layout.id_column, "text": True, "label": n_labeled}
    fields = [field for field, is_there in shown.items() if is_there]
    titles = {"text": "row"} if table.layout.inputs.names else {}
    head = "".join(f"<th>{titles.get(field, field).capitalize()}</th>" for field in fields)
    body = "".join(
        f"<tr>{''.join(_cell(field, _value(row, field)) for field in fields)}</tr>"
        for row in table.rows[:PREVIEW_ROWS]
    )
    st.html(f'<table class="semisup-preview"><tr>{head}</tr>{body}</table>')
    show_notes(notes)


def _value(row: Row, field: str) -> str:
    if field == "label" and row.labels is not None:
        return " · ".join(row.labels) or NONE_APPLIES
    return getattr(row, field) or ""


def _cell(field: str, value: Document) -> str:
    if has_cells(value):
        return (
            f'<td class="text"><div style="max-width: 20rem">{figure(value)}</div></td>'
            if value.series()
            else f'<td class="text">{figure(value)}</td>'
        )
    return f'<td class="{field}" dir="auto">{escape(shortened(value, PREVIEW_CHARACTERS))}</td>'


def _show_last_import() -> None:
    if "last_import" not in st.session_state:
        return
    name, report = st.session_state["last_import"]
    if report.added or report.changed:
        labels = f" and {counted(report.labeled, 'label')}" if report.labeled else ""
        added = f"Added {counted(report.added, 'row')}{labels} from {plain(name)}."
        changed = f" It changed {counted(report.changed, 'row')} that the project had."
        st.success(added + changed * bool(report.changed), icon=":material/check:")
    else:
        st.info(f"The project already has every row of {plain(name)}.", icon=":material/info:")
    show_notes(report.notes)
