"""Ridge regression on the weighted views, in its dual form: a Gaussian process's mean.

Two texts' similarity is the weighted sum of their inner products in each view, plus a constant
that lets common classes be likelier. Each lesson gets a coefficient for each class, and a text's
scores are the coefficients weighted by its similarity to the lessons.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from semisup_core.arrays import Floats, Ints, Matrix
from semisup_core.methods.auto.lessons import Lessons
from semisup_core.methods.auto.scorer import Scorer, Views, rows_of

EXACT_UP_TO = 2_000
"""Lessons, beyond which the similarity matrix is never formed."""
FOLDS = 5
CONSTANT = 1.0


@dataclass(frozen=True)
class Weights:
    views: dict[str, float]
    noise: float
    """How far a fully trusted label may miss its target: the ridge."""


class Ridge:
    def __init__(self, lessons: Lessons, weights: Weights) -> None:
        self._lessons, self._weights = lessons, weights
        if len(lessons) <= EXACT_UP_TO:
            similarities = similarity(lessons.views, lessons.views, weights)
            self._inverse: Floats | None = invert(similarities, lessons, weights.noise)
            self._coefficients: Floats = self._inverse @ lessons.targets
        else:
            self._inverse = None
            self._coefficients = _iterate(lessons, weights, np.zeros_like(lessons.targets))

    def scorer(self) -> Scorer:
        return _primal(self._lessons, self._weights, self._coefficients)

    def scorer_without(self, rows: Ints) -> Scorer:
        """The fit as it would be had these lessons not been given."""
        if self._inverse is None:
            rest = np.setdiff1d(np.arange(len(self._lessons)), rows)
            taught = self._lessons.take(rest)
            solved = _iterate(taught, self._weights, self._coefficients[rest])
            return _primal(taught, self._weights, solved)
        # The block form of Rasmussen and Williams (2006), equation 5.12.
        misses = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self._coefficients[rows])
        solved = self._coefficients - self._inverse[:, rows] @ misses
        return _primal(self._lessons, self._weights, solved)

    def held_out_scores(self) -> Floats:
        """Each lesson's scores from a fit that didn't have it."""
        if self._inverse is not None:
            return self._lessons.targets - self._coefficients / self._inverse.diagonal()[:, None]
        scores = np.empty_like(self._coefficients)
        for fold in np.array_split(np.random.default_rng(0).permutation(len(scores)), FOLDS):
            scores[fold] = self.scorer_without(fold)(rows_of(self._lessons.views, fold))
        return scores


def inner_products(one: Matrix, other: Matrix) -> Floats:
    products: Any = one @ other.T
    dense: Floats = products.toarray() if sparse.issparse(products) else products
    return dense


def similarity(one: Views, other: Views, weights: Weights) -> Floats:
    terms = (
        share * inner_products(one[name], other[name]) for name, share in weights.views.items()
    )
    total: Any = sum(terms, CONSTANT)
    return np.asarray(total)


def invert(similarities: Floats, lessons: Lessons, noise: float) -> Floats:
    inverse: Floats = linalg.inv(
        similarities + np.diag(noise / lessons.trust), assume_a="pos", check_finite=False
    )
    return inverse


def _primal(lessons: Lessons, weights: Weights, coefficients: Floats) -> Scorer:
    """The same fit as weights on the views' columns, which needs no lessons."""
    by_view = {
        name: lessons.views[name].T @ (share * coefficients)
        for name, share in weights.views.items()
    }
    return Scorer(by_view, CONSTANT * coefficients.sum(axis=0))


def _iterate(lessons: Lessons, weights: Weights, start: Floats) -> Floats:
    """The coefficients by conjugate gradients, each step linear in the number of lessons."""
    noise = (weights.noise / lessons.trust)[:, None]

    def operator(apply: Callable[[Floats], Floats]) -> LinearOperator:
        return LinearOperator(
            (start.size, start.size),
            lambda flat: apply(flat.reshape(start.shape)).ravel(),
            dtype=np.float32,
        )

    system = operator(lambda tried: _primal(lessons, weights, tried)(lessons.views) + noise * tried)
    rough = operator(_dense_solver(lessons, weights, noise))
    solved: Floats
    solved, _ = cg(system, lessons.targets.ravel(), start.ravel(), rtol=0.02, maxiter=200, M=rough)
    return solved.reshape(start.shape)


def _dense_solver(lessons: Lessons, weights: Weights, noise: Floats) -> Callable[[Floats], Floats]:
    """Solves the ridge as if it had only its dense views, by Woodbury's identity.

    Their few columns hold the similarity's largest eigenvalues. Without this preconditioner,
    conjugate gradients take ever more steps as the lessons grow.
    """
    blocks = [
        share**0.5 * lessons.views[name]
        for name, share in weights.views.items()
        if not sparse.issparse(lessons.views[name])
    ]
    columns = np.hstack([np.full_like(noise, CONSTANT**0.5), *blocks])
    columns /= np.sqrt(noise)
    gram = np.eye(columns.shape[1]) + columns.T @ columns
    core = linalg.inv(gram).astype(columns.dtype)
    columns /= np.sqrt(noise)  # Now over the whole noise, with no second copy of a large matrix.
    return lambda misses: misses / noise - columns @ (core @ (columns.T @ misses))
