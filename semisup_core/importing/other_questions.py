"""Labels for the other questions, from the columns of a file that was read for one of them."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from semisup_core.arrays import YES
from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING
from semisup_core.files.columns.headings import is_our_labeled_table
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.files.table import Table
from semisup_core.store.editor import Editor
from semisup_core.store.events import NONE, Source
from semisup_core.store.imported import newest_cells, textless_in_last
from semisup_core.store.questions import Question
from semisup_core.store.store import Store
from semisup_core.wording import counted

_NO_LABEL = {"", *EXCEL_ERRORS, *LIKE_MISSING} - {"None"}


def exported_for(table: Table, questions: Sequence[Question]) -> Question | None:
    """Return the question whose labels have the plain headings in our table of several."""
    rest = [one for one in questions if f"{one.name}_label_source" not in table.columns]
    is_ours = is_our_labeled_table(table.columns) and len(rest) < len(questions)
    return next(iter(rest), None) if is_ours else None


def fill_questions(
    editor: Editor, store: Store, table: Table, ids: list[int], labeled: int
) -> list[str]:
    """Give each question the labels in the column that is headed like it. Return notes.

    The table's own label column is that of the question with the id `labeled`.
    """
    layout, notes = table.layout, []
    free = {*table.columns} - {*layout.text_columns, *layout.label_columns, layout.label_column}
    for question in editor.state.questions:
        if question.id == labeled == editor.question:
            continue
        if column := layout.label_column if question.id == labeled else _column_for(question, free):
            rows = newest_cells(editor.connection, {*ids, *textless_in_last(editor.connection)})
            cells = {id_: _label_in(row, column) for id_, row in rows}
            if n := fill_from_cells(editor.for_question(store, question.id), cells):
                notes.append(f'The column "{column}" gave {counted(n, "label")} to its question.')
    return notes


def _label_in(row: Mapping[str, str], column: str) -> str:
    """Return a row's label or else, in our own table, a final label that has been corrected."""
    final, guess = (
        row.get(re.sub("(?=labels?$)", part, column), "") for part in ("final_", "predicted_")
    )
    is_corrected = guess and class_key(final) != class_key(guess)
    return row.get(column, "").strip() or (final if is_corrected else "")


def _column_for(question: Question, columns: Iterable[str]) -> str | None:
    """Return the column that is headed like a question, or like its labels in our own table."""
    found = {class_key(column): column for column in columns if column != question.text_column}
    keys = (class_key(f"{question.name}{ending}") for ending in ("_label", "_labels", ""))
    return next((found[key] for key in keys if key in found), None)


def fill_from_cells(editor: Editor, cells: Mapping[int, str]) -> int:
    """Give each document, by id, the label in its cell. Return how many got a new one."""
    state, labels = editor.state, editor.state.labels
    positions = state.corpus.positions_of(np.array([*cells], np.int64)).tolist()
    answers = {
        at: [*map(plain_number, state.kind.names_in(cell))]
        for at, cell in zip(positions, map(str.strip, cells.values()), strict=True)
        if at != NONE and cell not in _NO_LABEL
    }
    for name in dict.fromkeys(name for names in answers.values() for name in names):
        if state.classes.id_in_file(name) == NONE:
            editor.class_id(name)
    given = {at: {*map(editor.class_id_in_file, names)} - {NONE} for at, names in answers.items()}
    # A label that was given here stands, since the file may well be older.
    is_own = labels.present & (labels.sources != Source.IMPORTED)
    news = [
        at
        for at, class_ids in given.items()
        if not (is_own[at] or (labels.present[at] and class_ids == {*state.class_ids_of(at)}))
    ]
    votes, n_ids = editor.votes(np.array(news, np.int64), Source.IMPORTED), editor.next_class_id
    editor.write(
        event
        for at, vote in zip(news, votes, strict=True)
        for event in state.kind.voting(vote, dict.fromkeys(given[at], YES), n_ids)
    )
    return len(news)
