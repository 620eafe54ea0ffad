"""From the labels of a several-class project to a fitted method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import NO, YES, Ints
from semisup_core.methods.multi_label import MultiPredictor, MultiTraining
from semisup_core.methods.table import Method
from semisup_core.models.fit import (
    Fit,
    TooFewLabelsError,
    corpus_probabilities,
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
        return MultiScores(
            corpus_probabilities(self.predictor, self.training.space), self.class_ids
        )

    def score(self, texts: Texts) -> MultiScores[np.integer]:
        return MultiScores(self.predictor.predict_proba(texts), self.class_ids)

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
    entries = sorted(state.classes.by_id.values(), key=lambda entry: entry.name)
    ticks = state.answers.of(positions, np.array([entry.id for entry in entries], np.int64))
    takes_hints = method.takes_hints and space.has_words
    is_hinted = [takes_hints and entry.keywords is not None for entry in entries]
    columns = np.flatnonzero((ticks == YES).any(axis=0) | np.array(is_hinted, bool))
    if not len(columns) or (len(columns) == 1 and NO not in ticks[:, columns]):
        raise TooFewLabelsError(
            "Training needs at least two classes, or texts with and without one, outside the "
            "checks. Label some more texts."
        )
    classes, labeled = [entries[column] for column in columns], state.corpus.rows[positions]
    training = MultiTraining(
        space,
        labeled,
        ticks[:, columns],
        ~state.labels.protected[positions],
        *other_rows(state, space, labeled),
        hints=tuple(entry.hint for entry in classes) if takes_hints else (),
    )
    return training, classes
