"""How well annotators agree, beyond what chance would give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.statistics.f1 import Interval
from semisup_core.assessment.statistics.intervals import Z


class Ratings(NamedTuple):
    """The answers to one question: who gave which value to which document, each from 0."""

    documents: Ints
    annotators: Ints
    values: Ints


@dataclass(frozen=True)
class PairAgreement:
    first: str
    second: str
    n: int
    observed: float
    kappa: float | None
    """None where both gave only one and the same value, so that chance agrees fully too."""


def value_counts(ratings: Ratings, n_documents: int, n_values: int) -> Floats:
    """Return how many gave each value to each document, with zeros where only one answered."""
    counts = np.zeros((n_documents, n_values))
    np.add.at(counts, (ratings.documents, ratings.values), 1)
    counts[counts.sum(axis=1) < 2] = 0
    return counts


def krippendorff_alpha(questions: Sequence[Floats]) -> Interval | None:
    """Return nominal alpha from each question's `value_counts`, or None if nothing varies.

    Several questions pool their observed and their expected disagreement. The 95% interval is a
    jackknife over the documents.
    """
    is_rated = np.any([counts.any(axis=1) for counts in questions], axis=0)
    n_rated = int(is_rated.sum())
    observed, expected = np.zeros((2, n_rated + 1))  # Without each document, and then with all.
    for counts in questions:
        left_out = np.vstack([counts[is_rated], np.zeros(counts.shape[1])])
        own = _disagreement(left_out)
        observed += own.sum() - own
        expected += _disagreement(counts.sum(axis=0) - left_out)
    if not expected[-1]:
        return None
    alpha = float(1 - observed[-1] / expected[-1])
    replicates = 1 - observed[:-1] / np.where(expected[:-1] > 0, expected[:-1], expected[-1])
    reach = Z * float(np.sqrt((n_rated - 1) * replicates.var()))
    # Where all agree the jackknife sees no doubt. Three more disagreements bound what was missed.
    low = min(alpha - reach, 1 - 3 * 2 / expected[-1])
    return Interval(alpha, max(min(low, alpha), -1.0), min(alpha + reach, 1.0))


def cohen_kappas(
    questions: Sequence[Ratings], people: Sequence[str], n_documents: int
) -> list[PairAgreement]:
    """Return Cohen's kappa for each pair with a document in common. Questions are pooled."""
    alike, by_chance, asked, most = np.zeros((4, len(people), len(people)))

    def table(ratings: Ratings, chosen: Ints) -> csr_array:
        cells = ratings.annotators[chosen], ratings.documents[chosen]
        return csr_array((np.ones(len(chosen)), cells), shape=(len(people), n_documents))

    for ratings in questions:
        answered = table(ratings, np.arange(len(ratings.values)))
        shared = (answered @ answered.T).toarray()
        asked, most = asked + shared, np.maximum(most, shared)
        for value in np.unique(ratings.values):
            gave = table(ratings, np.flatnonzero(ratings.values == value))
            uses = (gave @ answered.T).toarray()
            alike += (gave @ gave.T).toarray()
            by_chance += uses * uses.T / np.maximum(shared, 1)
    room = asked - by_chance
    kappas = (alike - by_chance) / np.where(room > 1e-9, room, 1)
    return [
        PairAgreement(
            people[a],
            people[b],
            int(most[a, b]),
            float(alike[a, b] / asked[a, b]),
            float(kappas[a, b]) if room[a, b] > 1e-9 else None,
        )
        for a, b in np.argwhere(np.triu(asked, 1)).tolist()
    ]


def _disagreement(counts: Floats) -> Floats:
    """Return each row's ordered pairs of differing values, over one less than its total."""
    totals = counts.sum(axis=1)
    pairs: Floats = (totals**2 - (counts**2).sum(axis=1)) / np.maximum(totals - 1, 1)
    return pairs
