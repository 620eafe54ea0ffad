"""How much each view counts: the weights with the least leave-one-out log loss."""

from collections.abc import Collection

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.ridge import CONSTANT, Weights, inner_products, invert
from semisup_core.methods.auto.training_set import TrainingSet

PRIOR = {
    "smoothed": 1.5,
    "neighbours": 0.3,
    "topics": 0.6,
    "meaning": 1.2,
    "words": 0.4,
    "phrases": 0.4,
    "openings": 0.3,
    "tone": 0.1,
}
"""The weights before any label. Dense views need few labels, and sparse ones draw finer lines."""
COLUMN_PRIOR = {
    "numbers": 0.3,
    "kernel": 0.8,
    "diffusion": 0.5,
    "levels": 1.0,
    "k-mers": 1.0,
    "aligned k-mers": 0.1,
}
BESIDE_WORDS = 0.15
"""Of those weights, what is left where there is a text too. Most columns then say little."""
PRIOR_NOISE = 0.3
"""The ridge penalty before any label. More forgives wrong labels, and blurs right ones."""
PRIOR_SHARPNESS = 7.0
"""Log odds for each unit of score, before any label. More lets a few errors rule the loss."""
PRIOR_WIDTH = 1.0
"""In log weights. A wider prior follows the labels sooner, and their luck too."""
MAX_ROWS = 300
"""The training rows that the weights are chosen on. More are steadier, and take cubic time."""
STEPS = 8
"""Of the optimiser. More come nearer to the best weights, at a matrix inverse each."""


def prior_shares(
    for_words: dict[str, float], names: Collection[str], *, has_words: bool
) -> dict[str, float]:
    """Return the weight of each of the named views that has one."""
    beside = {name: BESIDE_WORDS * share for name, share in COLUMN_PRIOR.items()}
    shares = for_words | beside if has_words else COLUMN_PRIOR
    return {name: share for name, share in shares.items() if name in names}


def choose_weights(train: TrainingSet) -> Weights:
    shares_before = prior_shares(PRIOR, train.views, has_words=train.views["words"].shape[1] > 0)
    names = [*shares_before]
    prior = np.log([*shares_before.values(), PRIOR_NOISE, PRIOR_SHARPNESS])
    sample = train.take(_sample(train))
    kernels = np.array([inner_products(sample.views[name], sample.views[name]) for name in names])

    def objective(logs: Floats) -> tuple[float, Floats]:
        loss, gradient = held_out_loss(logs, kernels, sample)
        moved = (logs - prior) / PRIOR_WIDTH
        return loss + float(moved @ moved) / 2, gradient + moved / PRIOR_WIDTH

    found = prior
    if sample.validation_weights.any():
        bounds = np.column_stack([prior - 3, prior + 3])
        options = {"maxiter": STEPS, "maxfun": STEPS + 2}
        found = minimize(objective, prior, jac=True, bounds=bounds, options=options).x
    *shares, noise, _ = np.exp(found).tolist()
    return Weights(dict(zip(names, shares, strict=True)), noise)


def held_out_loss(logs: Floats, kernels: Floats, train: TrainingSet) -> tuple[float, Floats]:
    """Return the leave-one-out log loss, and its gradient.

    `logs` are the logarithms of each kernel's weight, of the noise, and of the sharpness that
    turns scores into log odds.
    """
    values = np.exp(logs).astype(kernels.dtype)
    shares, noise, sharpness = values[:-2], values[-2], values[-1]
    inverse = invert(np.tensordot(shares, kernels, 1) + CONSTANT, noise / train.sample_weights)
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
    """Return up to `MAX_ROWS` rows, in runs of one class so that each has others of its class."""
    rng = np.random.default_rng(0)
    by_class = np.lexsort((rng.random(len(train)), train.classes))
    runs = np.arange(len(train)) // 10
    order = np.argsort(rng.random(len(train))[runs], kind="stable")
    return np.sort(by_class[order[:MAX_ROWS]])
