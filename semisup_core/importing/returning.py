"""The notes and guesses in a labeled table that has come back to its project."""

import sqlite3
from collections import defaultdict
from dataclasses import replace

from semisup_core.files.headings import is_our_labeled_table, last_added
from semisup_core.files.table import Table
from semisup_core.store.corpus import text_key
from semisup_core.store.imported import read_imports
from semisup_core.store.log import Event, Kind, shown_name
from semisup_core.store.notes import MOST_CHARACTERS
from semisup_core.store.state import State


def with_own_columns_known(
    connection: sqlite3.Connection, state: State, table: Table
) -> tuple[Table, str | None]:
    """Return the table with the columns that the project added marked, and that of the notes."""
    if not is_our_labeled_table(table.columns):
        return table, None
    layout = table.layout
    theirs = {*layout.text_columns, *layout.label_columns, layout.id_column}
    for old in read_imports(connection):
        if old.holds_examples:
            theirs |= {*old.columns} - {*old.layout.tool_columns}
    others = [column for column in table.columns if column not in theirs]
    notes = last_added("note", others) if len(state.log.where(Kind.NOTE)) else None
    if notes and any(len(row.cells.get(notes, "")) > MOST_CHARACTERS for row in table.rows):
        notes = None  # As a column, it loses nothing.
    guesses = last_added("guess", others) if len(state.guesses) else None
    tool_columns = tuple(dict.fromkeys([*layout.tool_columns, *filter(None, [notes, guesses])]))
    guess_column = layout.guess_column or (None if state.multi_label else guesses)
    layout = replace(layout, tool_columns=tool_columns, guess_column=guess_column)
    return replace(table, layout=layout), notes


def edited_notes(state: State, table: Table, ids: list[int], column: str) -> list[Event]:
    """Return a note for each cell that was written outside. An old one replaces no newer note."""
    log = state.log
    known: defaultdict[int, set[str]] = defaultdict(set)
    events = log.events[log.where(Kind.NOTE)]
    for key, who, event in events[["text_key", "annotator", "id"]].tolist():
        note = log.words[event]
        known[key] |= _lines(note) | _lines(f"{shown_name(log.annotators[who])}: {note}")
    return [
        Event(Kind.NOTE, document, key, words=cell)
        for row, document in zip(table.rows, ids, strict=True)
        for key, cell in [(text_key(row.text), row.cells.get(column, "").strip())]
        if not _lines(cell) <= known[key]
    ]


def _lines(note: str) -> set[str]:
    return {line.strip() for line in note.splitlines()}
