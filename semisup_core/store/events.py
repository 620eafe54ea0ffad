"""The events that the log is made of, and the answers that they come from.

The values of both enumerations are part of the format.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

NONE = -1
SET = -2
"""Stands for the class of a vote whose classes are the `Tick` events that follow it."""

Label = str | int
"""A class, by its id or its name. A new name makes a class."""


class Kind(IntEnum):
    LABEL = 0
    SKIP = 1
    UNSURE = 2
    ASK = 3
    """Makes a document a check."""
    QUEUE = 4
    """Puts a document at the front of the queue."""
    UNDO = 5
    CREATE_CLASS = 6
    RENAME_CLASS = 7
    DESCRIBE_CLASS = 8
    MERGE_CLASS = 9
    DELETE_CLASS = 10
    REPEAT_LABEL = 11
    """A file gives a document a label that is no news, so it overrules no vote."""
    RELEASE = 12
    """Makes a check an ordinary document, for good. Only format 2 wrote it."""
    PIN_KEY = 13
    ALLOW_SEVERAL = 14
    TICK = 15
    """A part of the vote just before it."""
    MARK = 16
    """A tick that stands alone, and says nothing of any other class."""
    OFFER = 17
    """The ranking for a class gave a document its turn, which the stopping test needs."""
    FIND = 18
    NOTE = 19
    SUGGESTED = 20
    """The annotator saw the model's suggestion for a text, which no undo makes them forget."""
    KEEP_APART = 21
    """A reference is a paper of its own, however like another it looks."""
    DETAIL_CLASS = 22
    """Changes those fields of a class's definition that its words name, in JSON."""
    PLACE_CLASS = 23
    SPLIT_CLASS = 24
    """Ends a class, whose labels are to be given again. Another of its name takes its place."""
    EXEMPLAR = 25
    FINISH = 30
    TURN = 31
    QUOTE = 32
    """Pins a text to a class as a quote, or unpins it if that is `NONE`."""


CLASS_EDITS = (
    *(Kind.RENAME_CLASS, Kind.DESCRIBE_CLASS, Kind.MERGE_CLASS, Kind.DELETE_CLASS),
    *(Kind.DETAIL_CLASS, Kind.PLACE_CLASS, Kind.SPLIT_CLASS, Kind.EXEMPLAR),
)
OF_THE_CORPUS = frozenset({Kind.ASK, Kind.RELEASE, Kind.UNDO, Kind.NOTE, Kind.KEEP_APART})
"""The kinds that hold for every question. Any other event names its own."""
OF_THE_CODEBOOK = frozenset({Kind.CREATE_CLASS, Kind.PIN_KEY, *CLASS_EDITS}) - {Kind.EXEMPLAR}
"""The kinds that name the question whose codebook it is, and hold for those that share it."""


class Source(IntEnum):
    IMPORTED = 0
    TYPED = 1
    ACCEPTED = 2
    BULK = 3
    CHECK = 4
    SIMULATED = 5
    RULING = 6
    """An owner's word on a document that others have voted on, which wins."""


class Tick(NamedTuple):
    """Whether one of several classes applies to a text: `YES`, `NO` or `UNKNOWN`."""

    document: int
    text_key: int
    class_id: int
    source: int
    tick: int
    kind: Kind = Kind.TICK


class Vote(NamedTuple):
    """Gives a text a class, or clears its label if that is `NONE`."""

    document: int
    text_key: int
    source: int
    class_id: int = NONE
    n_seen: int = NONE
    """For a `SET`, how many class ids its annotator could choose from."""
    voter: str | None = None
    """The annotator that a file names."""
    kind: Kind = Kind.LABEL

    def ticking(self, class_id: int, tick: int, kind: Kind = Kind.TICK) -> Tick:
        return Tick(self.document, self.text_key, class_id, self.source, tick, kind)


class Flag(NamedTuple):
    """Says of a document just what its kind does, such as that it was skipped."""

    kind: Kind
    document: int
    text_key: int
    class_id: int = NONE


class Note(NamedTuple):
    """An annotator's note on a text. It replaces their last, and may be empty."""

    document: int
    text_key: int
    words: str
    kind: Kind = Kind.NOTE


class ClassEdit(NamedTuple):
    """Creates, renames, describes or deletes a class. `words` are its name or its keywords."""

    kind: Kind
    class_id: int
    words: str | None = None


class Exemplar(NamedTuple):
    """A text that stands for an accepted theme's class, or for a dismissed theme if that is `NONE`.

    It is no label. With `words`, it is also pinned to the class's definition.
    """

    class_id: int
    text_key: int
    words: str | None = None
    kind: Kind = Kind.EXEMPLAR


class Move(NamedTuple):
    """Merges a class into another, places it under a parent, or has a successor split it."""

    class_id: int
    into: int
    kind: Kind = Kind.MERGE_CLASS


class PinKey(NamedTuple):
    """Holds a class to a digit key, even if its step is undone."""

    class_id: int
    digit: int
    kind: Kind = Kind.PIN_KEY


class AllowSeveral(NamedTuple):
    """Lets a document have several classes. The earlier votes knew `n_seen` class ids."""

    n_seen: int
    kind: Kind = Kind.ALLOW_SEVERAL


class Find(NamedTuple):
    """Has the Label screen find so many percent of a class, or nothing if that is `NONE`."""

    class_id: int
    percent: int
    kind: Kind = Kind.FIND


class Finish(NamedTuple):
    """Has the Label screen bring the table to so many percent, or to none if that is `NONE`."""

    percent: int
    level: int = NONE
    kind: Kind = Kind.FINISH


class Turn(NamedTuple):
    """A document was served to finish the table or, if it is not its own `carrier`, rode along."""

    document: int
    text_key: int
    carrier: int
    kind: Kind = Kind.TURN


class Undo(NamedTuple):
    undone_step: int
    kind: Kind = Kind.UNDO


Event = (
    Vote | Tick | Flag | Note | ClassEdit | Exemplar | Move | PinKey | AllowSeveral | Find | Undo
) | (Finish | Turn)


@dataclass(frozen=True)
class Toggle:
    """Whether one class applies, with all else left as it is."""

    label: Label
    applies: bool


Answer = Label | Sequence[Label] | Toggle | None
"""A document's class, or all or one of its several classes, or None to clear its label."""
