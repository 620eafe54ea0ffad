"""Self-training: give unlabeled rows soft pseudo-labels, fit to those, and label them again.

This is EM, started from the ridge's scores, with two classifiers that correct each other: naive
Bayes on the counts, and the nearest centroid. Two things stop it running away. Pseudo-labels stay
soft, because scores are rescaled to a fixed spread in each round. And they are aligned with the
estimated class sizes, so that no class takes over the others.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from semisup_core.arrays import Bools, Floats, Sparse
from semisup_core.methods.auto.scorer import Scorer, Views, centred, rows_of, spread
from semisup_core.methods.auto.training_set import TrainingSet

COUNTED = {"words": 1.0, "phrases": 0.5, "levels": 1.0, "k-mers": 1.0}
"""What an occurrence counts for in naive Bayes. Phrases add word order, and repeat the words."""
CENTROID_SHARE = {False: 0.25, True: 1.0}
"""The centroids' weight beside naive Bayes, without an encoder and with one. More favours broad
subjects over single words. Without an encoder, positions mostly repeat what the words say."""
WHITENING_FLOOR = 0.004
"""Added to each axis's variance. Less brings out the fine axes, and their noise with them."""
SHARPNESS = 2.5
"""Of the pseudo-labels. Sharper ones separate the classes sooner, and lock in early errors."""
ALIGNMENT = 0.9
"""From 0, where one class may take over, to 1, where a wrong estimate of its size is enforced."""
PSEUDOCOUNT = 0.05
"""Naive Bayes's smoothing. More distrusts rare words, which are often the best evidence."""
LABEL_WEIGHT = 8.0
"""The most pseudo-labels that a label counts for. More resists drift, and learns less."""
LABELS_SHARE = 0.5
"""Beside background, the labels together count for at most this share of the other texts, and at
least one each. Otherwise many labels would drown it out, and more of them would cost accuracy."""
MUCH_BACKGROUND = 0.05
"""Its share of the other texts from which that limit holds in full."""


class Unlabeled:
    """Texts to learn from, made ready once for any number of fits."""

    def __init__(self, views: Views, examples: Bools) -> None:
        """`examples` says of each text that it is no background."""
        self.views, self.examples = views, examples
        # Background has its own lengths and class sizes, so only examples are measured.
        self.measured = examples if examples.any() else ~examples
        self.example_share = float(examples.mean())
        # By word, both products jump about among the texts, which are fewer and stay in the cache.
        self.words = _joined(views).tocsc()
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

    def aligned(self, scores: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """Return probabilities aligned with the class sizes, and the shift in scores to match."""
        odds = np.exp(np.clip(SHARPNESS * centred(scores) / self.spread(scores), -25, 50))
        measured, factors = odds[self.measured], np.ones(odds.shape[1], odds.dtype)
        for _ in range(5 if self.example_share else 0):
            predicted = (1 / (measured @ factors)) @ measured
            factors = ((predicted / predicted.sum() / sizes) ** -ALIGNMENT).astype(odds.dtype)
        odds *= np.outer(1 / (odds @ factors), factors)
        # The shift offsets what the examples' pseudo-labels did, so it is as large as their part.
        return odds, self.example_share * np.log(factors) / SHARPNESS


def weight_of_a_label(train: TrainingSet, examples: Bools) -> float:
    """Return the pseudo-labels that a label counts for, beside these unlabeled texts."""
    limit = np.clip(LABELS_SHARE * len(examples) / train.sample_weights.sum(), 1, LABEL_WEIGHT)
    return float(np.interp(1 - examples.mean(), [0, MUCH_BACKGROUND], [LABEL_WEIGHT, limit]))


def self_train(
    train: TrainingSet,
    label_weight: float,
    unlabeled: Unlabeled,
    scores: Floats,
    sizes: Floats,
    rounds: int,
) -> tuple[Scorer, Floats]:
    """Return the scorer that EM reaches from the unlabeled rows' `scores`, and its own for them.

    Those have a spread of 1.
    """
    labels = (train.targets > 0) * train.sample_weights[:, None] * label_weight
    words = _NaiveBayes(_joined(train.views), labels, unlabeled)
    centroids = _Centroids(train.views["position"], labels, unlabeled)
    centroid_share = CENTROID_SHARE["meaning" in train.views]
    with ThreadPoolExecutor(1) as thread:
        for _ in range(rounds):
            pseudo_labels, _ = unlabeled.aligned(scores, sizes)
            beside = thread.submit(centroids.fit_and_score, pseudo_labels)
            by_words, by_centroid = words.fit_and_score(pseudo_labels), beside.result()
            scales = 1 / unlabeled.spread(by_words), centroid_share / unlabeled.spread(by_centroid)
            scores = scales[0] * by_words + scales[1] * by_centroid

    word_scale, centroid_scale = (scale / unlabeled.spread(scores) for scale in scales)
    counted = _counted(train.views)
    ends = np.cumsum([train.views[name].shape[1] for name in counted])
    blocks = zip(counted.items(), np.split(words.weights(), ends[:-1]), strict=True)
    weights = {name: word_scale * share * block for (name, share), block in blocks}
    weights["position"] = centroid_scale * centroids.weights
    shift = unlabeled.aligned(scores, sizes)[1]
    return Scorer(weights, shift), scores / unlabeled.spread(scores) + shift


class _NaiveBayes:
    def __init__(self, labeled: Sparse, labels: Floats, unlabeled: Unlabeled) -> None:
        self.unlabeled = unlabeled
        self.known = labeled.T @ labels + PSEUDOCOUNT
        self.known_totals = labeled.sum(axis=1) @ labels + PSEUDOCOUNT * labeled.shape[1]

    def fit_and_score(self, pseudo_labels: Floats) -> Floats:
        """Fit to these pseudo-labels, and return the unlabeled rows' new scores."""
        words, lengths = self.unlabeled.words, self.unlabeled.lengths
        counts = words.T @ pseudo_labels
        counts += self.known
        self.log_counts = np.log(counts, out=counts)
        self.log_totals = np.log(np.maximum(self.known_totals + lengths @ pseudo_labels, 1e-9))
        return centred(words @ self.log_counts - np.outer(lengths, self.log_totals))

    def weights(self) -> Floats:
        return centred(self.log_counts - self.log_totals)


class _Centroids:
    """Cosines to the class means, after the corpus's widest axes are shrunk towards the rest."""

    def __init__(self, labeled: Floats, labels: Floats, unlabeled: Unlabeled) -> None:
        self.unlabeled = unlabeled
        self.known = labels.T @ labeled

    def fit_and_score(self, pseudo_labels: Floats) -> Floats:
        positions, shrink = self.unlabeled.positions, self.unlabeled.shrink
        means = (self.known + pseudo_labels.T @ positions) * shrink
        self.weights = (means * shrink / (np.linalg.norm(means, axis=1, keepdims=True) + 1e-12)).T
        scores: Floats = positions @ self.weights
        return scores


def _counted(views: Views) -> dict[str, float]:
    """Beside words, categories are left out: self-training would take their groups for classes."""
    names = ("words", "phrases") if views["words"].shape[1] else views
    return {name: share for name, share in COUNTED.items() if name in names}


def _joined(views: Views) -> Sparse:
    blocks = [share * views[name] for name, share in _counted(views).items()]
    return sparse.hstack(blocks, format="csr")
