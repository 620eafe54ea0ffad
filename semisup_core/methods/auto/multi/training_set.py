"""The training set of `auto` for several classes: a target and a weight for each row and class."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from semisup_core.arrays import UNKNOWN, YES, Floats, Ints
from semisup_core.methods.auto.parameters import Parameters
from semisup_core.methods.auto.scorer import Views, rows_of, stacked
from semisup_core.methods.auto.training_set import label_weights, stacked_views
from semisup_core.methods.training import Training
from semisup_core.space.text.hints import informative_hints
from semisup_core.space.views import View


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
