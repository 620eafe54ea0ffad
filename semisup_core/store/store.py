"""Reading one project's database."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from threading import Lock

from semisup_core.errors import SemisupError
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.database import Database
from semisup_core.store.guesses import NO_GUESSES
from semisup_core.store.imported import Import, from_stored, read_imports
from semisup_core.store.log import Log, step_with
from semisup_core.store.state import State


@dataclass(frozen=True)
class Settings:
    uid: str
    name: str
    language: str
    encoder: str | None
    sample: str | None
    """The sample that the project was made from."""
    overlap_share: str | None = None
    overlap_votes: str | None = None
    """The share of the documents that several annotators label, and how many do."""
    exported_at: str | None = None
    """The log's lengths at the latest exports, in JSON, to tell an edit from an old label."""
    card_columns: str | None = None
    """The columns that the desk shows with a text, in JSON."""
    day_first: str | None = None
    """For each column of dates that was asked about, whether the day comes first, in JSON."""

    @property
    def on_card(self) -> list[str]:
        return list(json.loads(self.card_columns or "[]"))

    @property
    def date_orders(self) -> dict[str, bool | None]:
        return dict(json.loads(self.day_first or "{}"))


@dataclass(frozen=True)
class Original:
    """A labeled or unlabeled document as its files had it. The newest file's cell stands."""

    id: int
    cells: dict[str, str]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.uid = self.settings().uid
        self._lock = Lock()
        self._state: State | None = None

    def state(self) -> State:
        """Return the project now, with whatever other threads and programs have written."""
        with self.database.reading() as connection:
            return self.state_in(connection)

    def state_in(self, connection: sqlite3.Connection) -> State:
        """Return the project as a transaction finds it, before that has written anything."""
        if read_settings(connection).uid != self.uid:
            raise SemisupError(f"The project at {self.database.folder} has been deleted.")
        # A transaction that has read holds off every commit, so `_state` is no newer than this.
        imports = tuple(id_ for (id_,) in connection.execute("SELECT id FROM imports ORDER BY id"))
        with self._lock:
            old = self._state
            unchanged = old is not None and old.corpus.imports == imports
            corpus = old.corpus if old and unchanged else Corpus.read(connection, imports)
            # Removing a file erases notes that the log has already read.
            is_current = old and (unchanged or {*old.corpus.imports} <= {*imports})
            log = (old.log if old and is_current else Log()).caught_up(connection)
            guesses = (old.guesses if old and unchanged else NO_GUESSES).caught_up(connection)
            if old is None or (corpus, log, guesses) != (old.corpus, old.log, old.guesses):
                self._state = old = State(corpus, log, guesses=guesses)
            return old

    def settings(self) -> Settings:
        with self.database.reading() as connection:
            return read_settings(connection)

    def imports(self) -> list[Import]:
        with self.database.reading() as connection:
            return read_imports(connection)

    def originals(self) -> Iterator[Original]:
        """Yield the labeled and unlabeled documents in order, those without a text too."""
        with self.database.reading() as connection:  # Closed before the caller starts its work.
            found = connection.execute(
                "SELECT document, cells FROM rows JOIN documents ON documents.id = document "
                "WHERE role IN (?, ?) ORDER BY document, rows.id",
                Role.LABELED.kin,
            ).fetchall()
        for document, rows in groupby(found, lambda row: row[0]):
            cells = (cell for _, packed in rows for cell in json.loads(packed).items())
            yield Original(document, dict(cells))

    def has_step(self, uid: str) -> bool:
        with self.database.reading() as connection:
            return step_with(connection, uid) is not None

    def step_uids(self, steps: list[int]) -> dict[int, str]:
        with self.database.reading() as connection:
            query = "SELECT id, uid FROM steps WHERE id IN (SELECT value FROM json_each(?))"
            return dict(connection.execute(query, (json.dumps(steps),)))


def read_settings(connection: sqlite3.Connection) -> Settings:
    # As one row, since each row that is fetched lets go of the interpreter and waits for it again.
    (found,) = connection.execute("SELECT json_group_object(name, value) FROM settings").fetchone()
    return from_stored(Settings, json.loads(found))
