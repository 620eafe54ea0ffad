"""The mean of the classes' F1, with its interval, whether a document has one class or several."""

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.intervals import wilson

THIN = 5.0
"""The mentions at which a class counts half in the estimate that discounts thin classes. More
allows for more bias where classes have few documents each, and widens the interval elsewhere."""


def macro_f1(
    documents: Ints, classes: Ints, is_hit: Bools, copies: Ints
) -> tuple[float, float, float]:
    """Return the mean F1 of the classes that occur, and the ends of its 95% interval.

    The first three arrays have an entry for each class that a document has or was given. `copies`
    says how many documents each number in `documents` stands for.

    The interval has the jackknife's variance. With few documents to a class the mean is biased, so
    the interval is stretched to take in two other estimates: the jackknife's, and one in which thin
    classes count for less.
    """
    if len(classes) == 0:
        return 0.0, 0.0, 1.0
    classes = np.unique(classes, return_inverse=True)[1]
    # F1 is twice the hits over the mentions, as true and as predicted. A hit is two mentions.
    hits = np.bincount(classes, copies[documents] * is_hit).astype(np.int64)
    mentions = np.bincount(classes, copies[documents] * (1 + is_hit)).astype(np.int64)
    f1 = 2 * hits / mentions
    value, n = float(f1.mean()), int(copies.sum())

    remaining = mentions[classes] - 1 - is_hit
    changes = 2 * (hits[classes] - is_hit) / remaining.clip(1) - f1[classes]
    totals = f1.sum() + np.bincount(documents, changes, len(copies))
    n_classes = len(f1) - np.bincount(documents, remaining == 0, len(copies))
    left_out = np.where(n_classes > 0, totals / n_classes.clip(1), value)
    mean = np.average(left_out, weights=copies)
    variance = (n - 1) * float(np.average((left_out - mean) ** 2, weights=copies))
    variance = max(variance, _least_variance(hits, mentions))

    estimates = [
        value,
        np.clip(value + (n - 1) * (value - mean), 0, 1),
        np.average(f1, weights=mentions / (mentions + THIN)),
    ]
    # As many trials as would give a proportion this variance, for an interval within 0 to 1.
    trials = min(value * (1 - value) / variance, n) if 0 < value < 1 else n
    lows, highs = wilson(estimates, trials)
    return value, float(lows.min()), float(highs.max())


def _least_variance(hits: Ints, mentions: Ints) -> float:
    """The jackknife sees no doubt about a rare class whose few documents all went one way."""
    n = mentions - hits
    overlap = (hits + 0.5) / (n + 1)  # F1 is 2 * overlap / (1 + overlap).
    variances = (2 / (1 + overlap) ** 2) ** 2 * overlap * (1 - overlap) / (n + 1)
    return float(variances.mean() / len(hits))
