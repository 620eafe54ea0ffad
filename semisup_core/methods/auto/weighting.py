"""How much each view counts: the weights with the least leave-one-out log loss."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.ridge import Weights, inner_products, invert
from semisup_core.methods.auto.training_set import TrainingSet
from semisup_core.space.priors import prior_weights


def choose_weights(train: TrainingSet) -> Weights:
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
