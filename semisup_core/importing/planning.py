"""What adding a file would do to a project, worked out without changing it."""

import json
import sqlite3
from dataclasses import dataclass, replace

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.files.table import Table
from semisup_core.importing.effects import Arrival, Effect, Effects, when_exported
from semisup_core.importing.inputs import check_inputs
from semisup_core.importing.matching import match_rows
from semisup_core.importing.report import report_on
from semisup_core.importing.testing import answered, check_test_labels, taught_names
from semisup_core.limits import MAX_DOCUMENTS
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Report, read_imports
from semisup_core.store.log import NONE
from semisup_core.store.state import State
from semisup_core.store.store import read_settings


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
    check_inputs(read_imports(connection), table, role)
    if role == Role.TEST:
        check_test_labels(table, taught_names(state))
        table = replace(table, notes=answered(table).notes)
    textless = table.textless if role in Role.LABELED.kin else {}
    with_text = iter(table.rows)
    rows = [textless.get(at) or next(with_text) for at in range(len(table.rows) + len(textless))]
    earlier = [old for old in read_imports(connection) if Role.named(old.role) in role.kin]
    entries, unrelated = match_rows(connection, earlier, table, rows)
    documents = np.array([entry.document or NONE for entry in entries])
    positions = state.corpus.positions_of(documents).tolist()
    moments = json.loads(read_settings(connection).exported_at or "[]")
    exported = when_exported(state, table, moments, zip(rows, positions, strict=True))
    namesakes = [old.step for old in earlier if old.name == table.name]
    effects, arrivals = Effects(state, table, namesakes, exported), []
    for at, (row, entry, position) in enumerate(zip(rows, entries, positions, strict=True)):
        has_text = at not in textless
        takes_label = has_text and role in (Role.LABELED, Role.TEST)
        votes = effects.votes_of(row) if takes_label else {}
        effect = effects.of(row, position, votes) if takes_label else Effect.NONE
        arrivals.append(Arrival(row, entry.key, has_text, entry.document, position, effect, votes))
    report = report_on(connection, state, table, role, arrivals, earlier, unrelated)
    if len(state.corpus) + report.added > MAX_DOCUMENTS:
        raise SemisupError(
            f"A project can hold at most {MAX_DOCUMENTS:,} documents, and {table.name} would pass "
            "that. Label a random part of it, then run `semisup predict` on the whole."
        )
    is_known = all(entry.document for entry in entries) and report.repeated == report.read
    twin = table.name, role, report.read
    is_known &= any((old.name, Role.named(old.role), old.report.read) == twin for old in earlier)
    return Plan(arrivals, report, is_known)
