"""Naive Bayes with EM (Nigam, McCallum, Thrun and Mitchell, Machine Learning 39, 2000).

In rows with feature columns, a class's numbers are Gaussian about its own mean, with a covariance
that all classes share. Its words, categories and letters are counted. The log odds are then linear
in both.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy import linalg, sparse
from scipy.special import softmax
from sklearn.utils import Tags, check_scalar

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.methods.base import UNLABELED, SemiSupervisedClassifier
from semisup_core.methods.linear import Linear, linear_probabilities
from semisup_core.methods.training import OneAgainstRest, Training, at_most, fit_each
from semisup_core.records import record
from semisup_core.space.tables.columns import Columns, Joined
from semisup_core.space.text.terms import Terms
from semisup_core.space.views import Texts, View

WEIGHTS_TRIED = (1.0, 0.3, 0.1, 0.03, 0.01, 0.0)
"""EM-λ's candidates. Of those that do equally well, the first is taken."""
MAX_UNLABELED = 30_000
"""The rows that the app's EM learns from, since it is refitted on every label."""

ROUNDS = 10
SHRINKAGE = 0.3
"""Added to each standard score's variance, since few rows can't fill a covariance."""
UNLABELED_WEIGHT = 1.0
"""With numbers and no text, the unlabeled rows together count for at most this many times the
labels. Classes are seldom Gaussian, and at full weight EM would trade them for clusters."""


@dataclass(kw_only=True, eq=False, repr=False)
class EMNaiveBayes(SemiSupervisedClassifier):
    """Multinomial naive Bayes that also learns from the rows labeled -1 (Nigam et al., 2000).

    It starts from the labeled rows. Each round then gives every unlabeled row fractional
    labels, and counts all the words again.

    Parameters
    ----------
    unlabeled_weight : float or "auto", default=1.0
        The λ of EM-λ: what an unlabeled row counts for, from 0 (plain naive Bayes) to 1.
        "auto" chooses by leave-one-out accuracy on the labeled rows.
    document_length : float, "auto" or None, default="auto"
        The total count that every row is scaled to, so that long documents don't swamp the
        rest. "auto" is twice the mean, and None leaves the counts as they are.
    alpha : float, default=1.0
        What is added to the count of every word in every class, and of every class.
    max_iter : int, default=10
        The most rounds to run.
    tol : float, default=0.05
        EM has converged when a round adds no more than this to the log probability.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    feature_log_prob_ : ndarray of shape (n_classes, n_features)
    class_log_prior_ : ndarray of shape (n_classes,)
    unlabeled_weight_, document_length_ : float
        The values used.
    n_iter_ : int
    converged_ : bool
    log_probabilities_ : ndarray of shape (n_iter_ + 1,)
        Of the data and parameters, up to a constant: at the start and after each round.
    """

    unlabeled_weight: float | str = 1.0
    document_length: float | str | None = "auto"
    alpha: float = 1.0
    max_iter: int = 10
    tol: float = 0.05

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        X, classes = self._validate_training(X, y)
        counts = sparse.csr_array(X)
        length: Any = self.document_length
        self.document_length_ = 2 * float(counts.sum()) / X.shape[0] if length == "auto" else length
        corpus = _Corpus(scaled(counts, self.document_length_), classes, self.alpha)

        if self.unlabeled_weight == "auto":
            fits = (self._converge(corpus, weight) for weight in WEIGHTS_TRIED)
            model, history = max(fits, key=lambda fit: corpus.left_out_accuracy(fit[0]))
        else:
            model, history = self._converge(corpus, float(self.unlabeled_weight))

        self.unlabeled_weight_ = model.unlabeled_weight
        self.feature_log_prob_ = _log_shares(model.word_counts).T
        self.class_log_prior_ = _log_shares(model.class_counts)
        self.log_probabilities_ = np.array(history)
        self.n_iter_ = len(history) - 1
        self.converged_ = self._has_converged(history)
        return self

    def predict_proba(self, X: Any) -> Floats:
        rows = scaled(sparse.csr_array(self._validate_queries(X)), self.document_length_)
        return linear_probabilities(rows, self.feature_log_prob_.T, self.class_log_prior_)

    def _converge(self, corpus: "_Corpus", weight: float) -> tuple["_Counts", list[float]]:
        history = []
        for model, log_probability in corpus.rounds(weight):  # noqa: B007 (the last is kept)
            history.append(log_probability)
            if len(history) > self.max_iter or self._has_converged(history):
                break
        return model, history

    def _has_converged(self, history: list[float]) -> bool:
        return len(history) > 1 and history[-1] - history[-2] <= self.tol

    def _check_parameters(self) -> None:
        if self.unlabeled_weight != "auto":
            check_scalar(self.unlabeled_weight, "unlabeled_weight", Real, min_val=0, max_val=1)
        positive = {"min_val": 0, "include_boundaries": "neither"}
        if self.document_length not in ("auto", None):
            check_scalar(self.document_length, "document_length", Real, **positive)
        check_scalar(self.alpha, "alpha", Real, **positive)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=0)
        check_scalar(self.tol, "tol", Real, min_val=0)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # On the checks' blobs, which aren't counts.
        return tags


@dataclass(frozen=True, eq=False)
class _Counts:
    """A naive Bayes model, as its smoothed counts."""

    word_counts: Floats
    """Words × classes."""
    class_counts: Floats
    unlabeled_weight: float


class _Corpus:
    def __init__(self, rows: Sparse, classes: Ints, alpha: float) -> None:
        is_labeled = classes != UNLABELED
        self.labeled, self.classes = rows[is_labeled], classes[is_labeled]
        self.unlabeled = rows[~is_labeled]
        memberships = np.eye(self.classes.max() + 1)[self.classes]
        self.word_counts = self.labeled.T @ memberships + alpha
        self.class_counts = memberships.sum(axis=0) + alpha

    def rounds(self, weight: float) -> Iterator[tuple[_Counts, float]]:
        """Yield naive Bayes and each round's model, with the log probability that EM raises."""
        model = _Counts(self.word_counts, self.class_counts, weight)
        while True:
            log_words, log_priors = _log_shares(model.word_counts), _log_shares(model.class_counts)
            # The E-step, written out so that one exponential serves both results.
            guesses = self.unlabeled @ log_words + log_priors
            peaks = guesses.max(axis=1, keepdims=True)
            np.exp(guesses - peaks, out=guesses)
            totals = guesses.sum(axis=1, keepdims=True)
            # The smoothing counts are the Dirichlet prior's exponents, so this includes it.
            known = np.vdot(self.word_counts, log_words) + self.class_counts @ log_priors
            yield model, float(known + weight * (peaks + np.log(totals)).sum())

            guesses *= weight / totals
            word_counts = self.word_counts + self.unlabeled.T @ guesses
            model = _Counts(word_counts, self.class_counts + guesses.sum(axis=0), weight)

    def left_out_accuracy(self, model: _Counts) -> float:
        """Return the accuracy on the labeled rows, each judged without its own counts."""
        rows, own = self.labeled, self.classes
        scores = rows @ _log_shares(model.word_counts) + np.log(model.class_counts)
        entry_rows = np.repeat(np.arange(len(own)), np.diff(rows.indptr))
        remaining = model.word_counts[rows.indices, own[entry_rows]] - rows.data
        lengths = rows.sum(axis=1)
        scores[np.arange(len(own)), own] = (
            np.bincount(entry_rows, rows.data * np.log(remaining), len(own))
            - lengths * np.log(model.word_counts.sum(axis=0)[own] - lengths)
            + np.log(model.class_counts[own] - 1)
        )
        return float(np.mean(scores.argmax(axis=1) == own))


def _log_shares(counts: Floats) -> Floats:
    shares: Floats = np.log(counts / counts.sum(axis=0))
    return shares


def scaled(counts: Sparse, length: float | None) -> Sparse:
    """Return rows that each add up to `length`, unless they are empty."""
    rows = counts.astype(np.float64)
    rows.sum_duplicates()
    if length is not None:
        totals = rows.sum(axis=1)
        rows.data *= np.repeat(length / np.where(totals > 0, totals, 1), np.diff(rows.indptr))
    return rows


@record
class ScaledCounts:
    """The view of texts as counts of terms, scaled to one length."""

    terms: Terms
    length: float
    term_weights: Floats | None = None
    """None in model files that weigh every term alike."""

    def compute(self, texts: Texts) -> Sparse:
        counts = texts[self.terms]
        if self.term_weights is not None:
            counts = counts @ sparse.diags_array(self.term_weights)
        return scaled(counts, self.length)


def fit_em(training: Training) -> Linear:
    others = np.concatenate([training.unlabeled, training.background])
    return _fit(training, at_most(others, MAX_UNLABELED))


def fit_naive_bayes(training: Training) -> Linear:
    return _fit(training, training.unlabeled[:0])


def fit_multi_em(training: Training) -> OneAgainstRest:
    return _fit_on_one_view(fit_em, training)


def fit_multi_naive_bayes(training: Training) -> OneAgainstRest:
    return _fit_on_one_view(fit_naive_bayes, training)


def _fit_on_one_view(fit: Callable[[Training], Linear], training: Training) -> OneAgainstRest:
    """Return each class's fit, restated so that a text's counts are scaled once for all."""
    terms = training.space.terms
    shared = ScaledCounts(terms, 1.0, terms.damping())

    def restated(question: Training) -> Linear:
        model = fit(question)
        if not isinstance(model.view, ScaledCounts):
            return model
        return Linear(shared, model.view.length * model.coefficients, model.intercepts)

    return fit_each(restated, training)


def _fit(training: Training, others: Ints) -> Linear:
    terms = training.space.terms
    if columns := training.space.columns:
        length = 2 * float(training.space.texts[terms].sum()) / len(training.space.texts)
        return fit_mixture(training, ScaledCounts(terms, length, terms.damping()), columns, others)
    if not terms.stems:
        return Linear(terms, np.zeros((0, training.n_classes)), np.zeros(training.n_classes))
    rows = np.concatenate([training.labeled, others.astype(np.intp)])
    classes = np.concatenate([training.classes, np.full(len(others), UNLABELED)])
    # At full weight, stop words make EM group short texts by their phrasing.
    weights = terms.damping()
    counts = training.space.texts[terms][rows] @ sparse.diags_array(weights)
    model = EMNaiveBayes().fit(counts, classes)
    # Only the differences between classes matter, and those are what explains a prediction.
    coefficients = model.feature_log_prob_ - model.feature_log_prob_.mean(axis=0)
    return Linear(
        ScaledCounts(terms, model.document_length_, weights),
        np.ascontiguousarray(coefficients.T, dtype=np.float32),
        model.class_log_prior_,
    )


def fit_mixture(training: Training, words: View[Sparse], columns: Columns, others: Ints) -> Linear:
    space, n_labeled = training.space, len(training.labeled)
    texts = space.texts.take(np.concatenate([training.labeled, others.astype(np.intp)]))
    numbers = texts[columns.numbers].astype(np.float64)
    # K-mers overlap, so beside the positions they would count each letter again.
    units: dict[View[Any], float] = {words: 1.0, columns.levels: 1 / columns.levels.scale}
    units |= {} if columns.levels.aligned else {columns.kmers: len(columns.kmers.kmers) ** 0.5}
    counts = [unit * sparse.csr_array(texts[view]) for view, unit in units.items()]
    is_numeric = numbers.size and not space.has_words
    weight = min(1, UNLABELED_WEIGHT * n_labeled / max(len(others), 1)) if is_numeric else 1

    memberships = np.zeros((len(texts), training.n_classes))
    memberships[np.arange(n_labeled), training.classes] = 1
    for _ in range(1 + ROUNDS * bool(len(others))):
        slopes, intercepts = gaussian_classes(numbers, memberships)
        intercepts += np.log(memberships.sum(axis=0) + 1)
        logs = [_log_shares(block.T @ memberships + 1) for block in counts]
        scores = sum(map(sparse.csr_array.dot, counts, logs), numbers @ slopes + intercepts)
        memberships[n_labeled:] = weight * softmax(scores[n_labeled:], axis=1)
    blocks = [unit * block for unit, block in zip(units.values(), logs, strict=True)]
    coefficients = np.vstack([slopes, *blocks])
    coefficients -= coefficients.mean(axis=1, keepdims=True)
    return Linear(Joined((columns.numbers, *units)), coefficients, intercepts)


def gaussian_classes(numbers: Floats, memberships: Floats) -> tuple[Floats, Floats]:
    """Return the slopes and intercepts of each class's log density, less what all share."""
    sizes, width = np.maximum(memberships.sum(axis=0), 1e-9), numbers.shape[1]
    if not width:
        return np.zeros((0, len(sizes))), np.zeros(len(sizes))
    means = numbers.T @ memberships / sizes
    scatter = (numbers.T * memberships.sum(axis=1)) @ numbers - (means * sizes) @ means.T
    covariance = scatter / sizes.sum() + SHRINKAGE / width * np.eye(width)
    slopes = linalg.solve(covariance, means, assume_a="pos")
    return slopes, -np.sum(means * slopes, axis=0) / 2
