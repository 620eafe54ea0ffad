"""One question of a project, at one moment."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Ints, Ticks
from semisup_core.errors import SemisupError
from semisup_core.limits import MAX_LEVELS
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.answers import (
    Answers,
    classes_against_rest,
    derive_answers,
    labels_against_rest,
)
from semisup_core.store.derived.checks import CheckSample, check_sample
from semisup_core.store.derived.classes import Class, Classes, derive_classes
from semisup_core.store.derived.labels import Labels, derive_labels
from semisup_core.store.derived.votes import Votes, standing_votes, ticks_of
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.guesses import NO_GUESSES, Guesses
from semisup_core.store.log import OWNER_NAME, Log
from semisup_core.store.question import QuestionKind, kind_for
from semisup_core.store.questions import Question

NONE_APPLIES = "None applies"


@dataclass(frozen=True, eq=False)
class State:
    """Immutable, so threads can share it. The store makes a new one only after a change."""

    corpus: Corpus
    log: Log
    guesses: Guesses = NO_GUESSES
    parent: "State | None" = field(default=None, repr=False)
    """The state that this one is a view of, made by `of`, `about` or `at_level`."""
    asked_class: int | None = None
    level: int | None = None
    questions: tuple[Question, ...] = (Question(),)
    """All that the project asks."""
    earlier: "State | None" = field(default=None, repr=False)
    """The question after which this one is asked."""

    @property
    def question(self) -> Question:
        return self.questions[self.log.question - 1]

    @property
    def condition(self) -> int:
        """The class that `earlier` must give a document, or `NONE` if every one is asked."""
        if self.earlier is None or self.question.after_class is None:
            return NONE
        return int(self.earlier.classes.current[self.question.after_class])

    @cached_property
    def multi_label(self) -> bool:
        """Whether a document can have several classes."""
        return self.asked_class is None and bool(len(self.log.where(Kind.ALLOW_SEVERAL)))

    @cached_property
    def kind(self) -> QuestionKind:
        return kind_for(self.multi_label)

    @cached_property
    def classes(self) -> Classes:
        classes = self.parent.classes if self.parent else derive_classes(self.log)
        if self.level:
            return classes.at_level(self.level)
        return (
            classes if self.asked_class is None else classes_against_rest(classes, self.asked_class)
        )

    @cached_property
    def votes(self) -> Votes:
        return standing_votes(self.corpus, self.log, self.classes)

    @cached_property
    def labels(self) -> Labels:
        if self.asked_class is None:
            labels = derive_labels(self.corpus, self.log, self.classes, self.votes, self.kind)
            if (earlier := self.earlier) is None or self.condition == NONE:
                return labels
            lacks = (earlier.read & ~earlier.has_class(self.condition)) | earlier.labels.ruled_out
            at = earlier.corpus.positions_of(self.corpus.ids)
            return replace(labels, ruled_out=np.append(lacks, True)[at])
        parts = self.whole.classes, self.whole.labels, self.whole.answers
        return labels_against_rest(self.corpus, self.log, *parts, self.asked_class)

    @cached_property
    def answers(self) -> Answers:
        """Which classes apply to each document. Only a several-class project has these."""
        return derive_answers(self.corpus, self.log, self.classes, self.votes, self.labels)

    @cached_property
    def unbiased_answers(self) -> Answers:
        """The answers without any that is known only because it is a yes. Figures rest on these."""
        if not (self.level or len(self.log.where(Kind.MERGE_CLASS))):
            return self.answers
        parts = self.corpus, self.log, self.classes, self.votes, self.labels
        return derive_answers(*parts, unbiased=True)

    @cached_property
    def by_row(self) -> Labels:
        """The labels with an entry for each row, which is what most copies of its text have."""
        return self.labels.by_row(self.corpus)

    @cached_property
    def guessed(self) -> Ints:
        """The class that another model guesses for each document, or `NONE`."""
        return self.guesses.class_ids(self.corpus.text_keys, self.classes)

    @cached_property
    def checks(self) -> CheckSample:
        return check_sample(self.corpus, self.labels, has_gaps=len(self.questions) == 1)

    @cached_property
    def labeled(self) -> Ints:
        """The positions of the examples that have a label, checks among them."""
        return np.flatnonzero(self.labels.present & self.corpus.is_example)

    @cached_property
    def partly_labeled(self) -> Bools:
        """Whether each document has some classes added or removed, and no whole answer."""
        partly = np.zeros(len(self.corpus), bool)
        if self.multi_label:
            partly[self.answers.positions] = True
        return partly & ~self.labels.present

    @cached_property
    def open_rows(self) -> Ints:
        """The rows that are waiting for a label, and are not checks."""
        return np.flatnonzero(self.by_row.open)

    @cached_property
    def read(self) -> Bools:
        """Whether each document has a whole answer, from someone who has read it."""
        read = self.labels.protected & ~self.labels.reopened
        if self.multi_label:
            ticks = self.answers.of(np.flatnonzero(read), self.classes.ids_by_name)
            read[np.flatnonzero(read)] = (ticks != UNKNOWN).all(axis=1)
        return read

    def final_answers(self, predicted: NDArray[Any], class_ids: Ints) -> NDArray[Any]:
        """Return each document's label or else its row's prediction, in the form of the latter."""
        present, predicted = self.labels.present, predicted[self.corpus.rows]
        if not self.multi_label:
            return np.where(present, self.labels.classes, predicted)
        ticks = self.answers.of(np.arange(len(self.corpus)), class_ids)
        return np.where((ticks == UNKNOWN) & ~present[:, None], predicted, ticks == YES)

    def without_copies(self, positions: Ints) -> Ints:
        """Return the first of these documents for each text and class, in the order given."""
        pairs = np.column_stack([self.corpus.rows[positions], self.labels.classes[positions]])
        keys = pairs @ [len(self.classes.current), 1]
        return positions[np.sort(np.unique(keys, return_index=True)[1])]

    def has_class(self, class_id: int) -> Bools:
        """Return whether each document has been given a class."""
        if not self.multi_label:
            has: Bools = self.labels.classes == class_id
            return has
        return self.about(class_id).has_class(class_id)

    def class_sizes(self, positions: Ints) -> dict[int, int]:
        """Return how many of some documents have each class, by its id."""
        class_ids = self.classes.ids_by_name
        if self.multi_label:
            sizes = (self.answers.of(positions, class_ids) == YES).sum(axis=0)
        else:
            given = self.labels.classes[positions]
            sizes = np.bincount(given[given != NONE], minlength=self.classes.next_id)[class_ids]
        return dict(zip(class_ids.tolist(), sizes.tolist(), strict=True))

    def class_ids_of(self, position: int, tick: int = YES) -> list[int]:
        """Return the classes that a document has, or those with another tick, in order of name."""
        if not self.multi_label:
            own = [int(self.labels.classes[position])] if self.labels.present[position] else []
            if own and tick == NO:
                return [entry.id for entry in self.classes.by_name if entry.id not in own]
            return own if tick == YES else []
        class_ids = self.classes.ids_by_name
        ids: list[int] = class_ids[
            self.answers.of(np.array([position]), class_ids)[0] == tick
        ].tolist()
        return ids

    def known_ticks(self, position: int) -> dict[int, int]:
        """Return a document's yes or no for each class that is not unknown, by class id."""
        return {id_: tick for tick in (YES, NO) for id_ in self.class_ids_of(position, tick)}

    def answer_names(self, position: int) -> tuple[list[str] | None, list[str]]:
        """Return a document's classes, or None if it is not labeled, and those that are unknown."""
        if not (self.labels.present[position] or self.partly_labeled[position]):
            return None, []
        yes, unknown = (self.class_ids_of(position, tick) for tick in (YES, UNKNOWN))
        return [*map(self.classes.name, yes)], [*map(self.classes.name, unknown)]

    def label_name(self, position: int) -> str | None:
        """Return a document's label as it is shown: its class, or its classes with commas."""
        class_ids = self.class_ids_of(position)
        return self.shown(class_ids) if class_ids or self.labels.present[position] else None

    def shown(self, class_ids: list[int]) -> str:
        return ", ".join(map(self.classes.name, class_ids)) or NONE_APPLIES

    @property
    def voted(self) -> Ints:
        """The positions of the labeled and unlabeled documents that anyone has voted on."""
        positions = np.unique(self.votes.positions)
        return np.extract(self.corpus.is_example[positions], positions)

    def votes_on(self, position: int) -> dict[str, list[int]]:
        """Return the classes that each annotator gave a document. A ruling is no vote."""
        votes, class_ids = self.votes, self.classes.ids_by_name
        chosen = votes.on(position)
        chosen = chosen[(votes.classes[chosen] != NONE) & (votes.sources[chosen] != Source.RULING)]
        has = self.ticks_of_votes(chosen) == YES
        names = [self.log.annotators[number] for number in votes.annotators[chosen]]
        return {name: class_ids[row].tolist() for name, row in zip(names, has, strict=True)}

    def ticks_of_votes(self, chosen: Ints) -> Ticks:
        """Return a row for each of some votes, with a column for each class in order of name."""
        votes, class_ids = self.votes, self.classes.ids_by_name
        if self.multi_label:
            return ticks_of(self.log, self.classes, votes.events[chosen])[:, class_ids]
        return np.equal.outer(votes.classes[chosen], class_ids).astype(np.int8)

    def voted_by_others(self, annotator: str) -> Bools:
        """Return whether someone else has read and labeled each document."""
        votes = self.votes
        return votes.on_documents(
            ~self.log.by(annotator)[votes.events] & (votes.sources != Source.BULK)
        )

    def awaits_ruling(self, document_id: int) -> bool:
        """Return whether one more vote would not do: on a dispute, a ruling or a file's votes."""
        position = self.corpus.example_position(document_id)
        if len(self.log.annotators) < 2:
            return False
        sources = self.votes.sources[self.votes.on(position)]
        return bool(
            self.labels.disputed[position]
            or np.isin(sources, (Source.IMPORTED, Source.RULING)).any()
        )

    def of(self, annotator: str) -> "State":
        """Return the question with one annotator's own labels and skips, and no one else's."""
        if set(self.log.annotators) <= {annotator} == {OWNER_NAME}:
            return self
        own = replace(self, log=replace(self.log, only=annotator), guesses=NO_GUESSES, parent=self)
        return self._views.setdefault(annotator, own)

    def about(self, class_id: int) -> "State":
        """Return the question with one class for each document: itself, or one against the rest."""
        if not self.multi_label:
            return self
        view = replace(self, guesses=NO_GUESSES, parent=self, asked_class=class_id, level=None)
        return self._views.setdefault(class_id, view)

    def at_level(self, level: int | None) -> "State":
        """Return the question with each class merged into its ancestor at a level. 1 is the top."""
        if level is not None and level not in range(1, MAX_LEVELS + 1):
            raise SemisupError(
                f"{level!r} is no level. Give 1 for the top parents, up to {MAX_LEVELS}, or none."
            )
        if level is None or level >= self.classes.depth:
            return self
        view = replace(self, parent=self, level=int(level))
        return self._views.setdefault((level,), view)

    @cached_property
    def _views(self) -> dict[Hashable, "State"]:
        return {}

    def row_label_name(self, row: int) -> str | None:
        return self.label_name(int(self._row_positions[row]))

    @cached_property
    def _row_positions(self) -> Ints:
        return self.labels.row_positions(self.corpus)

    def how(self, position: int) -> str | None:
        """Return how a document got its label, in a word."""
        return "partial" if self.partly_labeled[position] else self.labels.how(position)

    @property
    def whole(self) -> "State":
        """The question with all its classes, which differs only for what `about` returns."""
        return self.parent if self.parent and self.asked_class is not None else self

    @property
    def rest(self) -> Class:
        """The class that stands for all others, in what `about` returns."""
        return self.classes.by_id[self.whole.classes.next_id]

    def until(self, n_events: int) -> "State":
        """Return the question as it was after so many events."""
        log = self.log.until(n_events)
        then = replace(self, log=log, parent=None, asked_class=None, level=None).at_level(
            self.level
        )
        return then if self.asked_class is None else then.about(self.asked_class)
