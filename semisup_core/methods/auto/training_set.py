"""The training set of `auto`: the labeled rows and the hints, each with a sample weight."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.scorer import Views, rows_of, stacked
from semisup_core.methods.training import Training
from semisup_core.space.text.hints import informative_hints
from semisup_core.space.views import Texts, View


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """One row for each label, and after them one for each hint."""

    views: Views
    classes: Ints
    sample_weights: Floats
    """1 for a typed label, and less for weaker evidence."""
    n_labeled: int
    n_classes: int
    params: Parameters = DEFAULTS

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def targets(self) -> Floats:
        """The one-hot classes, centred so that each row adds up to zero."""
        targets = np.full((len(self), self.n_classes), -1 / self.n_classes, np.float32)
        targets[np.arange(len(self)), self.classes] += 1
        return targets

    @cached_property
    def validation_weights(self) -> Floats:
        """Each row's weight in cross-validation: 0 for a hint, or the only label of its class."""
        n_labels = np.bincount(self.classes[: self.n_labeled], minlength=self.n_classes)
        is_label = np.arange(len(self)) < self.n_labeled
        weights: Floats = self.sample_weights * (n_labels[self.classes] > 1) * is_label
        return weights

    def take(self, rows: Ints) -> "TrainingSet":
        """Return the training set of these rows, which must be in rising order."""
        views, n_labeled = rows_of(self.views, rows), int(np.sum(rows < self.n_labeled))
        classes, weights = self.classes[rows], self.sample_weights[rows]
        return TrainingSet(views, classes, weights, n_labeled, self.n_classes, self.params)

    def without(self, rows: Ints) -> "TrainingSet":
        return self.take(np.setdiff1d(np.arange(len(self)), rows))


def training_set_of(training: Training, params: Parameters = DEFAULTS) -> TrainingSet:
    hinted_classes, hints = informative_hints(training.hints, training.space)
    labeled = training.space.texts.take(training.labeled)
    views = stacked_views(training.space.features.by_name, labeled, hints)
    classes = np.r_[training.classes, hinted_classes].astype(np.int64)
    weights = np.r_[label_weights(training, params), np.full(len(hints), params.hint_weight)]
    return TrainingSet(
        views, classes, weights.astype(np.float32), len(labeled), training.n_classes, params
    )


def stacked_views(features: dict[str, View[Any]], labeled: Texts, hints: Texts) -> Views:
    """Return the labeled texts, and under them the hints, in each of the views."""
    views = {name: labeled[view] for name, view in features.items()}
    if len(hints):
        views = stacked(views, {name: hints[view] for name, view in features.items()})
    return views


def label_weights(training: Training, params: Parameters = DEFAULTS) -> Floats:
    """Return each label's weight. Bulk labels repeat each other, so n of a class count as √n.

    They count for more as labels come to cover the corpus, and so to stand for it.
    """
    n_bulk = np.bincount(training.classes, training.bulk)[training.classes]
    worth = np.sqrt(np.maximum(1 / np.maximum(n_bulk, 1), training.coverage))
    return np.where(training.bulk, params.bulk_weight * worth, 1)
