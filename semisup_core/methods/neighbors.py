"""The noisy-or vote of the nearest labeled texts (Zelikovitz and Hirsh, CIKM 2001)."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_scalar
from sklearn.utils.extmath import safe_sparse_dot

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.base import UNLABELED, SemiSupervisedClassifier
from semisup_core.methods.training import (
    OneAgainstRest,
    Predictor,
    Training,
    at_most,
    capped_labels,
    fit_each,
)
from semisup_core.records import record
from semisup_core.space.lsi import Projection, refit_projection
from semisup_core.space.matrices import unit_rows
from semisup_core.space.views import Texts

NEIGHBOURS = 30
MAX_VOTERS = 5_000
"""About how many labeled texts a model keeps."""

_CELLS_AT_ONCE = 2**21
_NEGLIGIBLE = 1e-6


def nearest(queries: Any, voters: Any, n_neighbours: int) -> Iterator[sparse.coo_array]:
    """Yield, for batches of queries, the positive cosines of each one's nearest voters.

    Voters that tie for the last place all count, so their order never matters.
    """
    # Computed in double precision and rounded to single, a cosine is the same in any batch.
    voters = unit_rows(voters.astype(np.float64))
    last_place = -min(n_neighbours, voters.shape[0])
    step = max(1, _CELLS_AT_ONCE // voters.shape[0])
    for start in range(0, max(1, queries.shape[0]), step):
        batch = unit_rows(queries[start : start + step].astype(np.float64))
        cosines = safe_sparse_dot(batch, voters.T, dense_output=True).astype(np.float32)
        least = np.partition(cosines, last_place, axis=1)[:, [last_place]]
        cells = np.flatnonzero(cosines >= np.maximum(least, _NEGLIGIBLE))
        places = np.unravel_index(cells, cosines.shape)
        yield sparse.coo_array((cosines[places], places), shape=cosines.shape)


def evidence(queries: Any, voters: Any, classes: Ints, n_neighbours: int) -> Floats:
    """Return −Σ log(1 − cosine) for each class: the noisy-or, on a scale that can't round to 1."""
    memberships = np.eye(classes.max() + 1)[classes]
    batches = []
    for votes in nearest(queries, voters, n_neighbours):
        votes.data = -np.log1p(-np.minimum(votes.data.astype(np.float64), 1 - _NEGLIGIBLE))
        batches.append(votes.tocsr() @ memberships)
    return np.concatenate(batches)


def shares(evidence: Floats) -> Floats:
    """Return each class's share of the evidence. With none at all, the classes are level."""
    padded = evidence + _NEGLIGIBLE
    result: Floats = padded / padded.sum(axis=1, keepdims=True)
    return result


class NoisyOrNeighbors(SemiSupervisedClassifier):
    """Classify by a noisy-or of the nearest labeled rows (Zelikovitz and Hirsh, 2001).

    A class scores 1 − Π (1 − cosine) over its rows among the nearest. Negative cosines count
    as 0. Rows labeled -1 never vote: in a `Pipeline`, they are the background of `LSI`.

    Parameters
    ----------
    n_neighbors : int, default=30
        Rows that tie for the last place all vote.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    """

    def __init__(self, n_neighbors: int = NEIGHBOURS) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        X, classes = self._validate_training(X, y)
        self._voters, self._votes = X[classes != UNLABELED], classes[classes != UNLABELED]
        return self

    def noisy_or(self, X: Any) -> Floats:
        """Return the paper's score for each class, from 0 to 1."""
        return -np.expm1(-self._evidence(X))

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of −log(1 − score), which ranks them as the scores do."""
        return shares(self._evidence(X))

    def _evidence(self, X: Any) -> Floats:
        return evidence(self._validate_queries(X), self._voters, self._votes, self.n_neighbors)


@record
class NoisyOr:
    projection: Projection
    vectors: Floats
    """The labeled texts that vote, in the projection."""
    classes: Ints
    positions: Ints
    """Where each of them stood in `Training.labeled`. A saved model leaves them out."""
    n_neighbours: int = NEIGHBOURS

    def predict_proba(self, texts: Texts) -> Floats:
        queries = texts[self.projection]
        return shares(evidence(queries, self.vectors, self.classes, self.n_neighbours))

    def neighbours(self, query: Texts) -> list[tuple[int, float]]:
        """Return one row's voters, nearest first, as places in `Training.labeled` and cosines."""
        (votes,) = nearest(query[self.projection], self.vectors, self.n_neighbours)
        order = np.argsort(-votes.data, kind="stable")
        positions = self.positions[votes.col[order]]
        return list(zip(positions.tolist(), votes.data[order].tolist(), strict=True))


def without_order(predictor: Predictor) -> Predictor:
    """Return the same predictor, with no trace of the order in which its voters came."""
    if isinstance(predictor, OneAgainstRest):
        return OneAgainstRest(tuple(map(without_order, predictor.predictors)))
    if not isinstance(predictor, NoisyOr):
        return predictor
    order = np.lexsort(predictor.vectors.T)
    vectors, classes = predictor.vectors[order], predictor.classes[order]
    return replace(predictor, vectors=vectors, classes=classes, positions=order[:0])


def fit_lsi(training: Training) -> NoisyOr:
    """Return the paper's LSI, whose terms, weights and factors all come from the labeled texts."""
    kept = capped_labels(training.classes, MAX_VOTERS)
    labeled = training.space.texts.take(training.labeled[kept])
    # With fewer factors than classes, some classes couldn't be told apart.
    projection, vectors = refit_projection(training.space.lsi, labeled, training.n_classes)
    return NoisyOr(projection, vectors, training.classes[kept], kept)


def fit_multi_lsi(training: Training) -> OneAgainstRest:
    """Return a vote for each class, all in one LSI space of the labeled texts."""
    texts = training.space.texts
    sample = texts.take(at_most(training.labeled, MAX_VOTERS))
    projection, _ = refit_projection(training.space.lsi, sample, min_factors=2)
    rows = np.unique(training.labeled)
    vectors = texts.take(rows)[projection]

    def vote(question: Training) -> NoisyOr:
        kept = capped_labels(question.classes, MAX_VOTERS)
        voters = vectors[np.searchsorted(rows, question.labeled[kept])]
        return NoisyOr(projection, voters, question.classes[kept], kept)

    return fit_each(vote, training)


def fit_lsi_background(training: Training) -> NoisyOr:
    kept = capped_labels(training.classes, MAX_VOTERS)
    space = training.space
    vectors = space.texts[space.lsi][training.labeled[kept]]
    return NoisyOr(space.lsi, vectors, training.classes[kept], kept)
