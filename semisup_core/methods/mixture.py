"""Naive Bayes and EM for rows with feature columns.

A class's numbers are Gaussian about its own mean, with a covariance that all classes share. Its
words, categories and letters are counted. The log odds are then linear in both.
"""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.special import softmax

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.methods.em import _log_shares
from semisup_core.methods.linear import Linear
from semisup_core.methods.training import Training
from semisup_core.space.tables.columns import Columns, Joined
from semisup_core.space.views import View

ROUNDS = 10
SHRINKAGE = 0.3
"""Added to each standard score's variance, since few rows can't fill a covariance."""
UNLABELED_WEIGHT = 1.0
"""With numbers and no text, the unlabeled rows together count for at most this many times the
labels. Classes are seldom Gaussian, and at full weight EM would trade them for clusters."""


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
    sizes, width = memberships.sum(axis=0), numbers.shape[1]
    if not width:
        return np.zeros((0, len(sizes))), np.zeros(len(sizes))
    means = numbers.T @ memberships / sizes
    scatter = (numbers.T * memberships.sum(axis=1)) @ numbers - (means * sizes) @ means.T
    covariance = scatter / sizes.sum() + SHRINKAGE / width * np.eye(width)
    slopes = linalg.solve(covariance, means, assume_a="pos")
    return slopes, -np.sum(means * slopes, axis=0) / 2
