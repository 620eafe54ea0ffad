"""The columns of a file that hold the labels of other questions than the one it is read for."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import (
    added_group,
    among,
    is_our_labeled_table,
    last_added,
    last_added_columns,
)
from semisup_core.files.table import Row, Table
from semisup_core.importing.effects import Arrival, Effects, when_exported
from semisup_core.importing.returning import OUR_COLUMN, names_in, with_final_labels
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.events import NONE
from semisup_core.store.questions import Question
from semisup_core.store.state import State


def route(workspace: Workspace, table: Table) -> tuple[Question, Question]:
    """Return the question that takes a table's rows, and the one that its label column is for.

    A table of ours goes back to the question that was chosen when it left.
    """
    state, asked = workspace.state(), [one.state().question for one in workspace.in_use()]
    plain = [one for one in asked if f"{one.name}_label_source" not in table.columns]
    if is_our_labeled_table(table.columns) and 0 < len(plain) < len(asked):
        return state.questions[0] if plain[0].text_column else plain[0], plain[0]
    if column := state.question.text_column:
        raise SemisupError(
            f"This question reads the column {column!r}, so files are added to the project's "
            "first question. A column that is headed like this question gives it labels."
        )
    return state.question, state.question


def columns_for(question: Question, table: Table, *, is_chosen: bool) -> dict[str, str]:
    """Return a question's columns, by the headings that they would have if it were the only one."""
    if is_chosen:
        return {column: column for column in last_added_columns(table.columns)}
    layout, name = table.layout, re.escape(question.name)
    taken = {*layout.text_columns, *layout.label_columns, layout.label_column, question.text_column}
    free = [column for column in table.columns if column not in taken]
    matches = (re.fullmatch(f"(?s)(?:semisup_)?(?i:{name})_({OUR_COLUMN}.*)", one) for one in free)
    found = {match[1]: match[0] for match in matches if match}
    if _label_columns([*found]):
        return found
    return {"label": column} if (column := among(question.name, free)) else {}


def arrivals_for(
    state: State,
    cells: Mapping[int, Mapping[str, str]],
    columns: Mapping[str, str],
    moments: Sequence[int],
) -> tuple[Table, list[tuple[int, Arrival]]]:
    """Return a question's `columns` as a table, and what each row does to its document.

    `cells` are by document id, and `moments` are those of the question's exports.
    """
    given = _label_columns([*columns])
    classes = {column: own for column in given if (own := column.partition(": ")[2])}
    source = last_added("label_source", [*columns]) or ""

    def row_of(found: Mapping[str, str]) -> Row:
        own = {heading: found.get(column, "") for heading, column in columns.items()}
        names = names_in(own, given, state)
        unknown = tuple(name for column, name in classes.items() if not own[column].strip())
        is_partial = own.get(source) == "partial"
        return Row("", None, None, own, labels=names, unknown=unknown, partial=is_partial)

    corpus = state.corpus
    positions = [
        at for at in corpus.positions_of(np.array([*cells], np.int64)).tolist() if at != NONE
    ]
    ids = corpus.ids[positions].tolist()
    rows = [row_of(cells[id_]) for id_ in ids]
    table = Table("", (*columns,), rows, classes=(*classes.values(),))
    if exported := when_exported(state, table, moments, zip(rows, positions, strict=True)):
        rows = with_final_labels(table, exported, rows, positions)
    effects, keys = Effects(state, table, [], exported), corpus.text_keys.tolist()
    return table, [
        (id_, Arrival(row, keys[at], True, id_, at, effects.of(row, at, {}), {}))
        for id_, row, at in zip(ids, rows, positions, strict=True)
    ]


def _label_columns(columns: Sequence[str]) -> list[str]:
    return added_group("labels", columns) or added_group("label", columns)
