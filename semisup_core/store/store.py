"""Reading one project's database."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from threading import Lock

from semisup_core.errors import SemisupError
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.database import Database
from semisup_core.store.imported import Import, from_stored, read_imports
from semisup_core.store.log import FIRST_QUESTION, Log
from semisup_core.store.state import State

MOST_EXPORTS = 20
"""The exports whose moments are kept. An older one is taken for the nearest of them."""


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
        self._corpus: Corpus | None = None
        self._states: dict[int, State] = {}

    def state(self, question: int = FIRST_QUESTION) -> State:
        """Return a question now, with whatever other threads and programs have written."""
        with self.database.reading() as connection:
            return self.state_in(connection, question)

    def state_in(self, connection: sqlite3.Connection, question: int) -> State:
        """Return a question as a transaction finds it, before that has written anything."""
        if read_settings(connection).uid != self.uid:
            raise SemisupError(f"The project at {self.database.folder} has been deleted.")
        # A transaction that has read holds off every commit, so nothing kept is newer than this.
        imports = tuple(id_ for (id_,) in connection.execute("SELECT id FROM imports ORDER BY id"))
        with self._lock:
            if self._corpus is None or self._corpus.imports != imports:
                if self._corpus is not None and not {*self._corpus.imports} <= {*imports}:
                    self._states = {}  # Removing a file erases notes and guesses that were read.
                self._corpus = Corpus.read(connection, imports)
            old = self._states.get(question) or State(self._corpus, Log(question))
            now = (
                self._corpus,
                old.log.caught_up(connection),
                old.guesses.caught_up(connection, question),
            )
            state = old if now == (old.corpus, old.log, old.guesses) else State(*now)
            self._states[question] = state
            return state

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

    def step_uids(self, steps: list[int]) -> dict[int, str]:
        with self.database.reading() as connection:
            query = "SELECT id, uid FROM steps WHERE id IN (SELECT value FROM json_each(?))"
            return dict(connection.execute(query, (json.dumps(steps),)))


def read_settings(connection: sqlite3.Connection) -> Settings:
    # As one row, since each row that is fetched lets go of the interpreter and waits for it again.
    (found,) = connection.execute("SELECT json_group_object(name, value) FROM settings").fetchone()
    return from_stored(Settings, json.loads(found))


def write_settings(connection: sqlite3.Connection, values: Mapping[str, str | None]) -> None:
    connection.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())


def read_export_moments(connection: sqlite3.Connection, question: int) -> list[int]:
    """Return the log's lengths at the latest exports, which tell an edit from an old label."""
    query = "SELECT exported_at FROM questions WHERE id = ?"
    return list(json.loads(connection.execute(query, (question,)).fetchone()[0]))


def add_export_moments(connection: sqlite3.Connection, question: int, *moments: int) -> None:
    kept = sorted({*read_export_moments(connection, question), *moments})[-MOST_EXPORTS:]
    query = "UPDATE questions SET exported_at = ? WHERE id = ?"
    connection.execute(query, (json.dumps(kept), question))
