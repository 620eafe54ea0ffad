"""What adding a file would do to a project, worked out without changing it."""

import json
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.files.labels import class_key
from semisup_core.files.table import Row, Table
from semisup_core.importing.effects import Effect, Effects
from semisup_core.importing.matching import match_rows, own_columns
from semisup_core.importing.testing import check_test_labels, fully_answered, taught_names
from semisup_core.limits import MAX_DOCUMENTS
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Report, read_imports
from semisup_core.store.log import NONE
from semisup_core.store.state import State
from semisup_core.wording import listed


class Arrival(NamedTuple):
    """A row of the file. `position` is its document's in the corpus, or `NONE` for a new text."""

    row: Row
    key: int
    has_text: bool
    document: int | None
    position: int
    effect: Effect


@dataclass(frozen=True)
class Plan:
    arrivals: list[Arrival]
    report: Report
    is_known: bool
    """Whether the project holds this very file already."""


def preview_import(workspace: Workspace, table: Table, role: str) -> Report:
    """Return what adding a table would do now, or raise what would stop it."""
    with workspace.store.database.reading() as connection:
        state = workspace.store.state_in(connection)
        return plan_import(connection, state, table, Role.named(role)).report


def needs_several_classes(state: State, table: Table, role: str) -> bool:
    """Return whether a one-class project would have to be switched over to take a table."""
    takes_labels = Role.named(role) in (Role.LABELED, Role.TEST)
    has_sets = any(row.labels is not None for row in table.rows)
    return takes_labels and has_sets and not state.multi_label


def plan_import(connection: sqlite3.Connection, state: State, table: Table, role: Role) -> Plan:
    if not table.rows:
        raise SemisupError(f"{table.name} has no texts to add. Check its text column.")
    if role == Role.TEST:
        check_test_labels(table := fully_answered(table), taught_names(state))
    textless = table.textless if role in Role.LABELED.kin else {}
    with_text = iter(table.rows)
    rows = [textless.get(at) or next(with_text) for at in range(len(table.rows) + len(textless))]
    earlier = [old for old in read_imports(connection) if Role.named(old.role) in role.kin]
    entries, unrelated = match_rows(connection, earlier, table, rows)
    positions = state.corpus.positions_of(np.array([entry.document or NONE for entry in entries]))
    effects, takes_labels = Effects(state, table), role in (Role.LABELED, Role.TEST)
    arrivals = []
    for at, position in enumerate(positions.tolist()):
        row, entry, has_text = rows[at], entries[at], at not in textless
        effect = effects.of(row, position) if takes_labels and has_text else Effect.NONE
        arrivals.append(Arrival(row, entry.key, has_text, entry.document, position, effect))
    report = _report(connection, state, table, role, arrivals, unrelated)
    if len(state.corpus) + report.added > MAX_DOCUMENTS:
        raise SemisupError(
            f"A project can hold at most {MAX_DOCUMENTS:,} documents, and {table.name} would pass "
            "that. Label a random part of it, then run `semisup predict` on the whole."
        )
    is_known = all(entry.document for entry in entries) and report.repeated == report.read
    twin = table.name, role, report.read
    is_known &= any((old.name, Role.named(old.role), old.report.read) == twin for old in earlier)
    return Plan(arrivals, report, is_known)


def _report(
    connection: sqlite3.Connection,
    state: State,
    table: Table,
    role: Role,
    arrivals: list[Arrival],
    unrelated: list[str],
) -> Report:
    corpus, labels = state.corpus, state.labels
    arrivals = [arrival for arrival in arrivals if arrival.has_text]
    added = [arrival for arrival in arrivals if arrival.position == NONE]
    known = [arrival for arrival in arrivals if arrival.position != NONE]
    edited = _with_other_cells(connection, table, known)
    n_changed = sum(
        old.effect in (Effect.GIVES, Effect.MARKS)
        or old.key != int(corpus.text_keys[old.position])
        or old.document in edited
        for old in known
    )
    is_kin = np.isin(corpus.roles, role.kin)
    copies = Counter(corpus.text_keys[is_kin].tolist()) + Counter(new.key for new in added)
    opposite = corpus.is_example if role == Role.TEST else corpus.roles == Role.TEST
    across = set() if role == Role.BACKGROUND else set(corpus.text_keys[opposite].tolist())
    counts = {
        "copies": sum(copies[new.key] > 1 for new in added),
        "conflicts": _n_conflicts(state, role, arrivals),
        "in_test_and_training": sum(new.key in across for new in added),
    }
    others = {
        "corrected": sum(a.effect == Effect.GIVES and labels.protected[a.position] for a in known),
        "overruled": sum(a.effect in (Effect.REPEATS, Effect.OUTDATED) for a in known),
    }
    notes = [f"{_NOTES[name]}: {count:,}." for name, count in (others | counts).items() if count]
    if unrelated:
        notes.append(
            f"Its ids stand for other texts in {listed(unrelated)}, so rows were compared by "
            "their text and their other columns."
        )
    if role == Role.UNLABELED and any(row.names is not None for row in table.rows):
        notes.append("Its labels are not used, since it is added as unlabeled text.")
    return Report(
        read=len(arrivals),
        added=len(added),
        labeled=sum(arrival.effect == Effect.GIVES for arrival in arrivals),
        repeated=len(known) - n_changed,
        changed=n_changed,
        left_out=dict(table.left_out),
        notes=[*table.notes, *notes],
        **counts,
    )


def _with_other_cells(
    connection: sqlite3.Connection, table: Table, known: list[Arrival]
) -> set[int]:
    """Return the documents, known by their id, of which this file changes some other cell."""
    rows = {old.document: old.row for old in known if old.row.id}
    columns = own_columns(table)
    query = "SELECT document, cells, max(id) FROM rows GROUP BY document"
    return {
        document
        for document, packed, _ in (connection.execute(query) if rows and columns else ())
        if document in rows
        for column, cell in json.loads(packed).items()
        if column in columns and cell.strip() != rows[document].cells.get(column, "").strip()
    }


def _n_conflicts(state: State, role: Role, arrivals: list[Arrival]) -> int:
    """Return how many of the labels given differ from that of another row with the same text."""
    corpus, labels, classes = state.corpus, state.labels, state.classes
    if state.multi_label or any(arrival.row.labels is not None for arrival in arrivals):
        return _n_set_conflicts(arrivals)
    giving = [arrival for arrival in arrivals if arrival.effect == Effect.GIVES]
    stays = np.isin(corpus.roles, role.kin) & labels.protected
    stays[[arrival.position for arrival in giving if arrival.position != NONE]] = False
    classes_of: defaultdict[int, set[int | str]] = defaultdict(set)
    for key, class_id in np.column_stack([corpus.text_keys, labels.classes])[stays].tolist():
        classes_of[key].add(class_id)
    for arrival in giving:
        class_id = classes.id_in_file(name := str(arrival.row.label))
        classes_of[arrival.key].add(class_key(name) if class_id == NONE else class_id)
    return sum(len(classes_of[arrival.key]) > 1 for arrival in giving)


def _n_set_conflicts(arrivals: list[Arrival]) -> int:
    """Return how many rows have other classes than another of the file with the same text."""
    giving = [arrival for arrival in arrivals if arrival.effect == Effect.GIVES]
    answers = {(each.key, frozenset(map(class_key, each.row.names or ()))) for each in giving}
    n_answers = Counter(key for key, _ in answers)
    return sum(n_answers[arrival.key] > 1 for arrival in giving)


_NOTES = {
    "corrected": "Labels that replace the one that their row has in the project",
    "overruled": "Labels that you have changed in the project since, where yours stay",
    "copies": "Rows with the same text as another row (one label covers all copies)",
    "conflicts": "Rows whose label conflicts with another label of the same text (none replaced)",
    "in_test_and_training": "Texts in both test and training data, which flatters the test score",
}
