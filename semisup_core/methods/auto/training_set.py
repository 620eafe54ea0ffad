"""What `auto` learns from, the labeled rows and the hints in each view, and a scorer of views."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from semisup_core.arrays import UNKNOWN, YES, Floats, Ints, Matrix
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.training import Training, informative_hints
from semisup_core.space.views import Texts, View

Views = dict[str, Matrix]
"""The same texts in each view, by the view's name."""


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: dict[str, Floats]
    """Columns × classes for each view."""
    intercept: Floats

    def __call__(self, views: Views) -> Floats:
        terms = (views[name] @ weights for name, weights in self.weights.items())
        return sum(terms, self.intercept)


def rows_of(views: Views, rows: Ints) -> Views:
    return {name: matrix[rows] for name, matrix in views.items()}


def stacked(upper: Views, lower: Views) -> Views:
    return {
        name: sparse.vstack([matrix, sparse.csr_array(lower[name])])
        if sparse.issparse(matrix)
        else np.vstack([matrix, lower[name]])
        for name, matrix in upper.items()
    }


def spread(scores: Floats) -> float:
    """Return the root mean square distance of scores from their row's mean."""
    deviations = centred(scores)
    return max(float(np.sqrt(np.vdot(deviations, deviations) / scores.size)), 1e-4)


def centred(scores: Floats) -> Floats:
    """Return the rows less their means, by a product, which is quicker than short sums."""
    width = scores.shape[1]
    return scores - scores @ np.full((width, 1), 1 / width, scores.dtype)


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
    checks: Ints = field(default_factory=lambda: np.arange(0))
    """The rows that are a random sample, which cross-validation goes by where it can."""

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
        return self.sample_weights * (n_labels[self.classes] > 1) * is_label

    @property
    def trust_in_checks(self) -> float:
        return len(self.checks) ** 2 / (len(self.checks) ** 2 + self.params.half_trusted_checks**2)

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
    checks = np.flatnonzero(np.isin(training.labeled, training.checks) & ~training.bulk)
    return TrainingSet(
        views, classes, weights.astype(np.float32), len(labeled), training.n_classes, params, checks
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


@dataclass(frozen=True, eq=False)
class Cells:
    """One row for each label, and after them one for each hint."""

    views: Views
    targets: Floats
    weights: Floats
    """0 where it is unknown whether the class applies."""

    def take(self, rows: Ints) -> "Cells":
        return Cells(rows_of(self.views, rows), self.targets[rows], self.weights[rows])

    def with_row(self, views: Views, targets: Floats, weights: Floats) -> "Cells":
        return Cells(
            stacked(self.views, views),
            np.vstack([self.targets, targets], dtype=np.float32),
            np.vstack([self.weights, weights], dtype=np.float32),
        )


def cells_of(training: Training, features: dict[str, View[Any]], params: Parameters) -> Cells:
    known = training.ticks != UNKNOWN
    weights = known.astype(np.float32)
    for column in np.flatnonzero(known[training.bulk].any(axis=0)).tolist():
        weights[known[:, column], column] = label_weights(training.one_against_rest(column), params)
    hinted, hints = informative_hints(training.hints, training.space)
    hint_targets = params.hint_target * np.eye(training.n_classes)[hinted]
    return Cells(
        stacked_views(features, training.space.texts.take(training.labeled), hints),
        np.vstack([training.ticks == YES, hint_targets], dtype=np.float32),
        np.vstack([weights, np.ones_like(hint_targets)], dtype=np.float32),
    )
