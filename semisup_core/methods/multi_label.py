"""Several classes for one document: what a method is given, and one class against the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Floats, Ints, Ticks
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.training import Predictor, Training
from semisup_core.records import record
from semisup_core.space.space import Space
from semisup_core.space.views import Texts


@dataclass(frozen=True, eq=False)
class MultiTraining:
    """The labels so far, as rows of `space.texts`. Each class has a `YES` or a hint.

    The fields are those of `Training`, with `ticks` in place of `classes`.
    """

    space: Space
    labeled: Ints
    ticks: Ticks
    """A row for each labeled row and a column for each class, of `YES`, `NO` and `UNKNOWN`."""
    bulk: Bools
    unlabeled: Ints
    background: Ints
    hints: tuple[str, ...] = ()

    @classmethod
    def of_one(cls, question: Training) -> "MultiTraining":
        """Return the training set of the one class that `one_against_rest` asked about."""
        ticks = np.where(question.classes == 1, YES, NO).astype(np.int8)[:, None]
        others = question.unlabeled, question.background
        return cls(question.space, question.labeled, ticks, question.bulk, *others)

    @property
    def n_classes(self) -> int:
        return int(self.ticks.shape[1])

    def one_against_rest(self, column: int) -> Training:
        """Return the question whether one class applies, with class 0 for no and 1 for yes."""
        known = self.ticks[:, column] != UNKNOWN
        return Training(
            space=self.space,
            labeled=self.labeled[known],
            classes=(self.ticks[known, column] == YES).astype(np.int64),
            bulk=self.bulk[known],
            n_classes=2,
            unlabeled=np.union1d(self.unlabeled, self.labeled[~known]),
            background=self.background,
        )


class MultiPredictor(Predictor, Protocol):
    """Its probabilities are one for each class alone. A class applies from its threshold up."""

    def one_against_rest(self, column: int) -> Predictor:
        """Return the part that decides one class, with a column for no and one for yes."""


@record("one-against-rest")
class OneAgainstRest:
    predictors: tuple[Predictor, ...]

    def predict_proba(self, texts: Texts) -> Floats:
        return np.column_stack([each.predict_proba(texts)[:, 1] for each in self.predictors])

    def one_against_rest(self, column: int) -> Predictor:
        return self.predictors[column]


def fit_each(fit: Callable[[Training], Predictor], training: MultiTraining) -> OneAgainstRest:
    require_both_answers(training)
    columns = range(training.n_classes)
    return OneAgainstRest(tuple(fit(training.one_against_rest(column)) for column in columns))


def require_both_answers(training: MultiTraining) -> None:
    """Refuse labels from which some class can't be learned against the rest."""
    if not all((training.ticks == tick).any(axis=0).all() for tick in (YES, NO)):
        raise TooFewLabelsError(
            "This method learns each class from texts that have it and texts that don't, and a "
            "class has only one kind so far. Label a few more texts, or use Auto."
        )
