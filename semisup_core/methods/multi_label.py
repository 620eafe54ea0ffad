"""Several classes for one document: what a method is given, and one class against the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Floats, Ints, Ticks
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
    """Its probabilities are one for each class alone. A class applies from one half up."""

    def one_against_rest(self, column: int) -> Predictor:
        """Return the part that decides one class, with a column for no and one for yes."""


@record("one-against-rest")
class OneAgainstRest:
    predictors: tuple[Predictor, ...]

    def predict_proba(self, texts: Texts) -> Floats:
        return np.column_stack([each.predict_proba(texts)[:, 1] for each in self.predictors])

    def one_against_rest(self, column: int) -> Predictor:
        return self.predictors[column]


@record("never")
class Never:
    """Stands in for a class that no labeled text lacks yet, so that nothing can be learned."""

    def predict_proba(self, texts: Texts) -> Floats:
        return np.tile([1.0, 0.0], (len(texts), 1))


def fit_each(fit: Callable[[Training], Predictor], training: MultiTraining) -> OneAgainstRest:
    return OneAgainstRest(
        tuple(
            fit(training.one_against_rest(column)) if {YES, NO} <= set(ticks) else Never()
            for column, ticks in enumerate(training.ticks.T.tolist())
        )
    )
