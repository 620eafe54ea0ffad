"""Bringing a table's rows into the project, and taking them out again."""

import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.files.table import Table
from semisup_core.limits import MAX_DOCUMENTS
from semisup_core.store.corpus import Role, text_key
from semisup_core.store.editor import Editor
from semisup_core.store.imported import Report, insert_import, read_imports
from semisup_core.store.log import NONE, Event, Kind, Source
from semisup_core.store.repeats import earlier_twins
from semisup_core.store.state import State

_EXAMPLES = (Role.LABELED, Role.UNLABELED)


@dataclass(frozen=True, slots=True)
class _Arrival:
    """One row, and the document that it becomes or repeats."""

    document: int
    key: int
    role: Role
    class_id: int
    is_new: bool
    gives_label: bool


def import_table(editor: Editor, table: Table, role: Role) -> tuple[list[int], Report]:
    """Add the rows. Returns each row's document id; a repeated row has its earlier one."""
    if not table.rows:
        raise SemisupError(f"{table.name} has no texts to add. Check its text column.")
    if role == Role.TEST and any(row.label is None for row in table.rows):
        raise SemisupError(
            f"Every row of a test file needs a label, and some of {table.name} have none. "
            "Check its label column, or remove those rows."
        )
    arrivals = _arrivals(editor, table, role)
    report = _report(editor.state, table, role, arrivals)
    if len(editor.state.corpus) + report.added > MAX_DOCUMENTS:
        raise SemisupError(
            f"A project can hold at most {MAX_DOCUMENTS:,} documents, and {table.name} would pass "
            "that. Label a random part of it, then run `semisup predict` on the whole."
        )
    if report.added or report.labeled:
        _write(editor, table, role, arrivals, report)
    return [arrival.document for arrival in arrivals], report


def remove_import(editor: Editor, import_id: int) -> None:
    """Delete an import's documents and withdraw the labels and classes that it brought."""
    found = editor.connection.execute(
        "DELETE FROM imports WHERE id = ? RETURNING step", (import_id,)
    ).fetchone()
    if found:
        editor.connection.execute("DELETE FROM documents WHERE import_id = ?", (import_id,))
        editor.write([Event(Kind.UNDO, target=found[0])])


def _kin(role: Role) -> tuple[Role, ...]:
    return _EXAMPLES if role in _EXAMPLES else (role,)


def _arrivals(editor: Editor, table: Table, role: Role) -> list[_Arrival]:
    corpus, labels = editor.state.corpus, editor.state.labels
    takes_labels = role in (Role.LABELED, Role.TEST)
    class_ids = {
        name: editor.class_id(name) if takes_labels else NONE
        for name in dict.fromkeys(row.label for row in table.rows)
    }
    keys = [text_key(row.text) for row in table.rows]
    earlier = [old for old in read_imports(editor.connection) if Role.named(old.role) in _kin(role)]
    ids = corpus.ids.tolist()
    came_with = dict(zip(ids, labels.imported.tolist(), strict=True))
    protected = set(corpus.ids[labels.protected].tolist())
    # Ids are never given twice, since the log may still name a removed document.
    (last_id,) = editor.connection.execute(
        "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'documents'"
    ).fetchone()

    current = dict(zip(ids, labels.classes.tolist(), strict=True))
    arrivals = []
    for row, key, twins in zip(
        table.rows, keys, earlier_twins(editor.connection, earlier, table, keys), strict=True
    ):
        class_id = class_ids[row.label]
        is_unlabeled = role == Role.LABELED and class_id == NONE
        row_role = Role.UNLABELED if is_unlabeled else role
        twin = _take_twin(twins, class_id, came_with, current)
        if twin is None:
            last_id += 1
            arrivals.append(_Arrival(last_id, key, row_role, class_id, True, class_id != NONE))
        else:
            fills_in = class_id != NONE and twin not in protected
            arrivals.append(_Arrival(twin, key, row_role, class_id, False, fills_in))
    return arrivals


def _take_twin(
    twins: list[list[int]], class_id: int, came_with: dict[int, int], current: dict[int, int]
) -> int | None:
    """Use up the document that a row repeats. One imported with another label is not it."""
    for candidates in twins:
        for index, twin in enumerate(candidates):
            if class_id in (NONE, came_with[twin], current[twin]) or came_with[twin] == NONE:
                return candidates.pop(index)
    return None


def _write(
    editor: Editor, table: Table, role: Role, arrivals: list[_Arrival], report: Report
) -> None:
    uid = editor.write(
        Event(Kind.LABEL, arrival.document, arrival.key, arrival.class_id, Source.IMPORTED)
        for arrival in arrivals
        if arrival.gives_label
    )
    import_id = insert_import(editor.connection, uid, table, role.name.lower(), report)
    draw, pack = random.Random().random, json.JSONEncoder(ensure_ascii=False).encode
    editor.connection.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (new.document, import_id, new.role, new.key, draw(), row.id, row.text, pack(row.cells))
            for new, row in zip(arrivals, table.rows, strict=True)
            if new.is_new
        ),
    )


def _report(state: State, table: Table, role: Role, arrivals: list[_Arrival]) -> Report:
    corpus, labels = state.corpus, state.labels
    is_kin = np.isin(corpus.roles, _kin(role))
    added = [arrival for arrival in arrivals if arrival.is_new]
    copies = Counter(corpus.text_keys[is_kin].tolist()) + Counter(new.key for new in added)

    classes_of: defaultdict[int, set[int]] = defaultdict(set)
    known = is_kin & labels.protected
    for key, class_id in (
        *zip(corpus.text_keys[known].tolist(), labels.classes[known].tolist(), strict=True),
        *((arrival.key, arrival.class_id) for arrival in arrivals if arrival.class_id != NONE),
    ):
        classes_of[key].add(class_id)

    opposite = corpus.is_example if role == Role.TEST else corpus.roles == Role.TEST
    across = set() if role == Role.BACKGROUND else set(corpus.text_keys[opposite].tolist())
    counts = {
        "repeated": len(arrivals) - len(added),
        "copies": sum(copies[new.key] > 1 for new in added),
        "conflicts": sum(a.class_id != NONE and len(classes_of[a.key]) > 1 for a in arrivals),
        "in_test_and_training": sum(new.key in across for new in added),
    }
    notes = [f"{_NOTES[name]}: {count:,}." for name, count in counts.items() if count]
    if role == Role.UNLABELED and any(row.label is not None for row in table.rows):
        notes.append("Its labels were not used, since it was added as unlabeled text.")
    return Report(
        read=len(arrivals),
        added=len(added),
        labeled=sum(arrival.gives_label for arrival in arrivals),
        left_out=dict(table.left_out),
        notes=[*table.notes, *notes],
        **counts,
    )


_NOTES = {
    "repeated": "Rows that the project already had, and were not added again",
    "copies": "Rows with the same text as another row (one label covers all copies)",
    "conflicts": "Rows whose label conflicts with another label of the same text (none replaced)",
    "in_test_and_training": "Texts in both test and training data, which flatters the test score",
}
