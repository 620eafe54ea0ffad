"""The fitted `auto`: a sum of linear parts, and what they say about a prediction."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from semisup_core.arrays import Bools, Floats
from semisup_core.methods.auto.lessons import lessons_of
from semisup_core.methods.auto.ridge import Weights, similarity
from semisup_core.methods.training import Training
from semisup_core.records import record
from semisup_core.space.views import Texts, View

FROM_UNLABELED = ("topics", "smoothed", "neighbours", "guessed words", "guessed phrases", "guessed position")
"""The parts that unlabeled and background text shape."""


@record("auto-part")
class Part:
    name: str
    view: View[Any]
    weights: Floats
    """The view's columns × classes, in log odds."""
    share: float = 0.0
    """The view's weight in the similarity of two texts. Self-trained parts have none."""

    def scores(self, texts: Texts) -> Floats:
        scores: Floats = texts[self.view] @ self.weights
        return scores


@record("auto")
class Auto:
    parts: tuple[Part, ...]
    intercept: Floats
    ridge_intercept: Floats
    """What the labels alone put into `intercept`."""
    noise: float
    sharpness: float
    """What turned the ridge's scores into log odds."""

    def predict_proba(self, texts: Texts) -> Floats:
        probabilities: Floats = softmax(self.scores(texts), axis=1)
        return probabilities

    def scores(self, texts: Texts) -> Floats:
        """Log odds: the sum of `part_scores` and `intercept`, or zero where nothing is known."""
        scores = np.zeros((len(texts), len(self.intercept)))
        for part in self.parts:
            scores += part.scores(texts)
        return scores + self._knows(texts)[:, None] * self.intercept

    def part_scores(self, texts: Texts) -> dict[str, Floats]:
        """Texts × classes for each part. The encoder's own is "meaning"."""
        return {part.name: part.scores(texts) for part in self.parts}

    def reliance(self, texts: Texts) -> dict[str, float]:
        """Each part's share in how these texts' scores differ. The shares add up to 1."""
        varying = {name: s - s.mean(axis=0) for name, s in self.part_scores(texts).items()}
        total = sum(varying.values())
        carried = np.array([max(np.sum(scores * total), 0) for scores in varying.values()])
        return dict(zip(varying, (carried / (carried.sum() or 1)).tolist(), strict=True))

    def influence(self, training: Training, texts: Texts, column: int) -> Floats:
        """What each of `training.labeled` adds to each text's log odds of one class.

        With the hints' terms, a row adds up to the parts that aren't self-trained and
        `ridge_intercept`. The model keeps no examples, so it needs the `training` it had.
        """
        lessons = lessons_of(training)
        parts = [part for part in self.parts if part.share]
        fitted = sum(lessons.views[part.name] @ part.weights[:, column] for part in parts)
        # At the ridge's optimum, a lesson's coefficient is its residual over its noise.
        residuals = self.sharpness * lessons.targets[:, column] - fitted
        coefficients = (residuals - self.ridge_intercept[column]) * lessons.trust / self.noise
        weights = Weights({part.name: part.share for part in parts}, self.noise)
        views = {part.name: texts[part.view] for part in parts}
        terms: Floats = similarity(views, lessons.views, weights) * coefficients
        return terms[:, : lessons.n_labeled]

    def _knows(self, texts: Texts) -> Bools:
        return np.any([_nonzero(texts[part.view]) for part in self.parts], axis=0)


def _nonzero(matrix: Any) -> Any:
    return matrix.count_nonzero(axis=1) > 0 if sparse.issparse(matrix) else matrix.any(axis=1)
