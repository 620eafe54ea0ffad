"""The four things that can be exported. Each is made on a click, and then offered for download."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import streamlit as st

from pages.common.messages import reporting_errors
from pages.export.earlier import download_button
from semisup_core.project import AnyFit, Live, TooFewLabelsError, write_backup
from semisup_core.reporting import (
    CSV_FOR_SPREADSHEETS,
    FORMATS,
    GUARD,
    MODEL_SUFFIX,
    LabelShape,
    card_of,
    model_of,
    new_export,
    python_lines,
    usual_shape,
    write_labeled_table,
    write_report,
)

TABLE_FORMATS = {kind.title: kind for kind in FORMATS} | {"CSV": CSV_FOR_SPREADSHEETS}


def offer_table(project: Live, method: str, fit: AnyFit | None) -> None:
    n_rows = int(project.workspace.state().corpus.is_example.sum())
    guesses = "the prediction and its confidence" if fit else "but no predictions yet"
    _heading(
        "Labeled table",
        f"All {n_rows:,} rows with your own columns, their label, how it was given, {guesses}.",
    )
    with st.container(horizontal=True):
        title = st.selectbox("Format", TABLE_FORMATS, label_visibility="collapsed", width=190)
        kind, shape = TABLE_FORMATS[title], None
        if project.state().multi_label:
            shapes = list(
                dict.fromkeys(
                    each.suited_to(kind) for each in (usual_shape(project.workspace), *LabelShape)
                )
            )
            shape = st.selectbox(
                "Classes as",
                shapes,
                format_func=lambda each: each.title,
                label_visibility="collapsed",
                width=240,
            )

        def write(path: Path) -> None:
            newest = None
            with suppress(TooFewLabelsError):
                newest = fit and _newest(project, fit)
            write_labeled_table(project.workspace, newest, path, kind, shape)

        _offer(project, "table", "labels", kind.suffix, write, variant=(shape, method, bool(fit)))
    if kind.guarded:
        st.caption(f'{GUARD} For a program, choose "CSV, raw".')


def offer_model(project: Live, fit: AnyFit | None) -> None:
    _heading("Model", "One file that classifies next month's texts exactly as the app does.")
    if fit is None:
        st.button("Export model", disabled=True)
        return

    def write(path: Path) -> None:
        model_of(project.workspace, _newest(project, fit)).save(path)

    with st.container(horizontal=True):
        made = _offer(project, "model", fit.method.name, MODEL_SUFFIX, write)
        if st.button("Model card and how to use it", type="tertiary", icon=":material/code:"):
            _show_card(project, fit, made.name if made else f"model{MODEL_SUFFIX}")


@st.dialog("Model card", width="medium")
def _show_card(project: Live, fit: AnyFit, file_name: str) -> None:
    st.code(card_of(project.workspace, fit), language=None)
    st.markdown("**On the command line**")
    st.code(f"semisup predict {file_name} new.csv --out classified.csv", language="bash")
    st.markdown("**In Python**")
    st.code(python_lines(file_name), language="python")


def offer_report(project: Live, fit: AnyFit | None) -> None:
    _heading(
        "Report",
        "One web page for a colleague: class shares, accuracy, the map and typical examples. "
        "It contains your texts.",
    )
    if fit is None:
        st.button("Export report", disabled=True)
        return

    def write(path: Path) -> None:
        write_report(project.workspace, _newest(project, fit), path)

    _offer(project, "report", "report", ".html", write, variant=fit.method.name)


def offer_backup(project: Live) -> None:
    _heading(
        "Backup",
        "Every text and label with its history, to keep or to move. Restore it under "
        "New project on the Data screen.",
    )
    _offer(project, "backup", "backup", ".zip", lambda path: write_backup(project.workspace, path))


def _heading(title: str, summary: str) -> None:
    st.subheader(title, anchor=False)
    st.markdown(summary)


def _newest(project: Live, fit: AnyFit) -> AnyFit:
    """The fit on screen may be a few labels behind, and an export must not be."""
    state = project.workspace.state()
    space = fit.training.space if fit.state.corpus is state.corpus else None
    return project.workspace.fit(fit.method.name, state, space)


def _offer(
    project: Live,
    thing: str,
    what: str,
    suffix: str,
    write: Callable[[Path], None],
    variant: object = None,
) -> Path | None:
    """A button that makes the file, and becomes its download until the project changes."""
    made_from = project.workspace.state(), project.space().value, what, suffix, variant
    last: tuple[object, Path | None] = st.session_state.get(f"made-{thing}", (None, None))
    earlier, path = last
    if path and earlier == made_from and path.exists():
        download_button(path, f"Download {thing}", "primary")
        return path
    if st.button(f"Export {thing}"):
        with reporting_errors():
            with st.spinner("Writing…"):
                write(path := new_export(project.workspace, what, suffix))
            st.session_state[f"made-{thing}"] = made_from, path
            st.rerun()
    return None
