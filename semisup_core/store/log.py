"""The append-only log. A step is one action of a user, made of one event or many."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Ints
from semisup_core.errors import SemisupError
from semisup_core.store.events import NONE, OF_THE_CODEBOOK, OF_THE_CORPUS, Event, Kind, Source
from semisup_core.store.questions import FIRST_QUESTION

OWNER_NAME = "user"
"""The annotator in the log for whoever works alone, and for a team's first owner."""
_ANSWERS = (Kind.LABEL, Kind.REPEAT_LABEL, Kind.MARK, Kind.SKIP, Kind.UNSURE)
_CODEBOOK = ", ".join(map(str, OF_THE_CODEBOOK))
_NUMBERS = ("id", "step", "kind", "document", "text_key", "class_id", "source", "target")
_EVENT = np.dtype([(name, np.int64) for name in (*_NUMBERS, "annotator")])
_WRITTEN = {
    "document": NONE,
    "text_key": 0,
    "class_id": NONE,
    "source": NONE,
    "target": NONE,
    "words": None,
}
"""The columns that an event fills beside its kind, with the values of those that it leaves out."""
_COLUMNS = dict.fromkeys(("tick", "n_seen", "into", "digit", "percent", "undone_step"), "target")
_COLUMNS |= {"carrier": "target", "level": "class_id", "voter": "words"}
"""The fields that share a column, since no event has two of them."""


@dataclass(frozen=True, eq=False)
class Log:
    """A question's events and the corpus's, as columns, so that deriving labels takes no loop.

    A column is read by the name of the events' field, as in `log["tick"]`.
    """

    question: int = FIRST_QUESTION
    events: NDArray[np.void] = field(default_factory=lambda: np.empty(0, _EVENT))
    words: dict[int, str] = field(default_factory=dict)
    """The text of the few events that have one, by event id."""
    annotators: tuple[str, ...] = ()
    """The name behind each number in the column `annotator`."""
    only: str | None = None
    """An annotator whose answers alone are to count."""
    codebook: int = FIRST_QUESTION
    """The question whose classes this one has, which is usually itself."""

    def __getitem__(self, name: str) -> Ints:
        return self.events[_COLUMNS.get(name, name)]

    def __len__(self) -> int:
        return len(self.events)

    @cached_property
    def live(self) -> Bools:
        """Whether each event still stands, and has not been undone."""
        live = ~np.isin(self["step"], self["undone_step"][self["kind"] == Kind.UNDO])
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
            "JOIN steps ON steps.id = step "
            f"WHERE events.id > ? AND coalesce(question = iif(kind IN ({_CODEBOOK}), ?, ?), TRUE) "
            "ORDER BY events.id",
            (int(self["id"][-1]) if len(self) else 0, self.codebook, self.question),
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
        events = np.concatenate([self.events, events])
        return replace(self, events=events, words=self.words | words, annotators=tuple(names))


def shown_name(annotator: str) -> str:
    return "Owner" if annotator == OWNER_NAME else annotator


def step_with(connection: sqlite3.Connection, uid: str) -> int | None:
    found = connection.execute("SELECT id FROM steps WHERE uid = ?", (uid,)).fetchone()
    return None if found is None else int(found[0])


def append(
    connection: sqlite3.Connection, log: Log, uid: str, annotator: str, events: Iterable[Event]
) -> int:
    """Write one step of a log's question, and return its id."""
    owners = dict.fromkeys(OF_THE_CORPUS) | dict.fromkeys(OF_THE_CODEBOOK, log.codebook)
    step: int = connection.execute(
        "INSERT INTO steps (uid, at, annotator) VALUES (?, ?, ?) RETURNING id",
        (uid, datetime.now(UTC).isoformat(timespec="seconds"), annotator),
    ).fetchone()[0]
    blanks = (*_WRITTEN.values(),)
    connection.executemany(
        f"INSERT INTO events (step, question, kind, {', '.join(_WRITTEN)}) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                step,
                owners.get(event.kind, log.question),
                *_to_columns(event._fields)(event + blanks),
            )
            for event in events
        ),
    )
    return step


@cache
def _to_columns(fields: tuple[str, ...]) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    """Return what picks the written columns from an event's values, followed by the blank ones."""
    columns = [*(_COLUMNS.get(name, name) for name in fields), *_WRITTEN]
    return itemgetter(*map(columns.index, ["kind", *_WRITTEN]))
