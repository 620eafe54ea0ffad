"""Reading and changing one project's database."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock

from semisup_core.store.corpus import Corpus
from semisup_core.store.database import Database
from semisup_core.store.editor import Editor
from semisup_core.store.imported import Import, read_imports
from semisup_core.store.log import Log
from semisup_core.store.state import State


@dataclass(frozen=True)
class Settings:
    uid: str
    name: str
    language: str
    encoder: str | None
    sample: str | None
    """The sample that the project was made from."""


@dataclass(frozen=True)
class Original:
    """A document as its file had it."""

    id: int
    import_id: int
    external_id: str | None
    cells: dict[str, str]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._lock = Lock()
        self._state: State | None = None

    def state(self) -> State:
        """The project now, with whatever other threads and programs have written."""
        with self.database.reading() as connection:
            return self._refreshed(connection)

    @contextmanager
    def editing(self) -> Iterator[Editor]:
        with self.database.writing() as connection:
            yield Editor(connection, self._refreshed(connection))

    def settings(self) -> Settings:
        with self.database.reading() as connection:
            return Settings(**dict(connection.execute("SELECT name, value FROM settings")))

    def change_settings(self, **values: str | None) -> None:
        with self.database.writing() as connection:
            connection.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())

    def imports(self) -> list[Import]:
        with self.database.reading() as connection:
            return read_imports(connection)

    def originals(self) -> Iterator[Original]:
        """Every document in order. The project is not locked while the caller works on them."""
        with self.database.reading() as connection:
            found = connection.execute(
                "SELECT id, import_id, external_id, cells FROM documents ORDER BY id"
            ).fetchall()
        return (Original(entry[0], entry[1], entry[2], json.loads(entry[3])) for entry in found)

    def step_uids(self, steps: list[int]) -> dict[int, str]:
        with self.database.reading() as connection:
            query = "SELECT id, uid FROM steps WHERE id IN (SELECT value FROM json_each(?))"
            return dict(connection.execute(query, (json.dumps(steps),)))

    def _refreshed(self, connection: sqlite3.Connection) -> State:
        # This first read holds off every commit, so `_state` cannot be newer than what we see.
        imports = tuple(id_ for (id_,) in connection.execute("SELECT id FROM imports ORDER BY id"))
        with self._lock:
            old = self._state
            unchanged = old is not None and old.corpus.imports == imports
            corpus = old.corpus if old and unchanged else Corpus.read(connection, imports)
            log = (old.log if old else Log()).caught_up(connection)
            if old is None or corpus is not old.corpus or log is not old.log:
                self._state = old = State(corpus, log)
            return old
