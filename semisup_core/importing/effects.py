"""What the label of a file's row does to a document that the project may already have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from semisup_core.arrays import UNKNOWN, YES
from semisup_core.files.headings import last_added
from semisup_core.files.labels import class_key
from semisup_core.files.table import Row, Table
from semisup_core.store.log import NONE, SET, Kind, Source
from semisup_core.store.state import State

_EXPORTED_AS = {
    "check": (Source.CHECK, Source.TYPED, Source.IMPORTED),
    "typed": (Source.CHECK, Source.TYPED),
    "simulated check": (Source.SIMULATED,),
}


class Effect(Enum):
    NONE = auto()
    GIVES = auto()
    MARKS = auto()
    """It gives some classes, and says nothing of the others."""
    AGREES = auto()
    """The document has this label already."""
    REPEATS = auto()
    """The document's last file said so too. Whatever the user has done since then stands."""
    OUTDATED = auto()
    """An export of this project holds a label that has been changed since."""


class Effects:
    def __init__(self, state: State, table: Table) -> None:
        self._state, self._table = state, table
        self._source_column = last_added("label_source", table.columns)
        self._labelings: defaultdict[int, list[int]] = defaultdict(list)
        for event in (state.log["kind"] == Kind.LABEL).nonzero()[0] if self._source_column else ():
            self._labelings[int(state.log["text_key"][event])].append(event)

    def of(self, row: Row, position: int) -> Effect:
        if (names := row.names) is None:
            return Effect.NONE
        labels = self._state.labels
        if row.partial:
            return Effect.NONE if position != NONE and self._agrees(row, position) else Effect.MARKS
        if position == NONE:
            return Effect.GIVES
        source = row.cells.get(self._source_column or "", "")
        if labels.present[position] and self._agrees(row, position):
            # A label that someone has read confirms one that was given unread.
            return Effect.GIVES if labels.in_bulk[position] and not source else Effect.AGREES
        if not source:
            return Effect.REPEATS if self._gave(labels.imported[position], names) else Effect.GIVES
        # Our own export says how each label was given. A pair that never was is a correction.
        ways = _EXPORTED_AS.get(source, [way for way in Source if way.name.lower() == source])
        earlier = self._labelings[int(self._state.corpus.text_keys[position])]
        was_so = any(self._state.log["source"][e] in ways and self._gave(e, names) for e in earlier)
        return Effect.OUTDATED if was_so else Effect.GIVES

    def _agrees(self, row: Row, position: int) -> bool:
        state, find = self._state, self._state.classes.id_in_file
        if {*map(find, row.names or ())} != {*state.class_ids_of(position)}:
            return False
        if not (state.multi_label and self._table.classes):
            return True
        # A 0 in a class's own column is news, where the class was unknown.
        denied = {*map(find, self._table.classes)} - {*map(find, row.unknown)}
        return denied.isdisjoint(state.class_ids_of(position, UNKNOWN))

    def _gave(self, event: int, names: Sequence[str]) -> bool:
        """Return whether a label in the log gave just the classes that had these names."""
        if event == NONE:
            return False
        given = set(self._classes_given(event))
        namesakes = [self._state.classes.ever_named.get(class_key(name), ()) for name in names]
        return len(given) == len(names) and not any(map(given.isdisjoint, namesakes))

    def _classes_given(self, event: int) -> Iterator[int]:
        log = self._state.log
        if log["class_id"][event] != SET:
            yield int(log["class_id"][event])
        while (event := event + 1) < len(log) and log["kind"][event] == Kind.TICK:
            if log["target"][event] == YES:
                yield int(log["class_id"][event])
