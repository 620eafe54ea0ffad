"""What the project remembers of each import."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

from semisup_core.files.table import Layout, Table


@dataclass(frozen=True)
class Report:
    read: int
    added: int
    labeled: int
    """Rows that brought a label, repeats that filled in a missing one among them."""
    repeated: int
    """Rows that an earlier import had brought in, and were not added again."""
    copies: int
    """Added rows whose text another row has too. A label for one covers them all."""
    conflicts: int
    """Rows whose label differs from another label of the same text."""
    in_test_and_training: int
    """Rows whose text is both in a test file and among the labeled or unlabeled texts."""
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """The reader's notes, then one for each count above that the user should know of."""


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    role: str
    at: str
    columns: tuple[str, ...]
    layout: Layout
    report: Report


def insert_import(
    connection: sqlite3.Connection, step_uid: str, table: Table, role: str, report: Report
) -> int:
    layout = json.dumps({"columns": table.columns, **asdict(table.layout)})
    import_id: int = connection.execute(
        "INSERT INTO imports (step, name, role, layout, report) "
        "SELECT id, ?, ?, ?, ? FROM steps WHERE uid = ? RETURNING id",
        (table.name, role, layout, json.dumps(asdict(report)), step_uid),
    ).fetchone()[0]
    return import_id


def read_imports(connection: sqlite3.Connection) -> list[Import]:
    imports = []
    for import_id, name, role, at, layout_json, report_json in connection.execute(
        "SELECT imports.id, name, role, at, layout, report "
        "FROM imports JOIN steps ON steps.id = step ORDER BY imports.id"
    ):
        layout: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in json.loads(layout_json).items()
        }
        columns, report = layout.pop("columns"), Report(**json.loads(report_json))
        imports.append(Import(import_id, name, role, at, columns, Layout(**layout), report))
    return imports
