"""A write transaction, which appends steps to the log in one annotator's name."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

import numpy as np

from semisup_core.arrays import NO, YES, Ints
from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.limits import MAX_CLASSES
from semisup_core.store.derived.checks import drawn_with
from semisup_core.store.events import (
    NONE,
    SET,
    Answer,
    ClassEdit,
    Event,
    Flag,
    Kind,
    Source,
    Tick,
    Toggle,
    Turn,
    Undo,
    Vote,
)
from semisup_core.store.log import append, step_with
from semisup_core.store.state import State
from semisup_core.store.store import Store
from semisup_core.wording import listed


class Editor:
    def __init__(
        self, connection: sqlite3.Connection, state: State, annotator: str, is_owner: bool
    ) -> None:
        self.connection = connection
        self.annotator, self.is_owner = annotator, is_owner
        self.question, self._state = state.log.question, state
        self._new_classes: dict[str, ClassEdit] = {}

    @property
    def state(self) -> State:
        """The labels and classes with this transaction's steps, over the corpus that it found."""
        if (log := self._state.log.caught_up(self.connection)) is not self._state.log:
            self._state = replace(self._state, log=log)
        return self._state

    def for_question(self, store: Store, question: int) -> "Editor":
        """Return an editor of another question, in the same transaction."""
        state = store.unsaved_state(self.connection, question)
        return Editor(self.connection, state, self.annotator, self.is_owner)

    def write(self, events: Iterable[Event], uid: str | None = None) -> str | None:
        """Append one step and return its uid. Nothing is written for no events or a known uid."""
        if not (events := list(events)) or (uid and step_with(self.connection, uid)):
            self._new_classes = {}
            return None
        self.append(events, uid := uid or uuid4().hex)
        return uid

    def append(self, events: Iterable[Event], uid: str | None = None) -> int:
        """Append one step, however empty, and return its id."""
        events, self._new_classes = [*self._new_classes.values(), *events], {}
        return append(self.connection, self._state.log, uid or uuid4().hex, self.annotator, events)

    def votes(self, positions: Ints, source: Source) -> list[Vote]:
        return [Vote(*document, source) for document in self.documents(positions)]

    def flags(self, kind: Kind, positions: Ints, class_id: int = NONE) -> list[Flag]:
        return [Flag(kind, *document, class_id) for document in self.documents(positions)]

    def documents(self, positions: Ints) -> list[tuple[int, int]]:
        """Return each document's id and text key, by which an event names it."""
        corpus = self._state.corpus
        ids, keys = corpus.ids[positions].tolist(), corpus.text_keys[positions].tolist()
        return list(zip(ids, keys, strict=True))

    def answering(
        self, label: Vote, answer: Answer, n_seen: int | None = None
    ) -> list[Vote | Tick]:
        """Return a label event with its class, or with the ticks of its several classes.

        Several classes say no to the others, of the `n_seen` ids that the annotator had in sight.
        """
        if isinstance(answer, Toggle):
            return self._ticking(label, answer)
        if answer is None:
            return [label._replace(class_id=NONE)]
        kind = self.state.kind
        ticks = dict.fromkeys(map(self.class_id, kind.labels_in(answer)), YES)
        n_seen = self.next_class_id if n_seen is None else min(n_seen, self.next_class_id)
        return kind.voting(label, ticks, n_seen)

    def correcting(self, document_id: int, answer: Answer) -> list[Vote | Tick]:
        """Return a change of label, which from an owner is a ruling if others have voted."""
        state, positions = self.state, self.positions([document_id])
        rules = state.labels.sources == Source.RULING
        if answer is not None:  # Without a ruling to withdraw, "no label" withdraws one's own vote.
            rules = rules | state.voted_by_others(self.annotator)
        source = Source.RULING if self.is_owner and rules[positions].any() else Source.TYPED
        (label,) = self.votes(positions, source)
        return self.answering(label, answer)

    def _ticking(self, label: Vote, tick: Toggle) -> list[Vote | Tick]:
        """Return the events that change one class, and leave unknown whatever was."""
        is_ruling, (position,) = label.source == Source.RULING, self.positions([label.document])
        state = self.state if is_ruling else self.state.of(self.annotator)
        class_id, value = self.class_id(tick.label), YES if tick.applies else NO
        if self.is_owner and not (is_ruling or state.labels.present[position]):
            return [label.ticking(class_id, value, Kind.MARK)]
        events = [
            label.ticking(id_, each)
            for id_, each in (state.known_ticks(position) | {class_id: value}).items()
        ]
        return [label._replace(class_id=SET, n_seen=0), *events]

    @property
    def next_class_id(self) -> int:
        return self.state.classes.next_id + len(self._new_classes)

    def drawing(self, checks: Ints) -> list[Flag]:
        """Return the events that make these documents checks, with those that they bring along."""
        return self.flags(Kind.ASK, drawn_with(self.state.corpus, self.state.labels, checks))

    def turn(self, document_id: int, riders: Iterable[int]) -> list[Turn]:
        """Return the events that give a document its turn, along with some checks."""
        positions = self._state.corpus.positions_of(np.array([document_id, *riders], np.int64))
        return [Turn(*one, document_id) for one in self.documents(positions[positions != NONE])]

    def undoing(self, steps: Iterable[int]) -> list[Event]:
        """Return the events that withdraw those of these steps that still stand."""
        log = self.state.log
        steps = list(steps)
        if not self.is_owner and not np.isin(steps, log["step"][log.by(self.annotator)]).all():
            raise SemisupError("That change is someone else's, so you can't undo it.")
        undone = set(log["undone_step"][log["kind"] == Kind.UNDO].tolist())
        undos = [Undo(step) for step in steps if step not in undone]
        return [*self.state.classes.pin_events(), *undos] if undos else []

    def positions(self, document_ids: Iterable[int]) -> Ints:
        """Return the positions of documents, all of which must be ones that can be labeled."""
        return np.array([*map(self._state.corpus.example_position, document_ids)], np.int64)

    def class_id_in_file(self, name: str) -> int:
        """Return the class that a file means by a name, among them those about to be made."""
        new = self._new_classes.get(class_key(name))
        return new.class_id if new else self.state.classes.id_in_file(name)

    def class_id(self, label: str | int | None) -> int:
        """Return the class for an id or a name. A new name's class is made by the next step."""
        class_id, classes = self.node_id(label), self.state.classes
        if class_id in classes.headings:
            children = listed(map(classes.name, classes.under(class_id)), most=5)
            raise SemisupError(
                f"{classes.name(class_id)!r} is a parent. Choose one of its classes: {children}."
            )
        return class_id

    def node_id(self, label: str | int | None) -> int:
        """Like `class_id`, for a class or a parent."""
        if label is None:
            return NONE
        classes = self.state.classes
        if isinstance(label, int):
            if not 0 <= label < classes.next_id or classes.current[label] == NONE:
                raise SemisupError("That class has been deleted or split. Choose another.")
            return int(classes.current[label])
        if new := self._new_classes.get(class_key(label)):
            return new.class_id
        return class_id if (class_id := classes.node_of(label)) != NONE else self.create(label)

    def create(self, name: str) -> int:
        """Have the next step make a class, and return its id."""
        if not self.is_owner:
            raise SemisupError(f"There is no class {name!r}, and only an owner can make one.")
        if len(self.state.classes) + len(self._new_classes) >= MAX_CLASSES:
            raise SemisupError(
                f"A project can have at most {MAX_CLASSES:,} classes. Check that the label "
                "column is the right one, or merge some classes."
            )
        event = ClassEdit(Kind.CREATE_CLASS, self.next_class_id, tidy(name))
        self._new_classes[class_key(name)] = event
        return event.class_id


@contextmanager
def editing(store: Store, question: int, annotator: str, *, is_owner: bool) -> Iterator[Editor]:
    """Open a transaction that is all or nothing, and on disk when the block ends."""
    with store.database.writing() as connection:
        yield Editor(connection, store.state_in(connection, question), annotator, is_owner)


def tidy(name: str) -> str:
    """Return a class name without the spaces around it. An empty one is refused."""
    if not class_key(name):
        raise SemisupError("A class needs a name. Type one.")
    return name.strip()
