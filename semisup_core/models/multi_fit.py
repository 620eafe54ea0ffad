"""From the labels of a several-class project to a fitted method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import NO, YES, Floats, Ints
from semisup_core.methods.multi_label import MultiPredictor, MultiTraining
from semisup_core.methods.table import Method
from semisup_core.methods.training import thresholds_of
from semisup_core.models.fit import (
    Fit,
    TooFewLabelsError,
    corpus_probabilities,
    learnable_classes,
    other_rows,
)
from semisup_core.models.scores import MultiScores
from semisup_core.space.space import Space
from semisup_core.space.views import Texts
from semisup_core.store.classes import Class
from semisup_core.store.state import OneClass, State


@dataclass(frozen=True, eq=False)
class MultiFit:
    """A method fitted to the labels of `state`. Its members answer to those of `Fit`."""

    method: Method
    state: State
    training: MultiTraining
    classes: list[Class]
    predictor: MultiPredictor

    @cached_property
    def class_ids(self) -> Ints:
        return np.array([entry.id for entry in self.classes])

    @cached_property
    def scores(self) -> MultiScores[np.integer]:
        return self._scores(corpus_probabilities(self.predictor, self.training.space))

    def score(self, texts: Texts) -> MultiScores[np.integer]:
        return self._scores(self.predictor.predict_proba(texts))

    def _scores(self, probabilities: Floats) -> MultiScores[np.integer]:
        return MultiScores(probabilities, self.class_ids, thresholds_of(self.predictor))

    def about(self, question: OneClass) -> Fit:
        """Return the part of the fit that decides whether one class applies."""
        if question.class_id not in self.class_ids:
            raise TooFewLabelsError("No text has this class yet. Give it to one, or describe it.")
        column = self.class_ids.tolist().index(question.class_id)
        training, classes = (
            self.training.one_against_rest(column),
            [question.rest, self.classes[column]],
        )
        return Fit(
            self.method, question, training, classes, self.predictor.one_against_rest(column)
        )


def make_multi_training(
    method: Method, state: State, space: Space, positions: Ints
) -> tuple[MultiTraining, list[Class]]:
    takes_hints = method.takes_hints and space.has_words
    class_ids = np.arange(state.classes.next_id)
    ticks = state.answers.of_texts(state.corpus, positions, class_ids)
    taught = class_ids[(ticks == YES).any(axis=0)]
    classes = learnable_classes(state, space, taught, takes_hints=takes_hints)
    ticks = ticks[:, [entry.id for entry in classes]]
    if not classes or (len(classes) == 1 and NO not in ticks):
        raise TooFewLabelsError(
            "Training needs at least two classes, or texts with and without one, outside the "
            "checks. Label some more texts."
        )
    labeled = state.corpus.rows[positions]
    training = MultiTraining(
        space,
        labeled,
        ticks,
        ~state.labels.protected[positions],
        *other_rows(state, space, labeled),
        hints=tuple(entry.hint for entry in classes) if takes_hints else (),
    )
    return training, classes
