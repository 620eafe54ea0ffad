"""What adding or removing a file would do to a project, worked out without changing it."""

import sqlite3
from dataclasses import dataclass, replace

import numpy as np

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.table import Table
from semisup_core.importing.effects import Arrival, Effect, Effects, when_exported
from semisup_core.importing.matching import match_rows
from semisup_core.importing.report import report_on
from semisup_core.importing.returning import (
    has_our_decision,
    is_our_votes,
    is_our_votes_or_ris,
    with_final_labels,
    with_ruling,
)
from semisup_core.importing.suitability import (
    answered,
    check_inputs,
    check_test_labels,
    taught_names,
)
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Role
from semisup_core.store.encoding import text_key
from semisup_core.store.events import NONE, Source
from semisup_core.store.imported import Report, count_texts_in, documents_only_in, read_imports
from semisup_core.store.state import State
from semisup_core.store.store import read_export_moments


@dataclass(frozen=True)
class Plan:
    arrivals: list[Arrival]
    report: Report
    is_known: bool
    """Whether the project holds this very file already."""


def preview_import(workspace: Workspace, table: Table, role: str) -> Report:
    """Return what adding a table would do now, or raise what would stop it."""
    with workspace.reading() as (connection, state):
        return plan_import(connection, state, table, Role.named(role)).report


def needs_several_classes(state: State, table: Table, role: str) -> bool:
    """Return whether a one-class project would have to be switched over to take a table."""
    takes_labels = Role.named(role) in (Role.LABELED, Role.TEST)
    return takes_labels and not state.kind.can_take(table)


def plan_import(connection: sqlite3.Connection, state: State, table: Table, role: Role) -> Plan:
    if not table.rows:
        raise SemisupError(f"{table.name} has no texts to add. Check its text column.")
    check_inputs(read_imports(connection), table, role)
    if role == Role.TEST:
        check_test_labels(table, taught_names(state))
        table = replace(table, notes=answered(table).notes)
    _check_room(state, table, _n_surely_new(state, table))
    textless = table.textless if role in Role.LABELED.kin else {}
    with_text = iter(table.rows)
    rows = [textless.get(at) or next(with_text) for at in range(len(table.rows) + len(textless))]
    earlier = [old for old in read_imports(connection) if Role.named(old.role) in role.kin]
    entries, unrelated = match_rows(connection, earlier, table, rows)
    documents = np.array([entry.document or NONE for entry in entries])
    positions = state.corpus.positions_of(documents).tolist()
    moments = read_export_moments(connection, state.log.question)
    exported = when_exported(state, table, moments, zip(rows, positions, strict=True))
    if exported and role == Role.LABELED:
        rows = with_final_labels(table, exported, rows, positions)
    namesakes = [old.step for old in earlier if old.name == table.name]
    effects, arrivals = Effects(state, table, namesakes, exported), []
    is_ours = is_our_votes_or_ris(table)
    for at, (row, entry, position) in enumerate(zip(rows, entries, positions, strict=True)):
        has_text = at not in textless
        takes_label = has_text and role in (Role.LABELED, Role.TEST)
        votes = effects.votes_of(row) if takes_label else {}
        effect = effects.of(row, position, votes) if takes_label else Effect.NONE
        arrival = Arrival(row, entry.key, has_text, entry.document, position, effect, votes)
        arrivals.append(_returning(state, table, arrival, takes_label) if is_ours else arrival)
    report = report_on(connection, state, table, role, arrivals, earlier, unrelated)
    _check_room(state, table, report.added)
    is_known = all(entry.document for entry in entries) and report.repeated == report.read
    twin = table.name, role, report.read
    is_twin = any((old.name, Role.named(old.role), old.report.read) == twin for old in earlier)
    return Plan(arrivals, report, is_known and (is_twin or is_ours))


def _returning(state: State, table: Table, arrival: Arrival, takes_label: bool) -> Arrival:
    """What a row of our votes or our RIS does. Whatever the project has decided stands."""
    row, position = arrival.row, arrival.position
    is_new = position == NONE
    if not is_our_votes(table):
        stands = not is_new and state.labels.present[position] and has_our_decision(row)
        return arrival._replace(effect=Effect.NONE) if stands else arrival
    # Its id is the project's number for the document, and its cells are none of the user's.
    own = {name: row.cells[name] for name in ("id", "text") if is_new}
    arrival = arrival._replace(row=replace(row, id=None, cells=own))
    sources = [] if is_new else state.votes.sources[state.votes.on(position)].tolist()
    if arrival.effect == Effect.AGREES and Source.IMPORTED not in sources:
        arrival = arrival._replace(effect=Effect.NONE, votes={})
    if takes_label and Source.RULING not in sources and (ruled := with_ruling(row, state)):
        return arrival._replace(effect=Effect.VOTES, ruling=ruled)
    return arrival


def _n_surely_new(state: State, table: Table) -> int:
    """How many rows can match no document, counted only if the limit is near. It is quick."""
    if len(state.corpus) + len(table.rows) <= limits.MAX_DOCUMENTS:
        return 0
    keys = np.array([text_key(row.text) for row in table.rows if not row.id], np.int64)
    return int(np.isin(keys, state.corpus.text_keys, invert=True).sum())


def _check_room(state: State, table: Table, n_added: int) -> None:
    if len(state.corpus) + n_added > limits.MAX_DOCUMENTS:
        raise SemisupError(
            f"A project can hold at most {limits.MAX_DOCUMENTS:,} documents, and {table.name} "
            "would pass that. Label a random part of it, then run `semisup predict` on the whole."
        )


@dataclass(frozen=True)
class Loss:
    n_rows: int
    n_kept: int
    """The file's rows that stay, since another file holds them too."""
    n_own_labels: int
    """The labels that were given in the project to the rows that go."""


def loss_from_removing(workspace: Workspace, import_id: int) -> Loss:
    with workspace.reading() as (connection, state):
        ids = documents_only_in(connection, import_id)
        n_in_file = count_texts_in(connection, import_id)
    gone = np.isin(state.corpus.ids, ids)
    is_own = ~np.isin(state.labels.sources, (NONE, Source.IMPORTED))
    return Loss(int(gone.sum()), n_in_file - int(gone.sum()), int((gone & is_own).sum()))
