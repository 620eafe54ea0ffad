"""A method fitted to a project's labels."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.multi_label import MultiPredictor
from semisup_core.methods.table import Method
from semisup_core.methods.training import Predictor, Training, thresholds_of
from semisup_core.models.scores import Scores
from semisup_core.models.teaching import training_for, training_key
from semisup_core.space.space import Space
from semisup_core.space.views import Texts
from semisup_core.store.derived.classes import Class
from semisup_core.store.state import State
from semisup_core.threads import one_blas_thread

BATCH, LEAST_BATCH = 20_000, 2_000


@dataclass(frozen=True, eq=False)
class Fit:
    """A method fitted to the labels of `state`."""

    method: Method
    state: State
    training: Training
    classes: list[Class]
    """The class of each column of probabilities, in order of name."""
    predictor: Predictor

    @cached_property
    def class_ids(self) -> Ints:
        return np.array([entry.id for entry in self.classes])

    @cached_property
    def scores(self) -> Scores[np.integer]:
        """The scores of every row of the corpus. Index them with `corpus.rows` for documents."""
        return self._scores(_corpus_probabilities(self.predictor, self.training.space))

    def score(self, texts: Texts) -> Scores[np.integer]:
        return self._scores(self.predictor.predict_proba(texts))

    def about(self, class_id: int) -> "Fit":
        """Return the fit with one class for each document: itself, or one against the rest."""
        if (state := self.state.about(class_id)) is self.state:
            return self
        if class_id not in self.class_ids:
            raise TooFewLabelsError("No text has this class yet. Give it to one, or describe it.")
        column = self.class_ids.tolist().index(class_id)
        return Fit(
            self.method,
            state,
            self.training.one_against_rest(column),
            [state.rest, self.classes[column]],
            cast(MultiPredictor, self.predictor).one_against_rest(column),
        )

    def refit(self, training: Training) -> Predictor:
        """Return the method fitted in the same way to other labels of the same classes."""
        if self.state.asked_class is None:
            return self.method.fit(training)
        return cast(MultiPredictor, self.method.fit(training.only(1))).one_against_rest(0)

    def _scores(self, probabilities: Floats) -> Scores[np.integer]:
        thresholds = thresholds_of(self.predictor)
        return Scores(probabilities, self.class_ids, thresholds, self.training.multi_label)


def fit_training(method: Method, state: State, training: Training, classes: list[Class]) -> Fit:
    return Fit(method, state, training, classes, method.fit(training))


def fit_method(method: Method, state: State, space: Space, earlier: Fit | None = None) -> Fit:
    """Fit to all the labels. `earlier` is reused if it had the same."""
    training, classes = training_for(method, state, space)
    if (
        earlier
        and earlier.training.space is space
        and training_key(earlier.training) == training_key(training)
    ):
        return replace(earlier, state=state, classes=classes)
    return fit_training(method, state, training, classes)


def fit_one_class(method: Method, state: State, class_id: int, space: Space) -> Fit:
    """Fit one of several classes alone, as a method without a shared fit does."""
    training, classes = training_for(method, state, space)
    if class_id not in (class_ids := [entry.id for entry in classes]):
        raise TooFewLabelsError("No text has this class yet. Give it to one.")
    column = class_ids.index(class_id)
    return fit_training(method, state, training.only(column), [classes[column]]).about(class_id)


def _corpus_probabilities(predictor: Predictor, space: Space) -> Floats:
    n = space.n_examples
    size = min(BATCH, max(n // 2 + 1, LEAST_BATCH))
    batches = (space.texts.take(slice(at, min(at + size, n))) for at in range(0, n, size))
    with one_blas_thread(), ThreadPoolExecutor(2) as threads:
        return np.concatenate([*threads.map(predictor.predict_proba, batches)])
