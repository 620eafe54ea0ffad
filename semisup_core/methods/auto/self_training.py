"""Learning words from unlabeled text: guess its classes, count its words, and guess again.

This is EM with naive Bayes, started from the ridge's guesses. Two things stop it running away.
Guesses stay soft, because scores are rescaled to a fixed spread in each round. And a class that
grows is held back, so that none swallows the others.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from semisup_core.arrays import Floats, Matrix, Sparse
from semisup_core.methods.auto.lessons import Lessons

SHARES = {"words": 1.0, "phrases": 0.5}
ROUNDS = 6
SHARPNESS = 2.0
RESTRAINT = 0.9
PSEUDOCOUNT = 0.1
LABEL_WEIGHT = 3.0
"""How many guessed texts a labeled one counts for."""


@dataclass(frozen=True, eq=False)
class Counted:
    weights: dict[str, Floats]
    """Columns × classes for each view, scaled so that the scores have a spread of 1."""
    intercept: Floats
    held_out_scores: Floats
    """Each lesson's scores with its own words taken out of the counts."""


def self_train(lessons: Lessons, unlabeled: dict[str, Matrix], scores: Floats) -> Counted:
    """`scores` are the first guesses at the unlabeled texts' classes."""
    taught, guessed = _joined(lessons.views), _joined(unlabeled)
    label_weights = LABEL_WEIGHT * lessons.trust
    known_counts = taught.T @ ((lessons.targets > 0) * label_weights[:, None]) + PSEUDOCOUNT
    for _ in range(ROUNDS):
        guesses, _ = _restrained(scores / spread(scores))
        counts = known_counts + guessed.T @ guesses
        weights = np.log(counts / counts.sum(axis=0))
        scores = guessed @ weights

    weights -= weights.mean(axis=1, keepdims=True)
    own = taught.tocoo()
    with_own = counts[own.col, lessons.classes[own.row]]
    without = np.maximum(with_own - label_weights[own.row] * own.data, PSEUDOCOUNT)
    held_out = taught @ weights
    np.add.at(held_out, (own.row, lessons.classes[own.row]), own.data * np.log(without / with_own))

    scale = spread(scores)
    intercept = _restrained(scores / scale)[1]
    ends = np.cumsum([lessons.views[name].shape[1] for name in SHARES])
    blocks = zip(SHARES.items(), np.split(weights, ends[:-1]), strict=True)
    by_view = {name: share / scale * block for (name, share), block in blocks}
    return Counted(by_view, intercept, held_out / scale + intercept)


def spread(scores: Floats) -> float:
    """How far a text's scores typically lie from their mean."""
    return max(float(np.sqrt(scores.var(axis=1).mean())), 1e-4)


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
    return sparse.hstack([share * views[name] for name, share in SHARES.items()], format="csr")
