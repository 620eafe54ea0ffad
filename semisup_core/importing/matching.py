"""Which rows of a file are documents that the project already has.

Two rows are the same if they have the same id. Without ids, they are the same if they have the
same text and agree in every other column that both files have, the label, its annotator
and any guess aside. A document matches at most one row of a file, so repeats within a file stay.
"""

import json
import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from semisup_core.documents import has_cells, runs_of, text_of
from semisup_core.files.labels import class_key
from semisup_core.files.table import Row, Table
from semisup_core.store.corpus import text_key
from semisup_core.store.imported import Import

LIKE_ENOUGH = 0.6
"""How much of its words an edited text must keep, for its row number to count as an id."""


@dataclass(slots=True)
class Entry:
    """What matching needs of a row. `document` is None for a row that is new."""

    key: int
    id: str | None
    text: str
    cells: dict[str, str]
    document: int | None = None


Identity = Callable[[Entry], Hashable]


def match_rows(
    connection: sqlite3.Connection, earlier: list[Import], table: Table, rows: Sequence[Row]
) -> tuple[list[Entry], list[str]]:
    """Return each row's entry, and the files whose like ids are of other texts."""
    entries = [Entry(text_key(row.text), row.id, row.text, row.cells) for row in rows]
    unrelated = []
    for old in reversed(earlier):
        if all(entry.document for entry in entries):
            break
        stored = _stored(connection, old, entries)
        by_id = _ids_agree(stored, entries)
        if not by_id:
            unrelated.append(old.name)
        _match(entries, stored, _identities(old, table, by_id=by_id))
    return entries, unrelated


def own_columns(source: Import | Table) -> set[str]:
    """Return the columns that tell a row from another with the same text."""
    layout = source.layout
    others = {layout.label_column, layout.id_column, *layout.text_columns, *layout.tool_columns}
    others |= {*layout.inputs.names}
    return set(source.columns) - others - {*layout.label_columns, layout.annotator_column}


def groupable_columns(source: Import) -> set[str]:
    """Return the `own_columns`, and the features that are no mere points of a series."""
    features = source.layout.feature_columns
    singles = set(features).difference(*runs_of(features))
    return own_columns(source) | singles.intersection(source.columns)


def _stored(connection: sqlite3.Connection, old: Import, entries: list[Entry]) -> list[Entry]:
    keys, ids = {entry.key for entry in entries}, {entry.id for entry in entries} - {None}
    found = connection.execute(
        "SELECT text_key, external_id, text, cells, document FROM rows WHERE import_id = ?",
        (old.id,),
    )
    return [
        Entry(key, row_id, text or "", json.loads(cells), document)
        for key, row_id, text, cells, document in found
        if key in keys or row_id in ids
    ]


def _ids_agree(stored: list[Entry], entries: list[Entry]) -> bool:
    """Return whether the ids name the same rows in both files, as mere row numbers don't."""
    old: dict[str | None, Entry] = {entry.id: entry for entry in stored if entry.id and entry.text}
    pairs, old_keys = {(one.id, one.key) for one in stored}, {one.key for one in stored}
    shared = [entry for entry in entries if entry.id in old and entry.text]
    changed = [entry for entry in shared if (entry.id, entry.key) not in pairs]
    if 2 * len(changed) > len(shared) or any(entry.key in old_keys for entry in changed):
        return False
    # Numbers that count the rows may be ids too, but then their texts are only ever edited.
    ids = [entry.id for entry in entries]
    is_counting = any(ids == [str(start + at) for at in range(len(ids))] for start in (0, 1))
    return not is_counting or all(_is_edit(old[entry.id].text, entry.text) for entry in changed)


def _is_edit(old: str, new: str) -> bool:
    if has_cells(old) and (old := text_of(old)) == (new := text_of(new)):
        return bool(old)
    before, after = (text[:2000].casefold().split() for text in (old, new))
    is_longer = new.startswith(old) or old.startswith(new)
    return is_longer or SequenceMatcher(None, before, after).ratio() >= LIKE_ENOUGH


def _identities(old: Import, table: Table, *, by_id: bool) -> list[Identity]:
    """Return the ways in which two rows can be the same, the strictest first."""
    guesses = {old.layout.guess_column, table.layout.guess_column}
    columns = sorted(own_columns(old) & own_columns(table) - guesses)
    has_ids = by_id and old.layout.id_column and table.layout.id_column

    def whole(entry: Entry) -> Hashable:
        return entry.key, *[entry.cells.get(column, "").strip() for column in columns]

    def labeled(entry: Entry) -> Hashable:
        column = (table if entry.document is None else old).layout.label_column
        return whole(entry), class_key(entry.cells.get(column or "", ""))

    def without_ids(identity: Identity) -> Identity:
        """Rows that both have an id, and not the same, are different however alike they look."""
        return lambda entry: None if has_ids and entry.id else identity(entry)

    identities = [without_ids(labeled), without_ids(whole)]
    if has_ids:
        identities[:0] = (lambda entry: entry.id and (entry.id, entry.key)), lambda entry: entry.id
    return identities


def _match(entries: list[Entry], stored: list[Entry], identities: list[Identity]) -> None:
    """Give the entries that lack a document one of `stored`, the most alike first."""
    for identity in identities:
        if None not in (taken := {entry.document for entry in entries}):
            return
        free: defaultdict[Hashable, deque[int | None]] = defaultdict(deque)
        for entry in stored:
            if entry.document not in taken and (name := identity(entry)):
                free[name].append(entry.document)
        for entry in entries if free else ():
            if entry.document is None and (documents := free.get(identity(entry))):
                entry.document = documents.popleft()
