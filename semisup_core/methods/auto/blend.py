"""Joining the two sets of scores into log odds that held-out labels bear out."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters


def choose_blend(
    scores: Floats,
    classes: Ints,
    weights: Floats,
    prior: tuple[float, ...],
    params: Parameters = DEFAULTS,
) -> list[float]:
    """Return the multiplier of each of `scores` (sets × rows × classes) with least log loss."""
    rows, width = np.arange(len(classes)), params.blend_prior_width

    def objective(logs: Floats) -> tuple[float, Floats]:
        log_probabilities = log_softmax(np.tensordot(np.exp(logs), scores, 1), axis=1)
        errors = np.exp(log_probabilities)
        errors[rows, classes] -= 1
        gradient = np.exp(logs) * np.tensordot(scores, weights[:, None] * errors)
        moved = (logs - np.log(prior)) / width
        loss = -weights @ log_probabilities[rows, classes]
        return loss + moved @ moved / 2, gradient + moved / width

    bounds = np.log(prior)[:, None] + [-6, 3]
    found = minimize(objective, np.log(prior), jac=True, bounds=bounds).x
    multipliers: list[float] = np.exp(found).tolist()
    return multipliers
