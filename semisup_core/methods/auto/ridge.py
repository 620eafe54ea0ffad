"""Ridge regression on the weighted views, in its dual form: a Gaussian process's mean.

Two texts' similarity is the weighted sum of their inner products in each view, plus a constant
that lets common classes be likelier. Each training row gets a coefficient for each class, and a
text's scores are the coefficients weighted by its similarity to those rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import log_softmax

from semisup_core.arrays import Bools, Floats, Ints, Matrix
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.training_set import Cells, Scorer, TrainingSet, Views, rows_of
from semisup_core.space.priors import prior_weights


@dataclass(frozen=True)
class Weights:
    views: dict[str, float]
    noise: float
    """The ridge penalty: how far a label of weight 1 may miss its target."""
    constant: float = DEFAULTS.intercept_variance


class Ridge:
    def __init__(self, train: TrainingSet, weights: Weights) -> None:
        self._train, self._weights = train, weights
        if len(train) <= train.params.exact_up_to:
            similarities = similarity(train.views, train.views, weights)
            self._inverse: Floats | None = invert(
                similarities, weights.noise / train.sample_weights
            )
            self._coefficients: Floats = self._inverse @ train.targets
        else:
            self._inverse = None
            self._coefficients = _iterate(train, weights, np.zeros_like(train.targets))

    def scorer(self) -> Scorer:
        return _primal(self._train.views, self._weights, self._coefficients)

    def scorer_without(self, rows: Ints) -> Scorer:
        """Return the scorer of a fit to all training rows but these."""
        if self._inverse is None:
            rest, start = self._train.without(rows), np.delete(self._coefficients, rows, axis=0)
            return _primal(rest.views, self._weights, _iterate(rest, self._weights, start))
        # The block form of Rasmussen and Williams (2006), equation 5.12.
        residuals = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self._coefficients[rows])
        solved = self._coefficients - self._inverse[:, rows] @ residuals
        return _primal(self._train.views, self._weights, solved)

    def held_out_scores(self) -> Floats:
        """Return each training row's scores from a fit that didn't have it."""
        if self._inverse is not None:
            return self._train.targets - self._coefficients / self._inverse.diagonal()[:, None]
        scores = np.empty_like(self._coefficients)
        shuffled = np.random.default_rng(0).permutation(len(scores))
        for fold in np.array_split(shuffled, self._train.params.ridge_folds):
            scores[fold] = self.scorer_without(fold)(rows_of(self._train.views, fold))
        return scores


class CellRidge:
    """Each class's ridge, where a row has its own weight for each class, which may be 0.

    The classes are solved together. The ridge in which they all weigh a row alike is the
    preconditioner, so with no cell left out a small problem takes one step.
    """

    def __init__(self, cells: Cells, weights: Weights, params: Parameters) -> None:
        self._cells, self._weights, self._params = cells, weights, params
        views, most = cells.views, cells.weights.max(axis=1, keepdims=True)
        row_noise = weights.noise / np.where(most > 0, most, 1)
        self._inverse: Floats | None = None
        self._similar: Callable[[Floats], Floats]
        self._rough: Callable[[Floats], Floats]
        if len(most) <= params.exact_up_to:
            similarities = similarity(views, views, weights)
            self._inverse = invert(similarities, row_noise[:, 0])
            self._similar, self._rough = similarities.dot, self._inverse.dot
        else:
            self._similar = lambda tried: _primal(views, weights, tried)(views)
            self._rough = _dense_solver(views, weights, row_noise)
        self._coefficients = self._solve(cells.weights > 0, np.zeros_like(cells.targets))

    def scorer(self) -> Scorer:
        return _primal(self._cells.views, self._weights, self._coefficients)

    def held_out_scores(self, rows: Ints) -> Floats:
        """Return some rows' scores from a fit without them. Cells left out make it approximate."""
        if self._inverse is not None:
            residuals = self._coefficients / self._inverse.diagonal()[:, None]
            return (self._cells.targets - residuals)[rows]
        known = self._cells.weights > 0
        known[rows] = False
        return self._similar(self._solve(known, known * self._coefficients))[rows]

    def _solve(self, known: Bools, start: Floats) -> Floats:
        noise = self._weights.noise / np.where(known, self._cells.weights, 1)
        return _conjugate_gradients(
            lambda tried: known * self._similar(tried) + noise * tried,
            lambda residuals: known * self._rough(residuals),
            known * self._cells.targets,
            start,
            tolerance=self._params.tolerance if self._inverse is None else 1e-4,
        )


def inner_products(one: Matrix, other: Matrix) -> Floats:
    products: Any = one @ other.T
    dense: Floats = products.toarray() if sparse.issparse(products) else products
    return dense


def similarity(one: Views, other: Views, weights: Weights) -> Floats:
    terms = (
        share * inner_products(one[name], other[name]) for name, share in weights.views.items()
    )
    total: Any = sum(terms, weights.constant)
    return np.asarray(total)


def invert(similarities: Floats, noise: Floats) -> Floats:
    inverse: Floats = linalg.inv(similarities + np.diag(noise), assume_a="pos", check_finite=False)
    return inverse


def _primal(views: Views, weights: Weights, coefficients: Floats) -> Scorer:
    """Return the same fit as weights on the views' columns, which need no training rows."""
    by_view = {
        name: views[name].T @ (share * coefficients) for name, share in weights.views.items()
    }
    return Scorer(by_view, weights.constant * coefficients.sum(axis=0))


def _iterate(train: TrainingSet, weights: Weights, start: Floats) -> Floats:
    """Return the dual coefficients, by conjugate gradient steps that are linear in the rows."""
    noise = (weights.noise / train.sample_weights)[:, None]
    return _conjugate_gradients(
        lambda tried: _primal(train.views, weights, tried)(train.views) + noise * tried,
        _dense_solver(train.views, weights, noise),
        train.targets,
        start,
        train.params.tolerance,
    )


def _conjugate_gradients(
    system: Callable[[Floats], Floats],
    preconditioner: Callable[[Floats], Floats],
    targets: Floats,
    start: Floats,
    tolerance: float,
) -> Floats:
    def operator(apply: Callable[[Floats], Floats]) -> LinearOperator:
        return LinearOperator(
            (start.size, start.size),
            lambda flat: apply(flat.reshape(start.shape)).ravel(),
            dtype=np.float32,
        )

    exact, rough = operator(system), operator(preconditioner)
    solved: Floats
    solved, _ = cg(exact, targets.ravel(), start.ravel(), rtol=tolerance, maxiter=200, M=rough)
    return solved.reshape(start.shape)


def _dense_solver(views: Views, weights: Weights, noise: Floats) -> Callable[[Floats], Floats]:
    """Return a solver of the ridge with only its dense views, by Woodbury's identity.

    Their few columns hold the similarity's largest eigenvalues. Without this preconditioner,
    conjugate gradients take ever more steps as the training set grows.
    """
    blocks = [
        share**0.5 * views[name]
        for name, share in weights.views.items()
        if not sparse.issparse(views[name])
    ]
    columns = np.hstack([np.full_like(noise, weights.constant**0.5), *blocks])
    columns /= np.sqrt(noise)
    gram = np.eye(columns.shape[1]) + columns.T @ columns
    core = linalg.inv(gram).astype(columns.dtype)
    columns /= np.sqrt(noise)  # Now over the whole noise, with no second copy of a large matrix.
    return lambda residuals: residuals / noise - columns @ (core @ (columns.T @ residuals))


def choose_weights(train: TrainingSet) -> Weights:
    """Return how much each view counts: the weights with the least leave-one-out log loss."""
    params = train.params
    used = train.views.keys() - set(params.without_views)
    shares_before = prior_weights(used, has_words=train.views["words"].shape[1] > 0)
    names = [*shares_before]
    prior = np.log([*shares_before.values(), params.prior_noise, params.prior_sharpness])
    sample = train.take(_sample(train))
    kernels = np.array([inner_products(sample.views[name], sample.views[name]) for name in names])

    def objective(logs: Floats) -> tuple[float, Floats]:
        loss, gradient = held_out_loss(logs, kernels, sample)
        moved = (logs - prior) / params.weights_prior_width
        return loss + float(moved @ moved) / 2, gradient + moved / params.weights_prior_width

    found = prior
    if sample.validation_weights.any():
        bounds = np.column_stack([prior - 3, prior + 3])
        options = {"maxiter": params.weights_steps, "maxfun": params.weights_steps + 2}
        found = minimize(objective, prior, jac=True, bounds=bounds, options=options).x
    *shares, noise, _ = np.exp(found).tolist()
    return Weights(dict(zip(names, shares, strict=True)), noise, params.intercept_variance)


def held_out_loss(logs: Floats, kernels: Floats, train: TrainingSet) -> tuple[float, Floats]:
    """Return the leave-one-out log loss, and its gradient.

    `logs` are the logarithms of each kernel's weight, of the noise, and of the sharpness that
    turns scores into log odds.
    """
    values = np.exp(logs).astype(kernels.dtype)
    shares, noise, sharpness = values[:-2], values[-2], values[-1]
    similarities = np.tensordot(shares, kernels, 1) + train.params.intercept_variance
    inverse = invert(similarities, noise / train.sample_weights)
    coefficients, diagonal = inverse @ train.targets, inverse.diagonal()[:, None]
    scores = train.targets - coefficients / diagonal

    counted, truth = train.validation_weights[:, None], train.targets > 0
    log_probabilities = log_softmax(sharpness * scores, axis=1)
    by_score = sharpness * counted * (np.exp(log_probabilities) - truth)
    by_diagonal = np.sum(by_score * coefficients / diagonal**2, axis=1)
    by_similarity = (inverse @ (by_score / diagonal)) @ coefficients.T
    by_similarity -= (inverse * by_diagonal) @ inverse
    gradient = [
        *(shares * np.tensordot(kernels, by_similarity)),
        noise * by_similarity.diagonal() @ (1 / train.sample_weights),
        np.sum(by_score * scores),
    ]
    return -float(np.sum(counted * truth * log_probabilities)), np.array(gradient, np.float64)


def _sample(train: TrainingSet) -> Ints:
    """Return some of the rows, in runs of one class so that each has others of its class."""
    rng = np.random.default_rng(0)
    by_class = np.lexsort((rng.random(len(train)), train.classes))
    runs = np.arange(len(train)) // 10
    order = np.argsort(rng.random(len(train))[runs], kind="stable")
    return np.sort(by_class[order[: train.params.weights_max_rows]])
