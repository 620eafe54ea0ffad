"""Self-training: give unlabeled rows soft pseudo-labels, fit to those, and label them again.

This is EM, started from the ridge's scores, with two classifiers that correct each other: naive
Bayes on the counts, and the nearest centroid. Two things stop it running away. Pseudo-labels stay
soft, because scores are rescaled to a fixed spread in each round. And they are aligned with the
estimated class sizes, so that no class takes over the others.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.special import softmax

from semisup_core.arrays import Bools, Floats, Sparse
from semisup_core.methods.auto.parameters import Parameters
from semisup_core.methods.auto.training_set import (
    Scorer,
    TrainingSet,
    Views,
    centred,
    rows_of,
    spread,
)
from semisup_core.space.priors import PRIORS


class Unlabeled:
    """Texts to learn from, made ready once for any number of fits."""

    def __init__(self, views: Views, examples: Bools, params: Parameters) -> None:
        """`examples` says of each text that it is no background."""
        self.views, self.examples, self.params = views, examples, params
        # Background has its own lengths and class sizes, so only examples are measured.
        self.measured = examples if examples.any() else ~examples
        self.example_share = float(examples.mean())
        # By word, both products jump about among the texts, which are fewer and stay in the cache.
        self.words = _joined(views, params).tocsc()
        self.lengths = self.words.sum(axis=1)
        self.positions: Floats = views["position"]
        variances = np.einsum("td,td->d", self.positions, self.positions) / len(self.positions)
        # A few texts leave most axes unused by chance, and those must not be magnified.
        self.shrink = (variances + max(params.whitening_floor, 1 / len(self.positions))) ** -0.5

    def sample(self, n: int) -> "Unlabeled":
        rows = np.random.default_rng(0).permutation(len(self.examples))[:n]
        return Unlabeled(rows_of(self.views, rows), self.examples[rows], self.params)

    def spread(self, scores: Floats) -> float:
        return spread(scores[self.measured])

    def aligned(self, scores: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """Return probabilities aligned with the class sizes, and the shift in scores to match."""
        sharpness, alignment = self.params.pseudo_label_sharpness, self.params.alignment
        odds = np.exp(np.clip(sharpness * centred(scores) / self.spread(scores), -25, 50))
        measured, factors = odds[self.measured], np.ones(odds.shape[1], odds.dtype)
        for _ in range(5 if self.example_share else 0):
            predicted = (1 / (measured @ factors)) @ measured
            factors = ((predicted / predicted.sum() / sizes) ** -alignment).astype(odds.dtype)
        odds *= np.outer(1 / (odds @ factors), factors)
        # The shift offsets what the examples' pseudo-labels did, so it is as large as their part.
        return odds, self.example_share * np.log(factors) / sharpness


def weight_of_a_label(train: TrainingSet, examples: Bools) -> float:
    """Return the pseudo-labels that a label counts for, beside these unlabeled texts."""
    params = train.params
    limit = np.clip(
        params.labels_share * len(examples) / train.sample_weights.sum(), 1, params.label_weight
    )
    return float(
        np.interp(1 - examples.mean(), [0, params.much_background], [params.label_weight, limit])
    )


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
    params = train.params
    labels = (train.targets > 0) * train.sample_weights[:, None] * label_weight
    words = _NaiveBayes(_joined(train.views, params), labels, unlabeled)
    centroids = _Centroids(train.views["position"], labels, unlabeled)
    # Long texts have words enough, so the encoder adds as little to the centroids as topics do.
    leans_on_encoder = "meaning" in train.views and "long_tone" not in train.views
    centroid_share = params.centroid_shares[leans_on_encoder]
    with ThreadPoolExecutor(1) as thread:
        for _ in range(rounds):
            pseudo_labels, _ = unlabeled.aligned(scores, sizes)
            beside = thread.submit(centroids.fit_and_score, pseudo_labels)
            by_words, by_centroid = words.fit_and_score(pseudo_labels), beside.result()
            scales = 1 / unlabeled.spread(by_words), centroid_share / unlabeled.spread(by_centroid)
            scores = scales[0] * by_words + scales[1] * by_centroid

    word_scale, centroid_scale = (scale / unlabeled.spread(scores) for scale in scales)
    counted = _counted(train.views, params)
    ends = np.cumsum([train.views[name].shape[1] for name in counted])
    blocks = zip(counted.items(), np.split(words.weights(), ends[:-1]), strict=True)
    weights = {name: word_scale * share * block for (name, share), block in blocks}
    weights["position"] = centroid_scale * centroids.weights
    shift = unlabeled.aligned(scores, sizes)[1]
    return Scorer(weights, shift), scores / unlabeled.spread(scores) + shift


class _NaiveBayes:
    def __init__(self, labeled: Sparse, labels: Floats, unlabeled: Unlabeled) -> None:
        self.unlabeled = unlabeled
        pseudocount = unlabeled.params.pseudocount
        self.known = labeled.T @ labels + pseudocount
        self.known_totals = labeled.sum(axis=1) @ labels + pseudocount * labeled.shape[1]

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


def _counted(views: Views, params: Parameters) -> dict[str, float]:
    """Beside words, categories are left out: self-training would take their groups for classes."""
    has_words, names = views["words"].shape[1] > 0, views.keys() - set(params.uncounted_views)
    return {
        name: prior.count
        for name, prior in PRIORS.items()
        if prior.count and name in names and not (has_words and prior.of_columns)
    }


def _joined(views: Views, params: Parameters) -> Sparse:
    blocks = [share * views[name] for name, share in _counted(views, params).items()]
    return sparse.hstack(blocks, format="csr")


def class_sizes(train: TrainingSet, scores: Floats) -> Floats:
    """Return each class's share of the corpus, from the ridge's `scores` for unlabeled texts.

    Differences between classes are believed as far as they exceed what the luck of the labels
    would give (empirical Bayes), so few labels leave the sizes nearly even.
    """
    params = train.params
    n_labels = np.bincount(train.classes, train.sample_weights, train.n_classes)
    if len(scores) == 0:
        return np.asarray(n_labels / n_labels.sum())
    predicted = softmax(params.size_sharpness * scores / spread(scores), axis=1).mean(axis=0)
    leads = np.log(predicted) - params.label_bias * np.log(n_labels)
    leads -= leads.mean()
    noise = params.size_noise**2 / n_labels
    beyond_noise = max(leads @ leads - noise.sum() * (1 - 1 / len(leads)), 0)
    unevenness = (params.prior_unevenness**2 + beyond_noise) / len(leads)
    sizes = softmax(params.size_stretch * leads * unevenness / (unevenness + noise))
    shares: Floats = (len(scores) * sizes + n_labels) / (len(scores) + n_labels.sum())
    return shares


def clear_skew(sizes: Floats, coverage: float, params: Parameters) -> Floats:
    """Return the log sizes about their mean, less what the estimate's error could explain.

    It fades as the labels' `coverage` of the corpus goes from a quarter to a half, since the ridge
    then learns the sizes itself.
    """
    logs = np.log(sizes) - np.log(sizes).mean()
    skew: Floats = np.clip(2 - 4 * coverage, 0, 1) * (
        logs - logs.clip(-params.size_noise, params.size_noise)
    )
    return skew


def rare_class_boosts(scores: Floats, params: Parameters) -> Floats:
    """Return what to add to each class's log odds so that it wins about as often as it occurs.

    An unsure model's best guess is nearly always a common class, so it would never find a rare one.
    """
    scores = scores[:: 1 + len(scores) // params.max_boosted]
    odds = softmax(4 * scores, axis=1)  # As good as picking the winner, and smooth.
    expected, boosts = softmax(scores, axis=1).mean(axis=0) + 1e-9, np.zeros(scores.shape[1])
    for _ in range(6):
        factors = np.exp(4 * boosts)
        wins = (1 / (odds @ factors)) @ odds * factors / len(odds) + 1e-9
        boosts = (boosts + 0.3 * np.log(expected / wins)).clip(
            -params.most_boost, params.most_boost
        )
    return boosts * len(scores) / (len(scores) + params.half_boosted)
