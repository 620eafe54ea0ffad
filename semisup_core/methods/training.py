"""What every method is given, and what it gives back.

A method with no fit of its own for several classes learns each class against the rest.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Floats, Ints, Ticks
from semisup_core.errors import TooFewLabelsError
from semisup_core.records import record
from semisup_core.space.space import Space
from semisup_core.space.text.words import is_informative, words_of
from semisup_core.space.views import Texts

NO_GUESS = -1


@dataclass(frozen=True, eq=False)
class Training:
    """The labels so far, as rows of `space.texts`.

    Each class has a label, an exemplar or a hint.
    """

    space: Space
    labeled: Ints
    classes: Ints
    """Each labeled row's class, from 0 to `n_classes - 1`, or with several its `ticks`."""
    bulk: Bools
    """Whether each label came from labeling many documents at once, unread."""
    n_classes: int
    unlabeled: Ints
    background: Ints
    checks: Ints = field(default_factory=lambda: np.arange(0))
    """Those of the labeled rows that are a random sample of the corpus."""
    hints: tuple[str, ...] = ()
    """Each class's name and keywords, or nothing. Only methods that take hints are given any."""
    guesses: Ints | None = None
    """Another model's class for each example, or `NO_GUESS`. Only `auto` reads them."""
    exemplars: Ints | None = None
    """The rows that stand for accepted themes, their classes, and the themes' sizes. For `auto`."""

    @property
    def multi_label(self) -> bool:
        return self.classes.ndim == 2

    @property
    def ticks(self) -> Ticks:
        """`YES`, `NO` or `UNKNOWN` for each labeled row and class."""
        if self.multi_label:
            return self.classes.astype(np.int8, copy=False)
        return np.eye(self.n_classes, dtype=np.int8)[self.classes]

    def one_against_rest(self, column: int) -> "Training":
        """Return the training set for whether one class applies, with 0 for no and 1 for yes."""
        ticks = self.ticks[:, column]
        known = ticks != UNKNOWN
        return Training(
            space=self.space,
            labeled=self.labeled[known],
            classes=(ticks[known] == YES).astype(np.int64),
            bulk=self.bulk[known],
            n_classes=2,
            unlabeled=np.union1d(self.unlabeled, self.labeled[~known]),
            background=self.background,
        )

    def only(self, column: int) -> "Training":
        """Return the training set with the ticks of one class, and none of the others."""
        ticks = self.ticks[:, [column]]
        return replace(self, classes=ticks, n_classes=1, hints=(), exemplars=None)

    def with_exemplars(self) -> "Training":
        """Return the training set with its exemplars as bulk labels."""
        if self.exemplars is None:
            return self
        rows, classes, _ = self.exemplars
        if self.multi_label:  # An exemplar lacks the other themes, and may have any other class.
            others = np.where(np.isin(np.arange(self.n_classes), classes), NO, UNKNOWN)
            classes = np.where(classes[:, None] == np.arange(self.n_classes), YES, others)
        return replace(
            self,
            labeled=np.r_[self.labeled, rows],
            classes=np.concatenate([self.classes, classes]).astype(self.classes.dtype),
            bulk=np.r_[self.bulk, np.ones(len(rows), bool)],
            unlabeled=np.setdiff1d(self.unlabeled, rows),
        )

    @property
    def coverage(self) -> float:
        """The share of the examples that are labeled."""
        return len(self.labeled) / max(len(self.labeled) + len(self.unlabeled), 1)


class Predictor(Protocol):
    """A fitted method: a record that holds only what it needs to classify new texts."""

    def predict_proba(self, texts: Texts) -> Floats:
        """Return one row of class probabilities for each text."""


def thresholds_of(predictor: Predictor) -> Floats | None:
    """Return the probability from which each class is given, if the predictor has its own.

    A rare class is worth giving at well under one half, or it would hardly ever be found.
    """
    return getattr(predictor, "thresholds", None)


def leads_of(probabilities: Floats, thresholds: Floats | None) -> Floats:
    """Return probabilities less any thresholds, so that the answer is the largest."""
    return probabilities if thresholds is None else probabilities - thresholds


class MultiPredictor(Predictor, Protocol):
    """Its probabilities are one for each class alone. A class applies from its threshold up."""

    def one_against_rest(self, column: int) -> Predictor:
        """Return the part that decides one class, with a column for no and one for yes."""


@record
class OneAgainstRest:
    predictors: tuple[Predictor, ...]

    def predict_proba(self, texts: Texts) -> Floats:
        return np.column_stack([each.predict_proba(texts)[:, 1] for each in self.predictors])

    def one_against_rest(self, column: int) -> Predictor:
        return self.predictors[column]


def fit_each(fit: Callable[[Training], Predictor], training: Training) -> OneAgainstRest:
    require_both_answers(training)
    columns = range(training.n_classes)
    return OneAgainstRest(tuple(fit(training.one_against_rest(column)) for column in columns))


def require_both_answers(training: Training) -> None:
    """Refuse labels from which some class can't be learned against the rest."""
    if not all((training.ticks == tick).any(axis=0).all() for tick in (YES, NO)):
        raise TooFewLabelsError(
            "This method learns each class from texts that have it and texts that don't, and a "
            "class has only one kind so far. Label a few more texts, or use Auto."
        )


def at_most(rows: Ints, limit: int) -> Ints:
    """Return a uniform sample of the rows, or all of them if they are within the limit."""
    if len(rows) <= limit:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, limit, replace=False))


def capped_labels(classes: Ints, limit: int) -> Ints:
    """Return about `limit` positions in `classes`. Each class keeps its share, or up to 20."""
    if len(classes) <= limit:
        return np.arange(len(classes))
    by_class = [np.flatnonzero(classes == label) for label in np.unique(classes)]
    kept = [at_most(rows, max(20, len(rows) * limit // len(classes))) for rows in by_class]
    return np.sort(np.concatenate(kept))


def informative_hints(hints: tuple[str, ...], space: Space) -> tuple[Ints, Texts]:
    """Return the classes whose hints say something, unlike "B" or "label_0", and those hints."""
    pieces = [hint.replace("_", " ").split() for hint in hints]
    uses = Counter(piece for hint in pieces for piece in set(hint))
    classes = [
        at
        for at, hint in enumerate(pieces)
        if any(
            uses[piece] < len(hints) and any(map(is_informative, words_of(piece))) for piece in hint
        )
    ]
    strings = tuple(" ".join(pieces[at]) for at in classes)
    # Kept with their views, which would otherwise be taken again for each new label.
    texts = space.memo.get(("hints", strings), lambda: Texts(strings))
    return np.array(classes, np.int64), texts
