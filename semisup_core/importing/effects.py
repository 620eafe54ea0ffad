"""What the label of a file's row does to a document that the project may already have."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from semisup_core.arrays import NO, YES
from semisup_core.files.columns.headings import last_added
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Row, Table
from semisup_core.store.derived.votes import largest_in_slot
from semisup_core.store.events import NONE, SET, Kind
from semisup_core.store.log import OWNER_NAME
from semisup_core.store.state import State

MOST_COMPARED = 2_000
"""The rows by which an export is dated. More tell closer moments apart, and slow the preview."""


class Effect(Enum):
    NONE = auto()
    GIVES = auto()
    MARKS = auto()
    """It gives some classes, and says nothing of the others."""
    VOTES = auto()
    """It brings annotators' votes that the document doesn't have."""
    AGREES = auto()
    """The document has this label already."""
    REPEATS = auto()
    """The document's last file said so too. Whatever the user has done since then stands."""
    OUTDATED = auto()
    """An export, or an earlier file of this name, had the label. It has been changed since."""


class Arrival(NamedTuple):
    """A row of the file. `position` is its document's in the corpus, or `NONE` for a new text."""

    row: Row
    key: int
    has_text: bool
    document: int | None
    position: int
    effect: Effect
    votes: dict[str, list[str]]
    ruling: Row | None = None
    """The row with an owner's ruling as its label, if the document has none yet."""


class Effects:
    def __init__(
        self, state: State, table: Table, namesakes: Sequence[int], exported: State | None
    ) -> None:
        """`namesakes` are the steps of earlier files of the same name, and `exported` is the
        project as it was when this file was exported from it, if it was.
        """
        self._state, self._table, self._exported = state, table, exported
        # One person's export from a tool, or our own corrected in one, is the owner's labels.
        people = {annotator for row in table.rows for annotator, _ in row.votes}
        self._has_annotators = len(people | ({*state.log.annotators} - {OWNER_NAME})) > 1
        self._has_annotators |= table.layout.annotator_column is not None
        self._has_annotators &= exported is None
        events = state.log.where(Kind.LABEL, Kind.REPEAT_LABEL)
        events = events[np.isin(state.log["step"][events], namesakes)]
        positions = state.corpus.positions_of(state.log["document"][events])
        self._last_said = largest_in_slot(positions, events, len(state.corpus))

    def of(self, row: Row, position: int, votes: dict[str, list[str]]) -> Effect:
        """Return what a row does, given its `votes_of`."""
        if not votes:
            return self._of_label(row, position)
        held = {} if position == NONE else self._state.votes_on(position)
        find = self._state.classes.id_in_file
        is_known = all(who in held and {*held[who]} == {*map(find, votes[who])} for who in votes)
        return Effect.AGREES if is_known else Effect.VOTES

    def votes_of(self, row: Row) -> dict[str, list[str]]:
        """Return each annotator's classes, if the votes alone give the row its label."""
        if not (row.votes and self._has_annotators) or row.partial:
            return {}
        votes = row.votes_by_annotator()
        counts = Counter(class_key(name) for names in votes.values() for name in names)
        needed = (
            len(votes) / 2 if self._table.layout.multi_label else [0, *sorted(counts.values())][-2]
        )
        winners = {key for key, n in counts.items() if n > needed}
        return votes if winners == {*map(class_key, row.names or ())} else {}

    def _of_label(self, row: Row, position: int) -> Effect:
        labels, new = self._state.labels, Effect.MARKS if row.partial else Effect.GIVES
        if row.names is None or position == NONE:
            return Effect.NONE if row.names is None else new
        if holds(self._state, position, row, self._table):
            # A label that someone has read confirms one that was given unread.
            confirms = labels.in_bulk[position] and self._exported is None
            return Effect.NONE if row.partial else Effect.GIVES if confirms else Effect.AGREES
        if self._exported and self._names_its_parents(row, position):
            return Effect.NONE
        if self._exported:
            return Effect.OUTDATED if holds(self._exported, position, row, self._table) else new
        if self._gave(labels.imported[position], row):
            return Effect.REPEATS
        return Effect.OUTDATED if self._gave(self._last_said[position], row) else new

    def _names_its_parents(self, row: Row, position: int) -> bool:
        """Return whether a row is unchanged from a table that was exported at a level."""
        then = self._exported or self._state
        views = map(then.at_level, range(1, then.classes.depth))
        return any(
            NONE not in map(view.classes.id_of, row.names or ())
            and holds(view, position, row, self._table)
            for view in views
        )

    def _gave(self, event: int, row: Row) -> bool:
        """Return whether a label in the log gave just the classes that had a row's names."""
        if event == NONE or row.partial:
            return False

        def ever_named(name: str) -> list[int]:
            return self._state.classes.ever_named.get(class_key(name), [])

        given, names = set(self._classes_given(event)), row.names or ()
        if asked := set(self._table.classes) - set(row.unknown):
            given &= {class_id for name in asked for class_id in ever_named(name)}
        return len(given) == len(names) and not any(given.isdisjoint(ever_named(n)) for n in names)

    def _classes_given(self, event: int) -> Iterator[int]:
        log = self._state.log
        if log["class_id"][event] != SET:
            yield int(log["class_id"][event])
        while (event := event + 1) < len(log) and log["kind"][event] == Kind.TICK:
            if log["tick"][event] == YES:
                yield int(log["class_id"][event])


def holds(state: State, position: int, row: Row, table: Table) -> bool:
    """Return whether a document has all that a row says of it."""
    find = state.classes.id_in_file
    given, held = {*map(find, row.names or ())}, {*state.class_ids_of(position)}
    if not (table.classes or row.partial):
        return bool(state.labels.present[position]) and given == held - {*map(find, row.unknown)}
    # A file with a column for each class speaks of those classes alone.
    denied = {*map(find, table.classes)} - {*map(find, row.unknown)} - given
    is_whole = row.partial or bool(state.labels.present[position])
    return is_whole and given <= held and denied <= {*state.class_ids_of(position, NO)}


def when_exported(
    state: State, table: Table, moments: Sequence[int], rows: Iterable[tuple[Row, int]]
) -> State | None:
    """Return the project at the moment of an export that a table is most like, if it is an export.

    `moments` are lengths of the log, oldest first, and `rows` come with their positions.
    """
    if not (source := last_added("label_source", table.columns)):
        return None
    if len(moments) < 2:
        return state.until(moments[0]) if moments else state
    since = set(state.log["text_key"][moments[0] :].tolist())
    keys = state.corpus.text_keys
    telling = [(row, at) for row, at in rows if at != NONE and keys[at] in since][:MOST_COMPARED]

    def likeness(then: State) -> int:
        return sum(
            holds(then, at, row, table) + ((then.how(at) or "") == row.cells.get(source, ""))
            for row, at in telling
        )

    return max(map(state.until, reversed(moments)), key=likeness)
