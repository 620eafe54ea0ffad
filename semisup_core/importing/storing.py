"""Writing a file's rows into a project, and taking them out again."""

from itertools import count
from random import Random

from semisup_core.files.table import Table
from semisup_core.importing.effects import Arrival, Effect
from semisup_core.importing.label_events import label_events
from semisup_core.importing.planning import plan_import
from semisup_core.importing.remembering import told_of
from semisup_core.store.corpus import Role
from semisup_core.store.editor import Editor
from semisup_core.store.erasing import erase_notes
from semisup_core.store.events import NONE
from semisup_core.store.imported import Report, insert_import, read_imports
from semisup_core.store.rows import (
    StoredRow,
    delete_import,
    insert_documents,
    insert_rows,
    last_document_id,
    make_unlabeled,
)


def import_table(editor: Editor, table: Table, role: Role) -> tuple[list[int], Report]:
    """Add a table. Return the document id of each row that has a text, and what was done."""
    connection = editor.connection
    plan = plan_import(connection, editor.state, table, role)
    new_ids = count(last_document_id(connection) + 1)
    arrivals = [(each.document or next(new_ids), each) for each in plan.arrivals]
    if not plan.is_known:
        step = editor.append(list(label_events(editor, table, arrivals)))
        told = told_of(table, read_imports(connection))
        import_id = insert_import(connection, step, table, role.name.lower(), plan.report, told)
        draw, new = Random().random, (each for each in arrivals if each[1].position == NONE)
        insert_documents(connection, step, ((id_, _role_of(a, role), draw()) for id_, a in new))
        rows = (
            StoredRow(id_, a.key, a.row.id, a.row.text if a.has_text else None, a.row.cells)
            for id_, a in arrivals
        )
        insert_rows(connection, import_id, rows)
    return [document for document, arrival in arrivals if arrival.has_text], plan.report


def remove_import(editor: Editor, import_id: int) -> None:
    """Withdraw a file's rows, labels and classes, other than those that another file holds."""
    connection = editor.connection
    if (added_at := delete_import(connection, import_id)) is None:
        return
    erase_notes(connection)
    step = editor.append(editor.undoing([added_at]))
    # A document that came labeled and has lost its label can be a check from now on.
    state = editor.state
    bare = (state.corpus.roles == Role.LABELED) & (state.labels.imported == NONE)
    make_unlabeled(connection, step, state.corpus.ids[bare].tolist())


def _role_of(arrival: Arrival, role: Role) -> Role:
    return (
        Role.UNLABELED
        if role == Role.LABELED and arrival.effect not in (Effect.GIVES, Effect.VOTES)
        else role
    )
