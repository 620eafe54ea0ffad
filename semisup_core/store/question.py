"""The two kinds of question: one class for each document, or several.

`State.kind` says how an answer is logged, read and written, so its callers need not know which.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from semisup_core.arrays import NO, YES, Bools, Ints
from semisup_core.errors import SemisupError
from semisup_core.files.labels.cells import list_in
from semisup_core.files.labels.set_votes import SetCount
from semisup_core.files.labels.shapes import LabelShape, OneColumn
from semisup_core.files.labels.votes import Answer
from semisup_core.files.table import Findings, ReadOptions, Table
from semisup_core.inputs import as_class_name, as_class_names
from semisup_core.store.derived.classes import Classes
from semisup_core.store.derived.votes import Votes, largest_in_slot, majorities
from semisup_core.store.events import SET, AllowSeveral, Event, Kind, Tick, Vote
from semisup_core.store.log import Log


class OneClass:
    """Each document has one class, and an answer is that class."""

    takes_guesses = True
    takes_none = False
    """Whether an answer can be that no class applies."""
    class_remark = ""
    share_right, f1_averages = "Accuracy", ("Macro",)
    as_answer = staticmethod(as_class_name)

    def labels_in(self, answer: Any) -> Sequence[Any]:
        """Return the classes of an answer, by name or by id."""
        if not isinstance(answer, str) and isinstance(answer, Sequence):
            raise SemisupError("This project gives a document one class, not a list of them.")
        return [answer]

    def answer_with(self, names: list[str]) -> Any:
        """Return the answer that has these classes, as Python callers get it."""
        return names[0]

    def names_in(self, cell: str) -> Sequence[str]:
        """Return the classes that a cell names. A labeling tool may put its one class in a list."""
        names = list_in(cell)
        if names and len(names) > 1:
            raise SemisupError(f"The cell {cell} has several classes, and its question takes one.")
        return [cell] if names is None else names

    def answers_of(self, ticks: Ints) -> Ints:
        """Return rows of ticks as nominal variables, a column for each."""
        return np.nonzero(ticks)[1][:, None]

    def voting(self, vote: Vote, ticks: dict[int, int], n_seen: int) -> list[Vote | Tick]:
        """Return the events of a vote, from an annotator who had `n_seen` class ids in sight."""
        return [vote._replace(class_id=id_) for id_, tick in ticks.items() if tick == YES]

    def in_bulk(self, votes: list[Vote], class_id: int, applies: bool, held: Bools) -> list[Event]:
        """Return the events of a bulk label. `held` says which documents have it from another."""
        return [] if held.all() else [vote._replace(class_id=class_id) for vote in votes]

    def repeating(self, vote: Vote, class_id: int) -> list[Event]:
        """Return the events that repeat an earlier file's label by its id alone, if that can do."""
        return [vote._replace(kind=Kind.REPEAT_LABEL, class_id=class_id)]

    def allowing_several(self, n_class_ids: int) -> list[Event]:
        return [AllowSeveral(n_class_ids)]

    def disputed(self, tied: Bools, votes: Votes, log: Log, classes: Classes) -> Bools:
        """Return which documents are disputed, given where whole votes are `tied`."""
        return tied

    def contested(self, rows: Ints, classes: Ints) -> Bools:
        """Return whether another class has as many of the documents of each one's row, or more."""
        n_rows, n_classes = rows.max() + 1, classes.max() + 1
        pairs, which, counts = np.unique(
            rows * n_classes + classes, return_inverse=True, return_counts=True
        )
        rows = pairs // n_classes
        leads = counts == largest_in_slot(rows, counts, n_rows)[rows]
        contested: Bools = ~leads | (np.bincount(rows, leads)[rows] > 1)
        return contested[which]

    def ticked(self, class_ids: Iterable[int]) -> tuple[int, ...]:
        """Return those of some classes that a card shows as ticked."""
        return ()

    def can_take(self, table: Table) -> bool:
        return all(row.labels is None for row in table.rows)

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Return the options that read a file's labels as answers of this kind."""
        return options

    def count(self, answers: Iterable[Answer]) -> SetCount | None:
        """Return what counts a file's votes, unless the usual majority does."""
        return None

    def shape(self, wanted: LabelShape) -> LabelShape | OneColumn:
        """Return how a table spells an answer."""
        return OneColumn()


class SeveralClasses:
    """A document has any number of classes, and an answer is a yes or a no for each."""

    takes_guesses = False
    takes_none = True
    class_remark = ", of which a text can have any number"
    share_right, f1_averages = "Wholly right", ("Micro", "Macro")
    as_answer = staticmethod(as_class_names)

    def labels_in(self, answer: Any) -> Sequence[Any]:
        return [answer] if isinstance(answer, str | int) else [*answer]

    def answer_with(self, names: list[str]) -> Any:
        return names

    def names_in(self, cell: str) -> Sequence[str]:
        if (members := list_in(cell)) is not None:
            return members
        names = LabelShape.separated.names_in(cell if "|" in cell else cell.replace(";", "|"))
        return [*filter(None, map(str.strip, names))]

    def answers_of(self, ticks: Ints) -> Ints:
        return ticks

    def voting(self, vote: Vote, ticks: dict[int, int], n_seen: int) -> list[Vote | Tick]:
        whole = vote._replace(class_id=SET, n_seen=n_seen)
        return [whole, *(vote.ticking(*each) for each in ticks.items())]

    def in_bulk(self, votes: list[Vote], class_id: int, applies: bool, held: Bools) -> list[Event]:
        return [vote.ticking(class_id, YES if applies else NO, Kind.MARK) for vote in votes]

    def repeating(self, vote: Vote, class_id: int) -> list[Event]:
        return []

    def allowing_several(self, n_class_ids: int) -> list[Event]:
        return []

    def disputed(self, tied: Bools, votes: Votes, log: Log, classes: Classes) -> Bools:
        disputed = np.zeros_like(tied)  # Sets agree or differ class by class.
        if len(np.unique(votes.positions[votes.counted])) < len(votes.counted):
            positions, _, is_tied = majorities(votes, log, classes)
            disputed[positions] = is_tied
        return disputed

    def contested(self, rows: Ints, classes: Ints) -> Bools:
        return np.zeros(len(rows), bool)

    def ticked(self, class_ids: Iterable[int]) -> tuple[int, ...]:
        return tuple(class_ids)

    def can_take(self, table: Table) -> bool:
        return True

    def reading(self, options: ReadOptions) -> ReadOptions:
        return replace(options, multi_label=True)

    def count(self, answers: Iterable[Answer]) -> SetCount | None:
        return SetCount(answers, Findings())

    def shape(self, wanted: LabelShape) -> LabelShape | OneColumn:
        return wanted


QuestionKind = OneClass | SeveralClasses


def kind_for(multi_label: bool) -> QuestionKind:
    return SeveralClasses() if multi_label else OneClass()
