"""The widgets that overrule the reader's guesses. What is left as guessed stays None."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semisup_core.errors import SemisupError
from semisup_core.files.table import SEPARATORS, TEXT_UNITS, Layout, ReadOptions, Table
from semisup_core.importing.planning import needs_several_classes
from semisup_core.store.state import State

T = TypeVar("T")

ENCODINGS = [
    *("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "windows-1253"),
    *("windows-1254", "windows-1255", "windows-1256", "mac-roman", "gb18030", "big5"),
    *("shift_jis", "euc-kr"),
]

LABEL_SEPARATORS = {
    "|": "Bar",
    ";": "Semicolon",
    ",": "Comma",
    "#": "#",
    "": "Nothing: don't split",
}


def choose_format(layout_with: Callable[[ReadOptions], Layout], key: str) -> ReadOptions:
    """How the file is cut into rows and columns."""
    sheet_place = st.container()
    with st.expander("Doesn't look right?"):
        first, second = st.columns(4), st.columns(3)
        with first[0]:
            encoding = st.selectbox(
                "Encoding",
                ENCODINGS,
                None,
                placeholder="Automatic",
                accept_new_options=True,
                key=f"encoding-{key}",
            )
        with first[1]:
            separator = st.selectbox(
                "Separator",
                SEPARATORS,
                None,
                lambda mark: str(SEPARATORS.get(mark, mark)).capitalize(),
                placeholder="Automatic",
                accept_new_options=True,
                key=f"separator-{key}",
            )
        with first[2]:
            header = _choose("Header row", {True: "There is one", False: "There is none"}, key)
        with first[3]:
            commas = _choose("Decimal mark", {False: "Point: 1.5", True: "Comma: 1,5"}, key)
        with second[0]:
            units = {unit: f"One text per {unit}" for unit in TEXT_UNITS}
            text_per = _choose("Documents and plain text", units, key)
        with second[1]:
            minus_one = _choose("A label of -1", {True: "Means no label", False: "Is a class"}, key)
        with second[2]:
            missing = st.multiselect(
                "Labels that mean no label",
                ["NA", "N/A", "NaN", "NULL", "None"],
                placeholder="Only an empty cell",
                accept_new_options=True,
                key=f"missing-{key}",
            )
    options = ReadOptions(
        encoding=encoding,
        separator=separator,
        sheet=st.session_state.get(f"sheet-{key}"),
        header=header,
        text_per=text_per,
        decimal_comma=commas,
        minus_one_unlabeled=minus_one,
        missing_labels=tuple(missing),
    )
    layout = layout_with(options)
    if len(sheets := layout.sheets) > 1 or options.sheet:
        sheets = st.session_state.setdefault(f"sheets-{key}", sheets)
        sheet_place.selectbox(
            "Sheet", sheets, None, placeholder=layout.sheet, key=f"sheet-{key}", width=300
        )
    return options


def _choose(title: str, meanings: Mapping[T, str], key: str) -> T | None:
    return st.selectbox(
        title, meanings, None, meanings.__getitem__, placeholder="Automatic", key=f"{title}-{key}"
    )


def choose_columns(
    columns: tuple[str, ...], guess: Layout, options: ReadOptions, role: str, key: str
) -> ReadOptions:
    """Which columns hold the text, the label and the id, and what separates several classes."""
    if len(columns) < 2:
        return options
    key = f"{key}-{hash((columns, guess))}"
    guessed_labels = guess.label_columns if guess.multi_label else guess.label_columns[:1]
    guessed = guess.text_columns, guessed_labels, guess.id_column
    places = iter(st.columns(3))

    def one_column(title: str, default: str | None) -> str:
        choices = ["", *columns]
        return st.selectbox(
            title,
            choices,
            choices.index(default or ""),
            lambda column: guess.titled(column) or "(none)",
            key=f"{title}-{key}",
        )

    title = "Text column (or several, to join)"
    texts = tuple(
        next(places).multiselect(title, columns, guess.text_columns, guess.titled, f"text-{key}")
    )
    labels: tuple[str, ...] = ()
    if role in ("labeled", "test"):
        with next(places):
            labels, options = choose_label_columns(columns, guess, options, key, one_column)
    with next(places):
        id_ = one_column("Id column", guess.id_column)
    if role != "background" and options.inputs is None:
        options = _choose_features(columns, guess, options, texts, {*labels, id_}, key)
    if (texts or guess.inputs.names) and (texts, labels, id_ or None) == guessed:
        return options
    # Several files may each have their own text column, so that guess is not made binding.
    other_texts = texts if texts and texts != guess.text_columns else None
    return replace(
        options,
        text_columns=other_texts or options.text_columns,
        label_column=labels[0] if labels else "",
        label_columns=labels if labels[1:] else (),
        id_column=id_,
    )


def _choose_features(
    columns: tuple[str, ...],
    guess: Layout,
    options: ReadOptions,
    texts: tuple[str, ...],
    taken: set[str],
    key: str,
) -> ReadOptions:
    """The columns to learn from. A file with nothing to choose among shows no choice."""
    if not (spare := [column for column in columns if column not in {*texts, *taken}]):
        return options
    title = "Learn from other columns too" if guess.inputs.has_text else "Columns to learn from"
    with st.expander(title):
        left, right = st.columns([2, 1])
        features = left.multiselect(
            "Numbers, categories or vectors",
            columns,
            guess.feature_columns,
            key=f"features-{key}",
            help="Choose only what new rows will have before they are classified.",
        )
        sequence = right.selectbox(
            "A sequence (DNA or protein)",
            ["", *columns],
            ["", *columns].index(guess.sequence_column or ""),
            lambda column: column or "(none)",
            key=f"sequence-{key}",
        )
    chosen = tuple(column for column in spare if column in features and column != sequence)
    if not (chosen or sequence or guess.inputs.names):
        return options
    own_texts = tuple(column for column in texts if column != sequence) or ("",)
    if (chosen, sequence or None, texts) == (*guess.inputs[:2], guess.text_columns):
        return options
    return replace(
        options, feature_columns=chosen, sequence_column=sequence, text_columns=own_texts
    )


def choose_reading(
    state: State,
    read: Callable[[ReadOptions], Table | SemisupError],
    options: ReadOptions,
    key: str,
    place: DeltaGenerator,
) -> ReadOptions:
    """Read several classes a row if the project takes them, or if the user wants a file's."""
    if (options := state.kind.reading(options)).multi_label:
        return options
    if not (isinstance(guess := read(options), Table) and guess.looks_multi_label):
        return options
    title = "Read several classes for each row, as this file seems to have"
    return (
        replace(options, multi_label=True) if place.toggle(title, key=f"several-{key}") else options
    )


def choose_label_columns(
    columns: tuple[str, ...],
    guess: Layout,
    options: ReadOptions,
    key: str,
    choose_one: Callable[[str, str | None], str],
) -> tuple[tuple[str, ...], ReadOptions]:
    """Return the label columns, and the options with the mark between a cell's classes."""
    if not guess.multi_label:
        label = choose_one("Label column", guess.label_column)
        return (label,) if label else (), options
    labels = st.multiselect(
        "Label column (or several)", columns, guess.label_columns, key=f"labels-{key}"
    )
    mark = st.selectbox(
        "Between a cell's classes",
        LABEL_SEPARATORS,
        None,
        lambda mark: LABEL_SEPARATORS.get(mark, mark),
        placeholder="Automatic",
        accept_new_options=True,
        key=f"label-separator-{key}",
    )
    return tuple(labels), options if mark is None else replace(options, label_separator=mark)


def warn_of_switch(state: State, table: Table, role: str, place: DeltaGenerator) -> bool:
    """Return whether adding a table would switch the project to several classes, and say so."""
    if switch := needs_several_classes(state, table, role):
        place.info(
            "Adding this file switches the project to several classes for one document, for good. "
            "Any labels that it has stay.",
            icon=":material/checklist:",
        )
    return switch
