"""Learning from unlabeled text: guess its classes, describe each class by its texts, guess again.

This is EM, started from the ridge's guesses, with two descriptions that correct each other: the
class's word counts (naive Bayes) and its mean position. Two things stop it running away. Guesses
stay soft, because scores are rescaled to a fixed spread in each round. And a class that grows is
held back, so that none swallows the others.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from semisup_core.arrays import Floats, Matrix, Sparse
from semisup_core.methods.auto.lessons import Lessons
from semisup_core.space.rows import unit_rows

COUNTED = {"words": 1.0, "phrases": 0.5}
"""The views that naive Bayes counts, and what one of their occurrences counts for."""
POSITION_SHARE = {False: 0.3, True: 1.0}
"""Without an encoder and with one. Without, positions mostly repeat what the words say."""
WHITENING_FLOOR = 0.02
ROUNDS = 7
SHARPNESS = 2.0
RESTRAINT = 0.9
PSEUDOCOUNT = 0.1
LABEL_WEIGHT = 3.0
"""How many guessed texts a labeled one counts for."""


@dataclass(frozen=True, eq=False)
class SelfTrained:
    weights: dict[str, Floats]
    """Columns × classes for each view."""
    intercept: Floats
    scores: Floats
    """The unlabeled texts' scores, which have a spread of about 1."""
    lesson_scores: Floats
    """Each lesson's scores, with itself taken out of its class. They flatter a little, since
    the guesses near it began from its label."""


def self_train(lessons: Lessons, unlabeled: dict[str, Matrix], scores: Floats) -> SelfTrained:
    """`scores` are the first guesses at the unlabeled texts' classes."""
    labels = ((lessons.targets > 0) * (LABEL_WEIGHT * lessons.trust[:, None])).astype(np.float32)
    words = _WordCounts(_joined(lessons.views), labels, _joined(unlabeled))
    places = _MeanPositions(lessons.views["position"], labels, unlabeled["position"])
    for _ in range(ROUNDS):
        guesses, _ = _restrained(scores / spread(scores))
        by_words, by_place = words.learn(guesses), places.learn(guesses)
        scales = 1 / spread(by_words), POSITION_SHARE["meaning" in lessons.views] / spread(by_place)
        scores = scales[0] * by_words + scales[1] * by_place

    word_scale, place_scale = (scale / spread(scores) for scale in scales)
    scores /= spread(scores)
    intercept = _restrained(scores)[1]
    ends = np.cumsum([lessons.views[name].shape[1] for name in COUNTED])
    blocks = zip(COUNTED.items(), np.split(words.weights, ends[:-1]), strict=True)
    weights = {name: word_scale * share * block for (name, share), block in blocks}
    weights["position"] = place_scale * places.weights
    own = word_scale * words.held_out() + place_scale * places.held_out()
    return SelfTrained(weights, intercept, scores + intercept, own + intercept)


def spread(scores: Floats) -> float:
    """How far a text's scores typically lie from their mean."""
    return max(float(np.sqrt(scores.var(axis=1).mean())), 1e-4)


class _WordCounts:
    def __init__(self, taught: Sparse, labels: Floats, unlabeled: Sparse) -> None:
        self.taught, self.labels, self.unlabeled = taught, labels, unlabeled
        self.known = taught.T @ labels + PSEUDOCOUNT

    def learn(self, guesses: Floats) -> Floats:
        """Count with these guesses, and score the unlabeled texts anew."""
        self.counts = self.known + self.unlabeled.T @ guesses
        self.weights = np.log(self.counts / self.counts.sum(axis=0))
        self.weights -= self.weights.mean(axis=1, keepdims=True)
        scores: Floats = self.unlabeled @ self.weights
        return scores

    def held_out(self) -> Floats:
        own = self.taught.tocoo()
        classes, added = self.labels.argmax(axis=1)[own.row], self.labels.max(axis=1)[own.row]
        counts = self.counts[own.col, classes]
        without = np.maximum(counts - added * own.data, PSEUDOCOUNT)
        scores: Floats = self.taught @ self.weights
        np.add.at(scores, (own.row, classes), own.data * np.log(without / counts))
        return scores


class _MeanPositions:
    """Cosines to the class means, after the corpus's widest axes are shrunk towards the rest."""

    def __init__(self, taught: Floats, labels: Floats, unlabeled: Floats) -> None:
        self.taught, self.labels, self.unlabeled = taught, labels, unlabeled
        self.known = labels.T @ taught
        variances = np.einsum("td,td->d", unlabeled, unlabeled) / len(unlabeled)
        self.shrink = (variances + WHITENING_FLOOR) ** -0.5

    def learn(self, guesses: Floats) -> Floats:
        self.sums = (self.known + guesses.T @ self.unlabeled) * self.shrink
        self.weights = (unit_rows(self.sums) * self.shrink).T
        scores: Floats = self.unlabeled @ self.weights
        return scores

    def held_out(self) -> Floats:
        classes, shrunk = self.labels.argmax(axis=1), self.taught * self.shrink
        without = self.sums[classes] - self.labels.max(axis=1, keepdims=True) * shrunk
        scores: Floats = self.taught @ self.weights
        scores[np.arange(len(classes)), classes] = np.sum(shrunk * unit_rows(without), axis=1)
        return scores


def _restrained(scores: Floats) -> tuple[Floats, Floats]:
    """Probabilities with large classes held back, and the shift in scores that does it."""
    odds = softmax(SHARPNESS * scores, axis=1) + 1e-12
    factors = np.ones(odds.shape[1], odds.dtype)
    for _ in range(5):
        sizes = (1 / (odds @ factors)) @ odds
        factors = (sizes / sizes.mean()) ** -RESTRAINT
    odds *= factors
    return odds / odds.sum(axis=1, keepdims=True), np.log(factors) / SHARPNESS


def _joined(views: dict[str, Matrix]) -> Sparse:
    return sparse.hstack([share * views[name] for name, share in COUNTED.items()], format="csr")
