"""Several classes for one document, by learning each class against the rest."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from semisup_core.arrays import NO, YES, Floats
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.training import Predictor, Training
from semisup_core.records import record
from semisup_core.space.views import Texts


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
