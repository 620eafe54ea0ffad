"""The append-only log. A step is one action of a user, made of one event or many."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Ints
from semisup_core.errors import SemisupError

OWNER_NAME = "user"
"""The annotator in the log for whoever works alone, and for a team's first owner."""
NONE = -1
SET = -2
"""Stands for the class of a label whose classes are the `TICK` events that follow it."""


# The values of both enumerations are part of the project format.
class Kind(IntEnum):
    LABEL = 0
    """A vote that gives a text `class_id`, or clears its label where that is `NONE`.

    A vote from a file has the name of its annotator in `words`.
    """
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
    REPEAT_LABEL = 11
    """A file gives a document a label that is no news, so it overrules no vote."""
    RELEASE = 12
    """Gives a check back to training, for good."""
    PIN_KEY = 13
    """Holds `class_id` to the digit key `target`, even if its step is undone."""
    ALLOW_SEVERAL = 14
    """From here on a document can have several classes. `target` counts the class ids so far."""
    TICK = 15
    """Says in `target` whether `class_id` applies, as a part of the label just before it.

    That label's own `target` counts the class ids that its annotator could choose from.
    """
    MARK = 16
    """Says in `target` whether `class_id` applies to a text, and nothing of any other class."""
    OFFER = 17
    """The ranking for `class_id` gave this document its turn, which the stopping test needs."""
    FIND = 18
    """The Label screen is to find `target` percent of `class_id`, or nothing if that is `NONE`."""
    NOTE = 19
    """An annotator's note on a text, in `words`. It replaces their last, and may be empty."""
    SUGGESTED = 20
    """The annotator saw the model's suggestion for a text, which no undo makes them forget."""
    KEEP_APART = 21
    """A reference is a paper of its own, however like another it looks."""


CLASS_EDITS = (Kind.RENAME_CLASS, Kind.DESCRIBE_CLASS, Kind.MERGE_CLASS, Kind.DELETE_CLASS)
_ANSWERS = (Kind.LABEL, Kind.REPEAT_LABEL, Kind.MARK, Kind.SKIP, Kind.UNSURE)


class Source(IntEnum):
    IMPORTED = 0
    TYPED = 1
    ACCEPTED = 2
    BULK = 3
    CHECK = 4
    SIMULATED = 5
    RULING = 6
    """An owner's word on a document that others have voted on, which wins."""


class Event(NamedTuple):
    kind: Kind
    document: int = NONE
    text_key: int = 0
    class_id: int = NONE
    source: int = NONE
    target: int = NONE
    words: str | None = None


_NUMBERS = ("id", "step", "kind", "document", "text_key", "class_id", "source", "target")
_EVENT = np.dtype([(name, np.int64) for name in (*_NUMBERS, "annotator")])


@dataclass(frozen=True, eq=False)
class Log:
    """The events so far, as columns, so that deriving labels takes no loop over them."""

    events: NDArray[np.void] = field(default_factory=lambda: np.empty(0, _EVENT))
    words: dict[int, str] = field(default_factory=dict)
    """The text of the few events that have one, by event id."""
    annotators: tuple[str, ...] = ()
    """The name behind each number in the column `annotator`."""
    only: str | None = None
    """An annotator whose answers alone are to count."""

    def __getitem__(self, column: str) -> Ints:
        values: Ints = self.events[column]
        return values

    def __len__(self) -> int:
        return len(self.events)

    @cached_property
    def live(self) -> Bools:
        """Whether each event still stands, and has not been undone."""
        live = ~np.isin(self["step"], self["target"][self["kind"] == Kind.UNDO])
        if self.only is not None:
            live &= self.by(self.only) | ~np.isin(self["kind"], _ANSWERS)
        return live

    def by(self, annotator: str) -> Bools:
        """Return whether each event is an annotator's."""
        numbers = [at for at, name in enumerate(self.annotators) if name == annotator]
        return np.isin(self["annotator"], numbers)

    def where(self, *kinds: Kind) -> Ints:
        """Return the indexes of the live events of these kinds."""
        return np.flatnonzero(self.live & np.isin(self["kind"], kinds))

    def until(self, n_events: int) -> "Log":
        """Return the log as it was after so many events."""
        return replace(self, events=self.events[:n_events])

    def caught_up(self, connection: sqlite3.Connection) -> "Log":
        """Return the log with whatever has been appended since, or itself where nothing has."""
        newer = connection.execute(
            f"SELECT events.{', '.join(_NUMBERS)}, "
            f"coalesce(iif(kind = {Kind.LABEL}, words, NULL), annotator), words FROM events "
            "JOIN steps ON steps.id = step WHERE events.id > ? ORDER BY events.id",
            (int(self["id"][-1]) if len(self) else 0,),
        ).fetchall()
        if not newer:
            return self
        names = dict.fromkeys([*self.annotators, *(event[-2] for event in newer)])
        numbers = {name: number for number, name in enumerate(names)}
        events = np.array([(*event[:-2], numbers[event[-2]]) for event in newer], _EVENT)
        if not (
            np.isin(events["kind"], [*Kind]) & np.isin(events["source"], [NONE, *Source])
        ).all():
            raise SemisupError(
                "The project's log holds a kind of event that this Semisup doesn't know. Upgrade "
                "Semisup to open it or, if it is the newest, restore a backup."
            )
        words = {event[0]: event[-1] for event in newer if event[-1] is not None}
        return Log(np.concatenate([self.events, events]), self.words | words, tuple(names))


def shown_name(annotator: str) -> str:
    return "Owner" if annotator == OWNER_NAME else annotator


def step_with(connection: sqlite3.Connection, uid: str) -> int | None:
    found = connection.execute("SELECT id FROM steps WHERE uid = ?", (uid,)).fetchone()
    return None if found is None else int(found[0])


def append(
    connection: sqlite3.Connection, uid: str, annotator: str, events: Iterable[Event]
) -> int:
    """Write one step, and return its id."""
    step: int = connection.execute(
        "INSERT INTO steps (uid, at, annotator) VALUES (?, ?, ?) RETURNING id",
        (uid, datetime.now(UTC).isoformat(timespec="seconds"), annotator),
    ).fetchone()[0]
    connection.executemany(
        f"INSERT INTO events (step, {', '.join(Event._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((step, *event) for event in events),
    )
    return step
