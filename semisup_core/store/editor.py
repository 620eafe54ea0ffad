"""Changes to labels and classes, each checked and then appended to the log as one step."""

import sqlite3
from collections.abc import Iterable
from uuid import uuid4

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.errors import SemisupError
from semisup_core.files.labels import class_key
from semisup_core.limits import MAX_CLASSES
from semisup_core.store.checks import drawn_with, next_checks
from semisup_core.store.log import NONE, Event, Kind, Source, append, step_with
from semisup_core.store.state import State


class Editor:
    """One transaction. `state` is the project as the transaction found it.

    Each change returns its step's uid, which `undo` takes.
    """

    def __init__(self, connection: sqlite3.Connection, state: State) -> None:
        self.connection = connection
        self.state = state
        self._created: dict[str, int] = {}
        self._unwritten: list[Event] = []
        self._drawn: set[int] = set()

    def label(
        self, document_ids: Iterable[int], label: str | int | None, source: Source = Source.TYPED
    ) -> str:
        """Give documents a class, by id or by name. A new name makes a class; None clears."""
        class_id = self.class_id(label)
        return self.write(
            Event(Kind.LABEL, *self._identify(document_id), class_id, source)
            for document_id in document_ids
        )

    def label_in_bulk(
        self, document_ids: Iterable[int], label: str | int, *, overwrite: bool = False
    ) -> tuple[str, int]:
        """Label many documents unread. Also returns how many were labeled.

        Labels that were given one by one stay, unless `overwrite`. Answered checks always stay.
        """
        corpus, labels = self.state.corpus, self.state.labels
        positions = np.array([corpus.example_position(each) for each in document_ids], np.int64)
        kept = labels.kept_from_bulk(overwrite=overwrite)
        chosen = corpus.ids[positions[~kept[positions]]].tolist()
        return self.label(chosen, label, Source.BULK), len(chosen)

    def mark(self, document_ids: Iterable[int], kind: Kind) -> str:
        """Skip documents, call them unsure, or send them to the front of the queue."""
        return self.write(Event(kind, *self._identify(document_id)) for document_id in document_ids)

    def draw_checks(self, n: int) -> Ints:
        """Make the next `n` unanswered documents in key order checks, and return their ids."""
        positions = next_checks(self.state.corpus, self.state.labels, n)
        if len(positions):
            self.draw_checks_through(int(positions[-1]))
        return self.state.corpus.ids[positions]

    def draw_checks_through(self, position: int) -> None:
        ids = self.state.corpus.ids[drawn_with(self.state.corpus, self.state.labels, position)]
        new = [document_id for document_id in ids.tolist() if document_id not in self._drawn]
        if new:
            self._drawn.update(new)
            self.mark(new, Kind.ASK)

    def undo(self, uid: str, *, as_uid: str | None = None) -> None:
        step = step_with(self.connection, uid)
        if step is not None:
            self.write([Event(Kind.UNDO, target=step)], as_uid)

    def add_class(self, name: str, keywords: str = "") -> str:
        self._check_free(name)
        return self.describe_class(self._create(name), keywords)

    def describe_class(self, label: str | int, keywords: str) -> str:
        event = Event(Kind.DESCRIBE_CLASS, class_id=self.class_id(label), words=keywords)
        return self.write([event])

    def edit_class(self, class_id: int, name: str, keywords: str) -> str:
        self._check_exists(class_id)
        self._check_free(name, unless=class_id)
        return self.write(
            [
                Event(Kind.RENAME_CLASS, class_id=class_id, words=_tidy(name)),
                Event(Kind.DESCRIBE_CLASS, class_id=class_id, words=keywords),
            ]
        )

    def merge_class(self, class_id: int, into: int) -> str:
        self._check_exists(class_id)
        self._check_exists(into)
        if class_id == into:
            raise SemisupError("A class cannot be merged into itself. Choose another.")
        return self.write([Event(Kind.MERGE_CLASS, class_id=class_id, target=into)])

    def delete_class(self, class_id: int) -> str:
        self._check_exists(class_id)
        return self.write([Event(Kind.DELETE_CLASS, class_id=class_id)])

    def class_id(self, label: str | int | None) -> int:
        """The id for a label. A new name's class is made by the next step that is written."""
        if label is None:
            return NONE
        classes = self.state.classes
        if isinstance(label, int):
            if not 0 <= label < classes.next_id + len(self._created):
                raise SemisupError(f"There is no class {label}. Choose one of the project's.")
            return label
        key = class_key(label)
        for known in (classes.ids_by_key, self._created, classes.former_names):
            if key in known:
                return known[key]
        return self._create(label)

    def write(self, events: Iterable[Event], uid: str | None = None) -> str:
        uid = uid or uuid4().hex
        append(self.connection, uid, [*self._unwritten, *events])
        self._unwritten = []
        return uid

    def _identify(self, document_id: int) -> tuple[int, int]:
        corpus = self.state.corpus
        position = corpus.example_position(document_id)
        return int(corpus.ids[position]), int(corpus.text_keys[position])

    def _create(self, name: str) -> int:
        if len(self.state.classes) + len(self._created) >= MAX_CLASSES:
            raise SemisupError(
                f"A project can have at most {MAX_CLASSES:,} classes. Check that the label "
                "column is the right one, or merge some classes."
            )
        class_id = self.state.classes.next_id + len(self._created)
        self._unwritten.append(Event(Kind.CREATE_CLASS, class_id=class_id, words=_tidy(name)))
        self._created[class_key(name)] = class_id
        return class_id

    def _check_exists(self, class_id: int) -> None:
        if class_id not in self.state.classes.by_id:
            raise SemisupError("That class has been merged or deleted. Choose another.")

    def _check_free(self, name: str, unless: int | None = None) -> None:
        key = class_key(name)
        if key in self._created or self.state.classes.ids_by_key.get(key, unless) != unless:
            raise SemisupError(
                f"There is already a class called {name!r}. Choose another name, or merge the two."
            )


def _tidy(name: str) -> str:
    if not name.strip():
        raise SemisupError("A class needs a name. Type one.")
    return name.strip()
