"""Reading one project's database."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import groupby
from threading import RLock
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.database import Database
from semisup_core.store.imported import Import, from_stored, read_imports
from semisup_core.store.log import Log
from semisup_core.store.questions import FIRST_QUESTION, Question, labeled_by_files, read_questions
from semisup_core.store.state import State
from semisup_core.store.versions import Version, read_versions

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
    weight: str | None = None
    """The column that weighs the rows in every share."""
    sampling: str | None = None
    """Anything, if the shares' intervals are also to cover the sampling of respondents."""

    @property
    def on_card(self) -> list[str]:
        return list(json.loads(self.card_columns or "[]"))

    @property
    def date_orders(self) -> dict[str, bool | None]:
        return dict(json.loads(self.day_first or "{}"))


class Store:
    """Its calls are about one question, which is the first unless it came from `for_question`."""

    def __init__(self, database: Database) -> None:
        self.database, self.question = database, FIRST_QUESTION
        self.uid = self.settings().uid
        self._lock = RLock()
        self._corpora: dict[str | int | None, Corpus] = {}
        """By text column and, where the roles differ, by question."""
        self._states: dict[int, State] = {}

    def for_question(self, question: int) -> "Store":
        other = copy(self)
        other.question = question
        return other

    def state(self, question: int | None = None) -> State:
        """Return a question now, with whatever other threads and programs have written."""
        with self.database.reading() as connection:
            return self.state_in(connection, question or self.question)

    def state_in(self, connection: sqlite3.Connection, question: int) -> State:
        """Return a question as a transaction finds it, before that has written anything."""
        if read_settings(connection).uid != self.uid:
            raise SemisupError(f"The project at {self.database.folder} has been deleted.")
        if not 0 < question <= len(questions := read_questions(connection)):
            raise SemisupError("The project has no such question. Reload the page.")
        asked = questions[question - 1]
        with self._lock:
            corpus = self._corpus(connection, asked, is_alone=len(questions) == 1)
            new_log = Log(question, codebook=asked.codebook or question)
            state = self._states.get(question) or State(corpus, new_log)
            now: dict[str, Any] = {
                "corpus": corpus,
                "log": state.log.caught_up(connection),
                "guesses": state.guesses.caught_up(connection, question),
                "questions": questions,
                "earlier": asked.after_question and self.state_in(connection, asked.after_question),
            }
            if any(getattr(state, name) != value for name, value in now.items()):
                state = State(**now)
            self._states[question] = state
            return state

    def unsaved_state(self, connection: sqlite3.Connection, question: int) -> State:
        """Return a question with what a transaction has written, which must not be kept."""
        apart = copy(self)
        apart._corpora, apart._states = {}, {}
        return apart.state_in(connection, question)

    def _corpus(self, connection: sqlite3.Connection, asked: Question, is_alone: bool) -> Corpus:
        # A transaction that has read holds off every commit, so nothing kept is newer than this.
        imports = tuple(id_ for (id_,) in connection.execute("SELECT id FROM imports ORDER BY id"))
        known, column = self._corpora, asked.text_column
        if (old := next(iter(known.values()), None)) is not None and old.imports != imports:
            known.clear()
            if not {*old.imports} <= {*imports}:
                self._states.clear()  # Removing a file erases notes and guesses that were read.
        if column not in known:
            known[column] = (
                Corpus.of_column(connection, imports, column)
                if column
                else Corpus.read(connection, imports)
            )
        if is_alone:
            return known[column]
        if asked.id not in known:  # A row that came labeled for one question is not for the others.
            ids, is_first = labeled_by_files(connection, asked.id), asked.id == FIRST_QUESTION
            known[asked.id] = known[column].labeled_only_at(ids, all_of_them=not is_first)
        return known[asked.id]

    def settings(self) -> Settings:
        with self.database.reading() as connection:
            return read_settings(connection)

    def imports(self) -> list[Import]:
        with self.database.reading() as connection:
            return read_imports(connection)

    def versions(self) -> list[Version]:
        with self.database.reading() as connection:
            return read_versions(connection)

    def originals(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield the id and the cells of each labeled and unlabeled document, even without a text.

        Where several files hold a document, the newest one's cell stands.
        """
        with self.database.reading() as connection:  # Closed before the caller starts its work.
            found = connection.execute(
                "SELECT document, cells FROM rows JOIN documents ON documents.id = document "
                "WHERE role IN (?, ?) ORDER BY document, rows.id",
                Role.LABELED.kin,
            ).fetchall()
        for document, rows in groupby(found, lambda row: row[0]):
            cells = (cell for _, packed in rows for cell in json.loads(packed).items())
            yield document, dict(cells)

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
