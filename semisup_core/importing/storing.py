"""Writing a file's rows into a project, and taking them out again."""

import json
from itertools import count
from random import Random

from semisup_core.files.table import Table
from semisup_core.importing.effects import Arrival, Effect
from semisup_core.importing.label_events import label_events
from semisup_core.importing.planning import plan_import
from semisup_core.importing.remembering import told_of
from semisup_core.importing.removal import ONLY_IN_IMPORT
from semisup_core.store.corpus import Role
from semisup_core.store.editor import Editor
from semisup_core.store.erasing import erase_notes
from semisup_core.store.imported import Report, insert_import, read_imports
from semisup_core.store.log import NONE


def import_table(editor: Editor, table: Table, role: Role) -> tuple[list[int], Report]:
    """Add a table. Return the document id of each row that has a text, and what was done."""
    connection = editor.connection
    plan = plan_import(connection, editor.state, table, role)
    # Ids are never given twice, since the log may still name a removed document.
    (last_id,) = connection.execute(
        "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'documents'"
    ).fetchone()
    new_ids = count(last_id + 1)
    arrivals = [(each.document or next(new_ids), each) for each in plan.arrivals]
    if not plan.is_known:
        step = editor.append(list(label_events(editor, table, arrivals)))
        told = told_of(table, read_imports(connection))
        import_id = insert_import(connection, step, table, role.name.lower(), plan.report, told)
        draw, pack = Random().random, json.JSONEncoder(ensure_ascii=False).encode
        connection.executemany(
            "REPLACE INTO documents VALUES (?, ?, ?, ?)",
            (
                (document, step, _role_of(new, role), draw())
                for document, new in arrivals
                if new.position == NONE
            ),
        )
        connection.executemany(
            "INSERT INTO rows VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (
                (import_id, document, a.key, a.row.id, text, pack(a.row.cells))
                for document, a in arrivals
                for text in [a.row.text if a.has_text else None]
            ),
        )
    return [document for document, arrival in arrivals if arrival.has_text], plan.report


def remove_import(editor: Editor, import_id: int) -> None:
    """Withdraw a file's rows, labels and classes, other than those that another file holds."""
    connection = editor.connection
    found = connection.execute("DELETE FROM imports WHERE id = ? RETURNING step", (import_id,))
    if not (steps := [step for (step,) in found]):
        return
    connection.execute(f"DELETE FROM documents WHERE id IN ({ONLY_IN_IMPORT})", (import_id,))
    connection.execute("DELETE FROM rows WHERE import_id = ?", (import_id,))
    connection.execute("DELETE FROM guesses WHERE text_key NOT IN (SELECT text_key FROM rows)")
    erase_notes(connection)
    step = editor.append(editor.undoing(steps))
    # A document that came labeled and has lost its label can be a check from now on.
    state = editor.state
    bare = (state.corpus.roles == Role.LABELED) & (state.labels.imported == NONE)
    connection.executemany(
        "UPDATE documents SET role = ?, batch = ? WHERE id = ?",
        ((Role.UNLABELED, step, document) for document in state.corpus.ids[bare].tolist()),
    )


def _role_of(arrival: Arrival, role: Role) -> Role:
    return (
        Role.UNLABELED
        if role == Role.LABELED and arrival.effect not in (Effect.GIVES, Effect.VOTES)
        else role
    )
