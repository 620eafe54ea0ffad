"""From `auto`'s scores to probabilities that mean what they say.

A few labels can't tell how often a model is right, and chosen ones are the hardest texts. So the
chance that an answer is right is a logistic regression on signs that hold across corpora, which
`benchmarks/accuracy/calibration.py` fits. With many labels, or a few dozen checks, the
cross-validated scores take over.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit, softmax

from semisup_core.arrays import Floats
from semisup_core.methods.auto.training_set import TrainingSet, centred
from semisup_core.records import record

INTERCEPT, MARGIN, MARGIN_BY_LABELS, MARGIN_BY_UNEVENNESS, PEAK = -0.48, 2.62, 0.22, -3.39, 0.3
CLASSES = -0.2
LEAST_SLOPE = 0.3
MOST_RAISED = 2.0
"""Log odds for each unit of log margin. Where the labels show nothing, the margins are near 0."""
HALF_TRUSTED = 600
"""The labels at which the cross-validated scores count for half."""
UNSEEN, MOST_UNSEEN = 0.85, 0.45
"""Times the squared share of labels that are their class's only one, the share of the texts whose
class has not been met. It is Good and Turing's idea, lowered since the queue spreads its labels."""
COLDEST, HOTTEST, STEPS = 0.02, 30.0, 6


@record
class Calibration:
    intercept: float
    slope: float
    peak_slope: float
    trust: float
    """The share of the scores' own log odds."""
    seen: float

    def probabilities(self, scores: Floats) -> Floats:
        """Return the softmax of each row at the temperature that gives its answer's chance."""
        others, margins, peaks = signs(scores)
        own = -np.log(np.exp(others).sum(axis=1) + 1e-300)
        guess = self.intercept + self.slope * margins + self.peak_slope * peaks
        guess = np.minimum(guess, own + MOST_RAISED * margins)
        chances = self.seen * expit(self.trust * own + (1 - self.trust) * guess)
        wanted, factors = -logit(chances.clip(1e-9, 1 - 1e-9)), np.ones(len(scores))
        nearest = others.max(axis=1)
        behind = others - nearest[:, None]
        for _ in range(STEPS):  # Newton's method, on a convex function.
            odds = np.exp(factors[:, None] * behind)
            total = odds.sum(axis=1)
            slopes = nearest + np.einsum("tc,tc->t", odds, behind) / total
            excess = factors * nearest + np.log(total) - wanted
            factors = (factors - excess / np.minimum(slopes, -1e-6)).clip(COLDEST, HOTTEST)
        probabilities: Floats = softmax(factors[:, None] * scores, axis=1)
        return probabilities


def signs(scores: Floats) -> tuple[Floats, Floats, Floats]:
    """Return how far the other classes trail each answer, its log margin, and how it stands out."""
    ordered = np.partition(scores, -1, axis=1)
    # By column, since sums and maxima along short rows are slow.
    others = np.asfortranarray(ordered[:, :-1] - ordered[:, -1:])
    margins = -others.max(axis=1)
    peaks = margins / (np.linalg.norm(centred(scores), axis=1) + 1e-3) * np.log(scores.shape[1])
    return others, np.log1p(margins), peaks


def circumstances(train: TrainingSet, scores: Floats) -> tuple[float, float]:
    """Return the log of the labels for each class, and how unevenly sure the `scores` are."""
    margins = signs(scores)[1]
    per_class = float(train.sample_weights.sum()) / train.n_classes
    return float(np.log(np.clip(per_class, 1, 100))), float(margins.std() / (margins.mean() + 1e-6))


def fit_calibration(train: TrainingSet, scores: Floats) -> Calibration:
    """`scores` are those of some unlabeled texts."""
    labels, unevenness = circumstances(train, scores)
    slope = max(MARGIN + MARGIN_BY_LABELS * labels + MARGIN_BY_UNEVENNESS * unevenness, LEAST_SLOPE)
    n_held_out = float(train.validation_weights.sum())
    trust = n_held_out**2 / (n_held_out**2 + HALF_TRUSTED**2)
    trust = max(trust, train.trust_in_checks)
    intercept = INTERCEPT + CLASSES * float(np.log(train.n_classes))
    calibration = Calibration(intercept, slope, PEAK, trust, seen=1.0)
    if not n_held_out or len(train) > train.n_labeled:
        return calibration  # Whoever gives one label a class, or describes them, knows the classes.
    alone = np.count_nonzero(np.bincount(train.classes) == 1) / len(train)
    return replace(calibration, seen=1 - min(UNSEEN * alone**2, MOST_UNSEEN))
