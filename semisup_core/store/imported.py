"""What the project remembers of each import."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar, cast

from semisup_core.files.table import Layout, Table
from semisup_core.store.corpus import Role

T = TypeVar("T")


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
