"""Writing a file's rows into a project, and taking them out again."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import compress, count
from random import Random

from semisup_core.arrays import NO, UNKNOWN, YES
from semisup_core.files.table import Table
from semisup_core.importing.effects import Effect
from semisup_core.importing.planning import Arrival, plan_import
from semisup_core.importing.removal import ONLY_IN_IMPORT
from semisup_core.store.corpus import Role
from semisup_core.store.editor import Editor
from semisup_core.store.imported import Report, insert_import
from semisup_core.store.log import NONE, SET, Event, Kind, Source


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
        step = editor.append(list(_labeling(editor, table, arrivals)))
        import_id = insert_import(connection, step, table, role.name.lower(), plan.report)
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
    step = editor.append(editor.undoing(steps))
    # A document that came labeled and has lost its label can be a check from now on.
    state = editor.state
    bare = (state.corpus.roles == Role.LABELED) & (state.labels.imported == NONE)
    connection.executemany(
        "UPDATE documents SET role = ?, batch = ? WHERE id = ?",
        ((Role.UNLABELED, step, document) for document in state.corpus.ids[bare].tolist()),
    )


def _role_of(arrival: Arrival, role: Role) -> Role:
    return Role.UNLABELED if role == Role.LABELED and arrival.effect != Effect.GIVES else role


def _labeling(editor: Editor, table: Table, arrivals: list[tuple[int, Arrival]]) -> Iterator[Event]:
    state = editor.state
    is_news = [arrival.effect in (Effect.GIVES, Effect.MARKS) for _, arrival in arrivals]
    news = (name for _, arrival in compress(arrivals, is_news) for name in arrival.row.names or ())
    for name in dict.fromkeys([*(table.classes if any(is_news) else ()), *news]):
        if state.classes.id_in_file(name) == NONE:
            editor.class_id(name)
    id_of, n_ids = cache(editor.class_id_in_file), editor.next_class_id
    # A file with a column for each class says nothing of a class that has none.
    absent = state.classes.by_id.keys() - {*map(id_of, table.classes)} if table.classes else set()

    for document, arrival in arrivals:
        row, effect = arrival.row, arrival.effect
        if effect in (Effect.NONE, Effect.OUTDATED):
            continue
        kind = Kind.LABEL if effect == Effect.GIVES else Kind.REPEAT_LABEL
        label = Event(kind, document, arrival.key, source=Source.IMPORTED)
        if not state.multi_label:
            repeated = state.labels.imported[arrival.position] if effect == Effect.REPEATS else NONE
            class_id = id_of(row.label) if repeated == NONE else state.log["class_id"][repeated]
            yield label._replace(class_id=int(class_id))
            continue
        ticks = dict.fromkeys(map(id_of, table.classes if row.partial else ()), NO)
        ticks |= dict.fromkeys([*absent, *map(id_of, row.unknown)], UNKNOWN)
        ticks |= dict.fromkeys(map(id_of, row.names or ()), YES)
        if effect != Effect.MARKS:
            yield label._replace(class_id=SET, target=n_ids)
        for class_id, tick in ticks.items():
            if class_id != NONE and (effect != Effect.MARKS or tick != UNKNOWN):
                kind = Kind.MARK if effect == Effect.MARKS else Kind.TICK
                yield label._replace(kind=kind, class_id=class_id, target=tick)
