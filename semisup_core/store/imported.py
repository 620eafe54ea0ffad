"""What the project keeps of each file: its record and its rows, until they are erased.

A document has a row for each file that holds it.
"""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from semisup_core.documents import Document
from semisup_core.errors import SemisupError
from semisup_core.files.table import Layout, Table
from semisup_core.store.corpus import Role
from semisup_core.store.database import BUSY_SECONDS, FILE_NAME
from semisup_core.store.encoding import decode, encode
from semisup_core.store.events import Kind

T = TypeVar("T")

_ONLY_IN_IMPORT = (
    "SELECT document FROM rows GROUP BY document HAVING min(import_id) = ?1 AND max(import_id) = ?1"
)


@dataclass(frozen=True)
class Report:
    read: int
    added: int
    labeled: int
    """Rows that gave their document a new label."""
    repeated: int
    """Rows that the project had, just as they are in this file."""
    copies: int
    """Added rows whose text another row has too. A label for one covers them all."""
    conflicts: int
    """Rows whose label differs from another label of the same text."""
    in_test_and_training: int
    """Rows whose text is both in a test file and among the labeled or unlabeled texts."""
    changed: int = 0
    """Rows that the project had, and whose text, label or other cells this file changed."""
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """The reader's notes, then one for each count above that the user should know of."""


@dataclass(frozen=True)
class Import:
    id: int
    step: int
    name: str
    role: str
    at: str
    columns: tuple[str, ...]
    layout: Layout
    report: Report
    told: dict[str, Any] = field(default_factory=dict)
    """The reading options that the user gave for it, by name."""

    @property
    def holds_examples(self) -> bool:
        return Role.named(self.role) in Role.LABELED.kin


def insert_import(
    connection: sqlite3.Connection,
    step: int,
    table: Table,
    role: str,
    report: Report,
    told: Mapping[str, Any],
) -> int:
    layout = json.dumps({"columns": table.columns, "told": told, **asdict(table.layout)})
    import_id: int = connection.execute(
        "INSERT INTO imports (step, name, role, layout, report) "
        "VALUES (?, ?, ?, ?, ?) RETURNING id",
        (step, table.name, role, layout, json.dumps(asdict(report))),
    ).fetchone()[0]
    return import_id


def read_imports(connection: sqlite3.Connection) -> list[Import]:
    imports = []
    for import_id, step, name, role, at, layout_json, report_json in connection.execute(
        "SELECT imports.id, step, name, role, at, layout, report "
        "FROM imports JOIN steps ON steps.id = step ORDER BY imports.id"
    ):
        layout = json.loads(layout_json, object_hook=_with_tuples)
        read_as, report = from_stored(Layout, layout), from_stored(Report, json.loads(report_json))
        found = layout["columns"], read_as, report, layout.get("told", {})
        imports.append(Import(import_id, step, name, role, at, *found))
    return imports


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(one) if isinstance(one, list) else one for key, one in values.items()}


def from_stored(kind: Callable[..., T], values: Mapping[str, Any]) -> T:
    """Return a dataclass made of stored values, without any that a later version has added."""
    known = {part.name for part in fields(cast(Any, kind))}
    return kind(**{name: value for name, value in values.items() if name in known})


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


def erase_notes(connection: sqlite3.Connection) -> None:
    """Empty the notes on texts that no file holds, and their copies that a theme pinned.

    It is the one change to events in the log.
    """
    connection.execute(
        "UPDATE events SET words = '' "
        "WHERE kind IN (?, ?) AND text_key NOT IN (SELECT text_key FROM rows)",
        (Kind.NOTE, Kind.EXEMPLAR),
    )


def erase_leftovers(folder: Path) -> None:
    """Delete each copy from before an upgrade that holds a removed file, and the free pages."""
    try:
        kept = _imports_in(folder / FILE_NAME)
        for copy in folder.glob("*project.format-*.sqlite"):
            with suppress(sqlite3.Error):  # A damaged copy may hold anything.
                if _imports_in(copy) <= kept:
                    continue
            copy.unlink(missing_ok=True)
        with closing(sqlite3.connect(folder / FILE_NAME, BUSY_SECONDS)) as connection:
            connection.execute("VACUUM")
    except (OSError, sqlite3.Error) as error:
        raise SemisupError(
            f"The file was removed, but {folder} may still hold traces of its texts: {error}."
        ) from error


def _imports_in(path: Path) -> set[int]:
    with closing(sqlite3.connect(path, BUSY_SECONDS)) as connection:
        return {import_id for (import_id,) in connection.execute("SELECT id FROM imports")}
