"""What Semisup exported, when it comes back: a labeled table, the votes, or a review's RIS."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from semisup_core.arrays import NO
from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING
from semisup_core.files.columns.headings import (
    VOTES,
    added_group,
    added_labels,
    is_our_labeled_table,
    last_added,
)
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.files.labels.separators import VERDICTS, mark_of
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.table import Row, Table
from semisup_core.files.writers.ris import KEYWORDS, NOTES
from semisup_core.importing.effects import holds
from semisup_core.store.derived.notes import MOST_CHARACTERS
from semisup_core.store.encoding import text_key
from semisup_core.store.events import NONE, Kind, Note
from semisup_core.store.imported import read_imports
from semisup_core.store.log import shown_name
from semisup_core.store.state import State

OUR_COLUMN = r"(labels?|label_source|(predicted|final)_label|confidence|was_read)($|: | \()"
_NO_LABEL = {"", *EXCEL_ERRORS, *LIKE_MISSING} - {"None"}


def is_our_votes(table: Table) -> bool:
    return table.columns == VOTES


def is_our_ris(table: Table) -> bool:
    keywords = table.rows[0].cells.get("keywords", "")
    return table.layout.format.endswith("RIS") and any(k in keywords for k in KEYWORDS.values())


def is_our_votes_or_ris(table: Table) -> bool:
    """Return whether a table is an export of ours that lacks the user's own columns."""
    return is_our_votes(table) or is_our_ris(table)


def has_our_decision(row: Row) -> bool:
    """Return whether a reference in our RIS still has the decision that it was exported with."""
    keywords, notes = (row.cells.get(column, "") for column in ("keywords", "notes"))
    return any(KEYWORDS[decision] in keywords and NOTES[decision] in notes for decision in NOTES)


def with_ruling(row: Row, state: State) -> Row | None:
    """Return a row of our table of votes with its ruling as its label, if it has one."""
    if not (cell := row.cells["ruling"].strip()):
        return None
    names = state.kind.shape(LabelShape.separated).names_in(cell)
    return replace(row, label=None, labels=tuple(names), unknown=())


def with_own_columns_known(
    connection: sqlite3.Connection, state: State, table: Table
) -> tuple[Table, str | None]:
    """Return the table with the columns that the project added marked, and that of the notes."""
    if is_our_votes(table):
        ours = VOTES[2:] + (VOTES[:1] if len(state.corpus) else ())
        return replace(table, layout=replace(table.layout, tool_columns=ours)), None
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
    names = "|".join(re.escape(one.name) for one in state.questions)
    answers = [one for one in others if re.match(f"(semisup_)?({names})_{OUR_COLUMN}", one)]
    added = [*layout.tool_columns, *filter(None, [notes, guesses]), *answers]
    tool_columns = tuple(dict.fromkeys(added))
    guess_column = layout.guess_column or (guesses if state.kind.takes_guesses else None)
    layout = replace(layout, tool_columns=tool_columns, guess_column=guess_column)
    return replace(table, layout=layout), notes


def with_final_labels(
    table: Table, then: State, rows: list[Row], positions: list[int]
) -> list[Row]:
    """Return the rows with each final label that was corrected outside as their label.

    `then` is the question as it was when the table was exported.
    """
    given = added_labels(table.columns)
    predicted, final = (added_group(f"{a}_label", table.columns) for a in ("predicted", "final"))

    def corrected(row: Row, at: int) -> Row:
        label, guess, last = ([*map(row.cells.get, some)] for some in (given, predicted, final))
        if at == NONE or last == (label if any(label) else guess):
            return row
        if row.names is not None and not holds(then, at, row, table):
            return row  # The label was edited instead, so the final label is merely out of date.
        exported = {*(row.names or ())}
        if row.names is None or row.partial:
            denied = map(then.classes.name, then.class_ids_of(at, NO))
            exported |= {*(names_in(row.cells, predicted, then) or ())}.difference(denied)
        names = names_in(row.cells, final, then)
        if names is None or {*map(class_key, names)} == {*map(class_key, exported)}:
            return row
        if row.labels is None and len(names) == 1:
            return Row(row.text, names[0], row.id, row.cells)
        return Row(row.text, None, row.id, row.cells, labels=names)

    return [*map(corrected, rows, positions)]


def names_in(
    cells: Mapping[str, str], columns: Sequence[str], state: State
) -> tuple[str, ...] | None:
    """Return the classes in the columns of one answer, in any shape, or None if it is blank."""
    names: list[str] = []
    is_given = False
    for column in columns:
        cell, (_, _, own_class) = cells.get(column, "").strip(), column.partition(": ")
        is_class = state.classes.id_in_file(cell) != NONE
        if cell in _NO_LABEL and not is_class:
            continue
        is_given = True
        if own_class:
            names += [own_class] if VERDICTS.get(mark_of(cell)) else []
        else:
            names += [cell] if is_class else map(plain_number, state.kind.names_in(cell))
    return tuple(names) if names or (is_given and state.kind.takes_none) else None


def edited_notes(state: State, table: Table, ids: list[int], column: str) -> list[Note]:
    """Return a note for each cell that was written outside. An old one replaces no newer note."""
    log = state.log
    known: defaultdict[int, set[str]] = defaultdict(set)
    events = log.events[log.where(Kind.NOTE)]
    for key, who, event in events[["text_key", "annotator", "id"]].tolist():
        note = log.words[event]
        known[key] |= _lines(note) | _lines(f"{shown_name(log.annotators[who])}: {note}")
    return [
        Note(document, key, cell)
        for row, document in zip(table.rows, ids, strict=True)
        for key, cell in [(text_key(row.text), row.cells.get(column, "").strip())]
        if not _lines(cell) <= known[key]
    ]


def _lines(note: str) -> set[str]:
    return {line.strip() for line in note.splitlines()}
