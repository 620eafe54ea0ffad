"""Letting a project's documents have several classes: from the start, later, or for a file."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semisup_core.errors import SemisupError
from semisup_core.files.table import Layout, ReadOptions, Table
from semisup_core.importing.planning import needs_several_classes
from semisup_core.store.state import State

LABEL_SEPARATORS = {
    "|": "Bar",
    ";": "Semicolon",
    ",": "Comma",
    "#": "#",
    "": "Nothing: don't split",
}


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


def columns_to_ask_about(guess: Table) -> tuple[str, ...]:
    """Return the columns that may hold the label, unless `choose_reading` asks about the file."""
    return () if guess.looks_multi_label else guess.could_be_label


def guessed_label_columns(guess: Layout) -> tuple[str, ...]:
    return guess.label_columns if guess.multi_label else guess.label_columns[:1]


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
