"""The record of each model that has been exported."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeAlias

Figures: TypeAlias = dict[str, dict[str, Any]]
"""By each question's id: its `name`, the number of `labels`, and its `accuracy` in words."""


@dataclass(frozen=True, eq=False)
class Version:
    id: int
    name: str
    at: datetime
    file: str
    last_step: int
    imports: list[int]
    figures: Figures

    @property
    def title(self) -> str:
        return f"Version {self.id}: {self.name}" if self.name else f"Version {self.id}"


def insert_version(connection: sqlite3.Connection, file: str, figures: Figures) -> None:
    connection.execute(
        "INSERT INTO models (at, file, figures, last_step, imports) VALUES (?, ?, ?, "
        "(SELECT max(id) FROM steps), "
        "(SELECT json_group_array(id) FROM imports WHERE role != 'test'))",
        (datetime.now(UTC).isoformat(), file, json.dumps(figures)),
    )


def read_versions(connection: sqlite3.Connection) -> list[Version]:
    """Return the newest first. A file's name may have been used again since it was deleted."""
    query = (
        "SELECT max(id), coalesce(name, ''), at, file, last_step, imports, figures FROM models "
        "GROUP BY file ORDER BY 1 DESC"
    )
    return [
        Version(id_, name, datetime.fromisoformat(at), file, step, *map(json.loads, rest))
        for id_, name, at, file, step, *rest in connection.execute(query)
    ]


def name_version(connection: sqlite3.Connection, version_id: int, name: str) -> None:
    connection.execute("UPDATE models SET name = ? WHERE id = ?", (name, version_id))
