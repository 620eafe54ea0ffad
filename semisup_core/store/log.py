"""The append-only log. A step is one action of a user, made of one event or many."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Ints
from semisup_core.store.database import now

NONE = -1
ANNOTATOR = "user"


# The values of both enumerations are part of the project format.
class Kind(IntEnum):
    LABEL = 0
    """Gives a text `class_id`, or clears its label where that is `NONE`."""
    SKIP = 1
    UNSURE = 2
    ASK = 3
    """Makes a document a check."""
    QUEUE = 4
    """Puts a document at the front of the queue."""
    UNDO = 5
    """Withdraws the step `target`."""
    CREATE_CLASS = 6
    RENAME_CLASS = 7
    DESCRIBE_CLASS = 8
    MERGE_CLASS = 9
    """Folds `class_id` into the class `target`."""
    DELETE_CLASS = 10


class Source(IntEnum):
    IMPORTED = 0
    TYPED = 1
    ACCEPTED = 2
    BULK = 3
    CHECK = 4
    SIMULATED = 5


class Event(NamedTuple):
    kind: Kind
    document: int = NONE
    text_key: int = 0
    class_id: int = NONE
    source: int = NONE
    target: int = NONE
    words: str | None = None


_NUMBERS = ("id", "step", "kind", "document", "text_key", "class_id", "source", "target")
_EVENT = np.dtype([(name, np.int64) for name in _NUMBERS])


@dataclass(frozen=True, eq=False)
class Log:
    """The events so far, as columns, so that deriving labels takes no loop over them."""

    events: NDArray[np.void] = field(default_factory=lambda: np.empty(0, _EVENT))
    words: dict[int, str] = field(default_factory=dict)
    """The text of the few events that have one, by event id."""

    def __getitem__(self, column: str) -> Ints:
        values: Ints = self.events[column]
        return values

    def __len__(self) -> int:
        return len(self.events)

    @cached_property
    def live(self) -> Bools:
        """Which events have not been undone."""
        return ~np.isin(self["step"], self["target"][self["kind"] == Kind.UNDO])

    def where(self, *kinds: Kind) -> Ints:
        """The indexes of the live events of these kinds."""
        return np.flatnonzero(self.live & np.isin(self["kind"], kinds))

    def caught_up(self, connection: sqlite3.Connection) -> "Log":
        """This log with whatever has been appended since; itself where nothing has."""
        newer = connection.execute(
            f"SELECT {', '.join(_NUMBERS)}, words FROM events WHERE id > ? ORDER BY id",
            (int(self["id"][-1]) if len(self) else 0,),
        ).fetchall()
        if not newer:
            return self
        events = np.array([event[:-1] for event in newer], _EVENT)
        words = {event[0]: event[-1] for event in newer if event[-1] is not None}
        return Log(np.concatenate([self.events, events]), self.words | words)


def step_with(connection: sqlite3.Connection, uid: str) -> int | None:
    found = connection.execute("SELECT id FROM steps WHERE uid = ?", (uid,)).fetchone()
    return None if found is None else int(found[0])


def append(connection: sqlite3.Connection, uid: str, events: Iterable[Event]) -> int:
    """Write one step, and return its id."""
    step: int = connection.execute(
        "INSERT INTO steps (uid, at, annotator) VALUES (?, ?, ?) RETURNING id",
        (uid, now(), ANNOTATOR),
    ).fetchone()[0]
    connection.executemany(
        f"INSERT INTO events (step, {', '.join(Event._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((step, *event) for event in events),
    )
    return step
