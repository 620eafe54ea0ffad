"""Another model's answers. They are kept apart from the log, so none can pass for a label."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.files.labels.names import plain_number
from semisup_core.store.corpus import look_up
from semisup_core.store.derived.classes import Classes
from semisup_core.store.events import NONE


@dataclass(frozen=True, eq=False)
class Guesses:
    """A guess names its text, and its class by name, so it may come before that class does."""

    version: tuple[int, int] = (0, 0)
    text_keys: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """In rising order."""
    codes: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    names: tuple[str, ...] = ()
    """The name behind each code. It is empty where the model was asked and gave no class."""
    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """A later guess has a larger one."""

    def __len__(self) -> int:
        return len(self.text_keys)

    def caught_up(self, connection: sqlite3.Connection, question: int) -> "Guesses":
        """Return a question's guesses as they are now, or these if none has changed."""
        (version,) = connection.execute(
            "SELECT coalesce((SELECT min(id) FROM guesses WHERE +question = ?1), 0), "
            "coalesce((SELECT max(id) FROM guesses WHERE +question = ?1), 0)",  # By id, so quick.
            (question,),
        )
        if version == self.version:
            return self
        found = connection.execute(
            "SELECT text_key, id, name FROM guesses WHERE question = ? ORDER BY text_key",
            (question,),
        ).fetchall()
        names: dict[str, int] = {}
        codes = np.array([names.setdefault(name, len(names)) for *_, name in found], np.int64)
        keys, ids = (np.array([row[column] for row in found], np.int64) for column in (0, 1))
        return Guesses(version, keys, codes, (*names,), ids)

    def asked(self, text_keys: Ints) -> Bools:
        asked: Bools = self._codes_of(text_keys) != NONE
        return asked

    def unanswered(self, text_keys: Ints) -> Ints:
        """Return the indexes of the texts that were asked about in vain, the longest ago first."""
        is_empty = np.array([*(not name for name in self.names), False])
        found = np.flatnonzero(is_empty[self._codes_of(text_keys)])
        return found[np.argsort(self.ids[np.searchsorted(self.text_keys, text_keys[found])])]

    def class_ids(self, text_keys: Ints, classes: Classes) -> Ints:
        """Return the class that is guessed for each text, or `NONE`."""
        ids = [classes.id_in_file(plain_number(name)) if name else NONE for name in self.names]
        return np.array([*ids, NONE])[self._codes_of(text_keys)]

    def spelled(self, text_keys: Ints) -> list[str]:
        return [(*self.names, "")[code] for code in self._codes_of(text_keys).tolist()]

    def _codes_of(self, text_keys: Ints) -> Ints:
        return look_up(self.text_keys, text_keys, self.codes)


NO_GUESSES = Guesses()


def write_guesses(
    connection: sqlite3.Connection, question: int, guesses: Iterable[tuple[int, str]]
) -> None:
    """Store names by text key, in place of any earlier ones."""
    values = ((question, *guess) for guess in guesses)
    connection.executemany(
        "REPLACE INTO guesses (question, text_key, name) VALUES (?, ?, ?)", values
    )


def delete_guesses(connection: sqlite3.Connection, question: int) -> None:
    connection.execute("DELETE FROM guesses WHERE question = ?", (question,))
