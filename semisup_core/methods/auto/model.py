"""The fitted `auto`: a sum of linear parts, and what they say about a prediction."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import Floats
from semisup_core.methods.auto.calibration import Calibration
from semisup_core.methods.auto.ridge import Weights, similarity
from semisup_core.methods.auto.training_set import training_set_of
from semisup_core.methods.training import Training
from semisup_core.records import record
from semisup_core.space.views import Texts, View


@record
class Part:
    name: str
    view: View[Any]
    weights: Floats
    """The view's columns × classes, in log odds."""
    share: float = 0.0
    """The view's weight in the similarity of two texts. Self-trained parts have none."""


@record
class Auto:
    parts: tuple[Part, ...]
    intercept: Floats
    ridge_intercept: Floats
    """What the labels alone put into `intercept`."""
    noise: float
    sharpness: float
    """The multiplier that turned the ridge's scores into log odds."""
    calibration: Calibration | None = None
    """None in older model files."""

    def predict_proba(self, texts: Texts) -> Floats:
        if self.calibration:
            return self.calibration.probabilities(self.scores(texts))
        probabilities: Floats = softmax(self.scores(texts), axis=1)
        return probabilities

    def scores(self, texts: Texts) -> Floats:
        """Return each row's log odds, which are zeros if nothing in the row is known."""
        scores = np.zeros((len(texts), len(self.intercept)))
        for view, weights in self._by_view.items():
            scores += texts[view] @ weights
        return scores + np.outer(scores.any(axis=1), self.intercept)

    def influence(self, training: Training, texts: Texts, column: int) -> Floats:
        """Return what each of `training.labeled` adds to each text's log odds of one class.

        With the hints' terms, a row adds up to the parts that aren't self-trained and
        `ridge_intercept`. The model keeps no examples, so it needs the `training` it had.
        """
        train = training_set_of(training)
        parts = [part for part in self.parts if part.share]
        fitted = sum(train.views[part.name] @ part.weights[:, column] for part in parts)
        # At the ridge's optimum, a label's coefficient is its residual over its noise.
        residuals = (
            self.sharpness * train.targets[:, column] - fitted - self.ridge_intercept[column]
        )
        coefficients = residuals * train.sample_weights / self.noise
        weights = Weights({part.name: part.share for part in parts}, self.noise)
        views = {part.name: texts[part.view] for part in parts}
        terms: Floats = similarity(views, train.views, weights) * coefficients
        return terms[:, : train.n_labeled]

    @cached_property
    def _by_view(self) -> dict[View[Any], Floats]:
        weights: dict[View[Any], Floats] = {}
        for part in self.parts:
            weights[part.view] = weights.get(part.view, 0) + part.weights
        return weights
