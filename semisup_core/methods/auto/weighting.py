"""How much each view counts: the weights under which each label is best foretold by the others."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.lessons import Lessons
from semisup_core.methods.auto.ridge import CONSTANT, Weights, inner_products, invert

USUAL = {
    "smoothed": 1.5,
    "neighbours": 0.3,
    "topics": 0.6,
    "meaning": 0.8,
    "words": 0.4,
    "phrases": 0.4,
    "openings": 0.3,
}
"""Where the weights start. Moving one by a factor of e costs as much as half a wrong label."""
USUAL_NOISE = 0.3
USUAL_SHARPNESS = 7.0
SPREAD = 1.0
MAX_LESSONS = 300
STEPS = 8


def choose_weights(lessons: Lessons) -> Weights:
    names = [name for name in USUAL if name in lessons.views]
    usual = np.log([*(USUAL[name] for name in names), USUAL_NOISE, USUAL_SHARPNESS])
    sample = lessons.take(_sample(lessons))
    kernels = np.array([inner_products(sample.views[name], sample.views[name]) for name in names])

    def objective(logs: Floats) -> tuple[float, Floats]:
        loss, gradient = held_out_loss(logs, kernels, sample)
        moved = (logs - usual) / SPREAD
        return loss + float(moved @ moved) / 2, gradient + moved / SPREAD

    found = usual
    if foretellable(sample).any():
        bounds = np.column_stack([usual - 3, usual + 3])
        options = {"maxiter": STEPS, "maxfun": STEPS + 2}
        found = minimize(objective, usual, jac=True, bounds=bounds, options=options).x
    *shares, noise, _ = np.exp(found).tolist()
    return Weights(dict(zip(names, shares, strict=True)), noise)


def foretellable(lessons: Lessons) -> Floats:
    """Each lesson's weight in a held-out loss. The only label of a class can't be foretold."""
    labels = lessons.classes[: lessons.n_labeled]
    has_company = np.bincount(labels, minlength=lessons.n_classes)[lessons.classes] > 1
    weights: Floats = lessons.trust * has_company * (np.arange(len(lessons)) < lessons.n_labeled)
    return weights


def held_out_loss(logs: Floats, kernels: Floats, lessons: Lessons) -> tuple[float, Floats]:
    """The leave-one-out log loss, and its gradient.

    `logs` are the logarithms of each kernel's weight, of the noise, and of the sharpness that
    turns scores into log odds.
    """
    values = np.exp(logs).astype(kernels.dtype)
    shares, noise, sharpness = values[:-2], values[-2], values[-1]
    inverse = invert(np.tensordot(shares, kernels, 1) + CONSTANT, lessons, noise)
    coefficients, diagonal = inverse @ lessons.targets, inverse.diagonal()[:, None]
    scores = lessons.targets - coefficients / diagonal

    counted, truth = foretellable(lessons)[:, None], lessons.targets > 0
    log_probabilities = log_softmax(sharpness * scores, axis=1)
    by_score = sharpness * counted * (np.exp(log_probabilities) - truth)
    by_diagonal = np.sum(by_score * coefficients / diagonal**2, axis=1)
    by_similarity = (inverse @ (by_score / diagonal)) @ coefficients.T
    by_similarity -= (inverse * by_diagonal) @ inverse
    gradient = [
        *(shares * np.tensordot(kernels, by_similarity)),
        noise * by_similarity.diagonal() @ (1 / lessons.trust),
        np.sum(by_score * scores),
    ]
    return -float(np.sum(counted * truth * log_probabilities)), np.array(gradient, np.float64)


def _sample(lessons: Lessons) -> Ints:
    """Up to `MAX_LESSONS` rows, in runs of one class so that each has others to learn from."""
    rng = np.random.default_rng(0)
    by_class = np.lexsort((rng.random(len(lessons)), lessons.classes))
    runs = np.arange(len(lessons)) // 10
    order = np.argsort(rng.random(len(lessons))[runs], kind="stable")
    return np.sort(by_class[order[:MAX_LESSONS]])
