"""The stored rows of the files. A document has one for each file that holds it."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from semisup_core.documents import Document
from semisup_core.store.corpus import Role
from semisup_core.store.encoding import decode, encode

_ONLY_IN_IMPORT = (
    "SELECT document FROM rows GROUP BY document HAVING min(import_id) = ?1 AND max(import_id) = ?1"
)


class StoredRow(NamedTuple):
    document: int
    text_key: int
    external_id: str | None
    text: Document | None
    cells: dict[str, str]


def last_document_id(connection: sqlite3.Connection) -> int:
    """Return the highest id ever given, which the log may name though its document is gone."""
    query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'documents'"
    return int(connection.execute(query).fetchone()[0])


def insert_documents(
    connection: sqlite3.Connection, step: int, documents: Iterable[tuple[int, Role, float]]
) -> None:
    """Store each document's id, role and check key."""
    values = ((id_, step, role, check_key) for id_, role, check_key in documents)
    query = "REPLACE INTO documents (id, batch, role, check_key) VALUES (?, ?, ?, ?)"
    connection.executemany(query, values)


def insert_rows(connection: sqlite3.Connection, import_id: int, rows: Iterable[StoredRow]) -> None:
    pack = json.JSONEncoder(ensure_ascii=False).encode
    connection.executemany(
        "INSERT INTO rows (import_id, document, text_key, external_id, text, cells) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        ((import_id, *row[:3], row.text and encode(row.text), pack(row.cells)) for row in rows),
    )


def documents_only_in(connection: sqlite3.Connection, import_id: int) -> list[int]:
    return [document for (document,) in connection.execute(_ONLY_IN_IMPORT, (import_id,))]


def count_texts_in(connection: sqlite3.Connection, import_id: int) -> int:
    query = "SELECT count(text) FROM rows WHERE import_id = ?"
    return int(connection.execute(query, (import_id,)).fetchone()[0])


def delete_import(connection: sqlite3.Connection, import_id: int) -> int | None:
    """Delete a file's rows, and what no other file holds. Return its step, if it was there."""
    found = connection.execute("DELETE FROM imports WHERE id = ? RETURNING step", (import_id,))
    steps: list[int] = [step for (step,) in found]
    connection.execute(f"DELETE FROM documents WHERE id IN ({_ONLY_IN_IMPORT})", (import_id,))
    connection.execute("DELETE FROM rows WHERE import_id = ?", (import_id,))
    connection.execute("DELETE FROM guesses WHERE text_key NOT IN (SELECT text_key FROM rows)")
    return next(iter(steps), None)


def make_unlabeled(connection: sqlite3.Connection, step: int, documents: Iterable[int]) -> None:
    """Have some documents count as unlabeled ones that arrived at `step`."""
    values = ((Role.UNLABELED, step, document) for document in documents)
    connection.executemany("UPDATE documents SET role = ?, batch = ? WHERE id = ?", values)


def rows_if_related(
    connection: sqlite3.Connection, import_id: int, keys: set[int], ids: set[str | None]
) -> list[StoredRow]:
    """Return a file's rows in order, or none if it has none of these text keys and ids."""
    query = "SELECT document, text_key, external_id{} FROM rows WHERE import_id = ? ORDER BY id"
    found = connection.execute(query.format(""), (import_id,))
    if not any(key in keys or id_ in ids for _, key, id_ in found):
        return []
    found = connection.execute(query.format(", text, cells"), (import_id,))
    return [
        StoredRow(at, key, id_, text and decode(text), json.loads(cells))
        for at, key, id_, text, cells in found
    ]


def newest_cells(
    connection: sqlite3.Connection, documents: Collection[int]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each of some documents with the cells of its newest row."""
    query = "SELECT document, cells, max(id) FROM rows GROUP BY document"
    for document, cells, _ in connection.execute(query) if documents else ():
        if document in documents:
            yield document, json.loads(cells)
