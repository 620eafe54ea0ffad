"""Learning from unlabeled text: guess its classes, describe each class by its texts, guess again.

This is EM, started from the ridge's guesses, with two descriptions that correct each other: the
class's word counts (naive Bayes) and its mean position. Two things stop it running away. Guesses
stay soft, because scores are rescaled to a fixed spread in each round. And a class that outgrows
its estimated size is held back, so that none swallows the others.
"""

import numpy as np
from scipy import sparse

from semisup_core.arrays import Bools, Floats, Sparse
from semisup_core.methods.auto.lessons import Lessons
from semisup_core.methods.auto.scorer import Scorer, Views, centred, rows_of, spread

COUNTED = {"words": 1.0, "phrases": 0.5}
"""The views that naive Bayes counts, and what one of their occurrences counts for."""
POSITION_SHARE = {False: 0.25, True: 0.6}
"""Without an encoder and with one. Without, positions mostly repeat what the words say."""
WHITENING_FLOOR = 0.004
SHARPNESS = 2.5
RESTRAINT = 0.9
PSEUDOCOUNT = 0.05
LABEL_WEIGHT = 8.0
"""How many guessed texts a labeled one counts for."""


class Unlabeled:
    """Texts to learn from, made ready once for any number of fits."""

    def __init__(self, views: Views, examples: Bools) -> None:
        self.views, self.examples = views, examples
        # Background has its own lengths and class sizes, so only examples are measured.
        self.measured = examples if examples.any() else ~examples
        self.example_share = float(examples.mean())
        self.words = _joined(views)
        self.lengths = self.words.sum(axis=1)
        self.positions: Floats = views["position"]
        variances = np.einsum("td,td->d", self.positions, self.positions) / len(self.positions)
        # A few texts leave most axes unused by chance, and those must not be magnified.
        self.shrink = (variances + max(WHITENING_FLOOR, 1 / len(self.positions))) ** -0.5

    def sample(self, n: int) -> "Unlabeled":
        rows = np.random.default_rng(0).permutation(len(self.examples))[:n]
        return Unlabeled(rows_of(self.views, rows), self.examples[rows])

    def spread(self, scores: Floats) -> float:
        return spread(scores[self.measured])

    def restrained(self, scores: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """Probabilities with each class drawn towards its size, and the shift in scores for it."""
        odds = np.exp(np.clip(SHARPNESS * centred(scores) / self.spread(scores), -25, 50))
        measured, factors = odds[self.measured], np.ones(odds.shape[1], odds.dtype)
        for _ in range(5 if self.example_share else 0):
            guessed = (1 / (measured @ factors)) @ measured
            factors = ((guessed / guessed.sum() / sizes) ** -RESTRAINT).astype(odds.dtype)
        odds *= np.outer(1 / (odds @ factors), factors)
        # The shift offsets what the examples' own guesses taught, so it is as large as their part.
        return odds, self.example_share * np.log(factors) / SHARPNESS


def self_train(
    lessons: Lessons, unlabeled: Unlabeled, scores: Floats, sizes: Floats, rounds: int
) -> Scorer:
    """`scores` are the first guesses at the unlabeled texts. The result's have a spread of 1."""
    labels = ((lessons.targets > 0) * (LABEL_WEIGHT * lessons.trust[:, None])).astype(np.float32)
    words = _WordCounts(_joined(lessons.views), labels, unlabeled)
    places = _MeanPositions(lessons.views["position"], labels, unlabeled)
    place_share = POSITION_SHARE["meaning" in lessons.views]
    for _ in range(rounds):
        guesses, _ = unlabeled.restrained(scores, sizes)
        by_words, by_place = words.learn(guesses), places.learn(guesses)
        scales = 1 / unlabeled.spread(by_words), place_share / unlabeled.spread(by_place)
        scores = scales[0] * by_words + scales[1] * by_place

    word_scale, place_scale = (scale / unlabeled.spread(scores) for scale in scales)
    ends = np.cumsum([lessons.views[name].shape[1] for name in COUNTED])
    blocks = zip(COUNTED.items(), np.split(words.weights(), ends[:-1]), strict=True)
    weights = {name: word_scale * share * block for (name, share), block in blocks}
    weights["position"] = place_scale * places.weights
    return Scorer(weights, unlabeled.restrained(scores, sizes)[1])


class _WordCounts:
    def __init__(self, taught: Sparse, labels: Floats, unlabeled: Unlabeled) -> None:
        self.unlabeled = unlabeled
        self.known = taught.T @ labels + PSEUDOCOUNT
        self.known_totals = taught.sum(axis=1) @ labels + PSEUDOCOUNT * taught.shape[1]

    def learn(self, guesses: Floats) -> Floats:
        """Count with these guesses, and score the unlabeled texts anew."""
        words, lengths = self.unlabeled.words, self.unlabeled.lengths
        counts = words.T @ guesses
        counts += self.known
        self.log_counts = np.log(counts, out=counts)
        self.log_totals = np.log(self.known_totals + lengths @ guesses)
        return centred(words @ self.log_counts - np.outer(lengths, self.log_totals))

    def weights(self) -> Floats:
        return centred(self.log_counts - self.log_totals)


class _MeanPositions:
    """Cosines to the class means, after the corpus's widest axes are shrunk towards the rest."""

    def __init__(self, taught: Floats, labels: Floats, unlabeled: Unlabeled) -> None:
        self.unlabeled = unlabeled
        self.known = labels.T @ taught

    def learn(self, guesses: Floats) -> Floats:
        positions, shrink = self.unlabeled.positions, self.unlabeled.shrink
        means = (self.known + guesses.T @ positions) * shrink
        self.weights = (means * shrink / (np.linalg.norm(means, axis=1, keepdims=True) + 1e-12)).T
        scores: Floats = positions @ self.weights
        return scores


def _joined(views: Views) -> Sparse:
    return sparse.hstack([share * views[name] for name, share in COUNTED.items()], format="csr")
