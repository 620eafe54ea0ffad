"""Ridge regression on the weighted views, in its dual form: a Gaussian process's mean.

Two texts' similarity is the weighted sum of their inner products in each view, plus a constant
that lets common classes be likelier. Each lesson gets a coefficient for each class, and a text's
scores are the coefficients weighted by its similarity to the lessons.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from semisup_core.arrays import Floats, Ints, Matrix
from semisup_core.methods.auto.lessons import Lessons

EXACT_UP_TO = 2_000
"""Lessons, beyond which the similarity matrix is never formed."""
FOLDS = 5
CONSTANT = 1.0


@dataclass(frozen=True)
class Weights:
    views: dict[str, float]
    noise: float
    """How far a fully trusted label may miss its target: the ridge."""


@dataclass(frozen=True, eq=False)
class Ridge:
    coefficients: Floats
    """Lessons × classes."""
    held_out: Ints
    """The lessons that have `held_out_scores`."""
    held_out_scores: Floats
    """Each one's scores from a fit that didn't have it."""


def fit_ridge(lessons: Lessons, weights: Weights, *, hold_out_all: bool = False) -> Ridge:
    if len(lessons) <= EXACT_UP_TO:
        inverse = invert(similarity(lessons.views, lessons.views, weights), lessons, weights.noise)
        coefficients = inverse @ lessons.targets
        # Leave-one-out in closed form: Rasmussen and Williams (2006), equation 5.12.
        scores = lessons.targets - coefficients / inverse.diagonal()[:, None]
        return Ridge(coefficients, np.arange(lessons.n_labeled), scores[: lessons.n_labeled])

    shuffled = np.random.default_rng(0).permutation(lessons.n_labeled)
    folds = np.array_split(shuffled, FOLDS) if hold_out_all else [shuffled[: EXACT_UP_TO // 4]]
    coefficients = np.zeros_like(lessons.targets)
    fold_scores = []
    for fold in folds:
        rest = np.setdiff1d(np.arange(len(lessons)), fold)
        taught = lessons.take(rest)
        coefficients[rest] = solved = _iterate(taught, weights)
        fold_views = {name: matrix[fold] for name, matrix in lessons.views.items()}
        fold_scores.append(_scores(fold_views, taught, weights, solved))
    coefficients = _iterate(lessons, weights, start=coefficients)
    return Ridge(coefficients, np.concatenate(folds), np.vstack(fold_scores))


def inner_products(one: Matrix, other: Matrix) -> Floats:
    products: Any = one @ other.T
    dense: Floats = products.toarray() if sparse.issparse(products) else products
    return dense


def similarity(one: dict[str, Matrix], other: dict[str, Matrix], weights: Weights) -> Floats:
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


def primal(lessons: Lessons, weights: Weights, coefficients: Floats) -> dict[str, Floats]:
    """The same fit as a columns × classes matrix for each view, which needs no lessons."""
    return {
        name: lessons.views[name].T @ (share * coefficients)
        for name, share in weights.views.items()
    }


def _scores(
    views: dict[str, Matrix], lessons: Lessons, weights: Weights, coefficients: Floats
) -> Floats:
    by_view = primal(lessons, weights, coefficients)
    constant = CONSTANT * coefficients.sum(axis=0)
    scores: Floats = sum((views[name] @ by_view[name] for name in by_view), constant)
    return scores


def _iterate(lessons: Lessons, weights: Weights, start: Floats | None = None) -> Floats:
    """The coefficients by conjugate gradients, each step linear in the number of lessons."""
    shape, size = lessons.targets.shape, lessons.targets.size
    noise = (weights.noise / lessons.trust)[:, None]

    def apply(flat: Floats) -> Floats:
        coefficients = flat.reshape(shape)
        return (
            _scores(lessons.views, lessons, weights, coefficients) + noise * coefficients
        ).ravel()

    system = LinearOperator((size, size), apply, dtype=np.float32)
    first = None if start is None else start.ravel()
    solved: Floats = cg(system, lessons.targets.ravel(), first, rtol=0.02, maxiter=200)[0]
    return solved.reshape(shape)
